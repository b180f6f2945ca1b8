"""Says which port is blocked, when a seat cannot be reached although its node's door answers."""

import asyncio
import itertools
from contextlib import closing, suppress

from speedmade_p2p.events import Notice
from speedmade_p2p.net.addresses import dialable, format_address, parse_address
from speedmade_p2p.net.door import client
from speedmade_p2p.net.door.handshake import DoorError
from speedmade_p2p.net.door.messages import Here, Where, receive, send
from speedmade_p2p.net.ports import range_values
from speedmade_p2p.net.reach import blocked_port, knock
from speedmade_p2p.node.race.loop import Race
from speedmade_p2p.node.session import Session
from speedmade_protocol.limits import DOOR_HANDSHAKE_SECONDS, HANDSHAKE_SECONDS
from speedmade_protocol.table import RowNumber

_LOOK_SECONDS = 1.5 * HANDSHAKE_SECONDS


class FirewallWatch:
    """Runs beside a race. The code is tried at each door once at most."""

    def __init__(self, session: Session, race: Race, code: str) -> None:
        self._session, self._race, self._code = session, race, code
        self._endpoint, self._store = next(iter(race.stores.items()))
        doors = dialable(self._store.settings.doors, session.options.bind)
        self._unasked = {door for door in doors if not session.is_own_door(door)}
        self._told_rows: set[int] = set()

    async def run(self, *, hosting: bool) -> None:
        """Until cancelled. A host cannot try its own ports, but knows when no guest has got through."""
        just_signed = not self._store.entries
        for look in itertools.count():
            await asyncio.sleep(_LOOK_SECONDS)
            silent = self._endpoint.silent_seats()
            if look == 0 and hosting and just_signed and silent and not self._endpoint.was_linked():
                self._session.emit(_own_port_blocked(self._endpoint.port))
            addresses = (each for row in silent for each in self._store.settings.addresses.get(row, ()))
            hosts = {parse_address(each)[0] for each in dialable(addresses, self._session.options.bind)}
            doors = [door for door in self._unasked if parse_address(door)[0] in hosts]
            await asyncio.gather(*map(self._try_seats_behind, doors))

    async def _try_seats_behind(self, door: str) -> None:
        for row, port in await self._ask_for_ports(door):
            address = format_address(parse_address(door)[0], port)
            if not port or row not in self._endpoint.silent_seats():
                continue
            self._race.dial(RowNumber(row), [address])
            blocked = await knock(address, door=False) != "open"
            if blocked and row in self._endpoint.silent_seats() and row not in self._told_rows:
                self._told_rows.add(row)
                self._session.emit(blocked_port(address))

    async def _ask_for_ports(self, door: str) -> tuple[tuple[int, int], ...]:
        with suppress(OSError, DoorError):
            async with asyncio.timeout(DOOR_HANDSHAKE_SECONDS):
                with closing(await client.connect(door)) as connection:
                    door_id = await client.greet(connection)
                    self._unasked.discard(door)
                    with closing(await client.prove(connection, self._code, door_id)) as channel:
                        send(channel, Where(self._store.game))
                        if isinstance(answer := await receive(channel), Here):
                            return answer.ports
        return ()


def _own_port_blocked(port: int) -> Notice:
    return Notice(
        "No guest has got through since the game began. If their programs still run, a firewall blocks "
        "port {port} on this computer. Allow speedmade (or Python), or let in TCP ports {first} to {last}.",
        {"port": port, **range_values()},
        warning=True,
    )
