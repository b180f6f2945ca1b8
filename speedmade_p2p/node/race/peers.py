"""Keeps the mesh supplied with where the peers are, and them with where we are."""

from collections.abc import Sequence
from dataclasses import replace

from speedmade_p2p.net.addresses import dialable, format_address, local_addresses
from speedmade_p2p.net.discovery.service import Discovery
from speedmade_p2p.node.race.local_seat import LocalSeat
from speedmade_protocol.table import RowNumber

OWN_ADDRESSES_SECONDS = 3.0
"""Between looks at this computer's interfaces, which change when it wakes or moves to another network."""


class Peers:
    """Addresses come from the lobby or last time, from the peers' own Pulses, and from discovery."""

    def __init__(self, seats: Sequence[LocalSeat], discovery: Discovery | None, bind: str | None) -> None:
        self._seats, self._discovery, self._bind = seats, discovery, bind
        table = seats[0].table
        self._game = table.game
        self.rows = sorted(set(map(RowNumber, range(len(table.rows)))) - {local.row for local in seats})
        """The seats of other nodes."""
        self._dialled: dict[tuple[str, RowNumber], Sequence[str]] = {}
        self._look_at = 0.0
        for local in seats:
            local.endpoint.admit(local.row, {number: row.link for number, row in enumerate(table.rows)})
            for row, addresses in local.store.settings.addresses.items():
                local.endpoint.dial(row, addresses)
        if discovery and self.rows:
            for local in (local for local in seats if local.endpoint.port):
                discovery.announce_seat(self._game, local.row, local.endpoint.port)
            discovery.browse()

    def dial(self, row: RowNumber, addresses: Sequence[str]) -> None:
        for local in self._seats:
            local.endpoint.dial(row, addresses)

    def update(self, now: float) -> None:
        if not self.rows:
            return
        look = now >= self._look_at
        if look:
            self._look_at = now + OWN_ADDRESSES_SECONDS
            hosts = local_addresses(self._bind)
            for local in self._seats:
                if local.seat and local.endpoint.port:
                    local.seat.addresses = [format_address(host, local.endpoint.port) for host in hosts]
        seat = self._seats[0].seat
        linked = seat.presence.neighbours() if seat else ()
        for row in self.rows:
            if self._discovery and row not in linked:
                self._dial_if_new("discovery", row, self._discovery.seat_addresses(self._game, row))
            pulse = seat.presence.pulses.get(row) if seat else None
            # A peer that keeps changing its addresses is dialled and stored only this often.
            due = look or ("pulse", row) not in self._dialled
            if pulse and due and self._dial_if_new("pulse", row, pulse.addresses):
                self._remember(row, dialable(pulse.addresses, self._bind))

    def close(self) -> None:
        for local in self._seats:
            if self._discovery:
                self._discovery.withdraw(local.endpoint.port)

    def _dial_if_new(self, source: str, row: RowNumber, addresses: Sequence[str]) -> bool:
        new = bool(addresses) and self._dialled.get((source, row)) != addresses
        if new:
            self._dialled[source, row] = addresses
            self.dial(row, addresses)
        return new

    def _remember(self, row: RowNumber, addresses: Sequence[str]) -> None:
        for local in self._seats:
            settings = local.store.settings
            if not set(addresses) <= set(settings.addresses.get(row, ())):
                known = settings.addresses | {row: tuple(addresses)}
                local.store.save_settings(replace(settings, addresses=known))
