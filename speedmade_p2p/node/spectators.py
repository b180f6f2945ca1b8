"""Serves a running game to spectators. The race only leaves its latest state here, and never waits."""

import asyncio
from collections.abc import Sequence

from speedmade_p2p.events import Waiting
from speedmade_p2p.log.narrator import players_of
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.messages import Awaited, Claim, Doors, Entries, Refused, Why, send
from speedmade_p2p.net.tasks import Changes
from speedmade_p2p.node.race.live_narrator import Proofs
from speedmade_protocol.chain import Link
from speedmade_protocol.limits import MAX_ADDRESSES, MAX_BATCH_ENTRIES, MAX_SEATS, MAX_SPECTATORS
from speedmade_protocol.proofs import proof_name
from speedmade_protocol.statements import Head

# Bots roll faster than anyone can look, and each frame takes time from theirs.
_FRAME_SECONDS = 0.05


class SpectatorServer:
    def __init__(self, game: bytes, other_doors: Sequence[str]) -> None:
        self.game = game
        self._other_doors = tuple(other_doors[: MAX_SEATS * MAX_ADDRESSES])
        self._state: tuple[Link, Proofs] | None = None
        self._absent = Awaited((), can_vote=False)
        self.closed = False
        self._spectators = 0
        self._changes = Changes()

    def feed(self, log: Link, proofs: Proofs) -> None:
        self._state = log, proofs
        self._changes.tell()

    def feed_waiting(self, waiting: Waiting) -> None:
        seats = tuple((each.seat, int(each.seconds), each.idle) for each in waiting.absent)
        names = [player.name for player in players_of(self._state[0])] if self._state else []
        voters = (tuple(map(names.index, each)) for each in (waiting.wishing, waiting.undecided))
        self._absent = Awaited(seats, waiting.can_vote, *voters)
        self._changes.tell()

    def close(self) -> None:
        """Each spectator is still sent what it lacks."""
        self.closed = True
        self._changes.tell()

    async def serve(self, channel: Channel) -> None:
        if self._spectators >= MAX_SPECTATORS:
            send(channel, Refused(Why.BUSY))
            return
        self._spectators += 1
        try:
            send(channel, Doors(self._other_doors))
            await channel.quiet_during(self._stream(channel))
        finally:
            self._spectators -= 1

    async def _stream(self, channel: Channel) -> None:
        heads: set[Head] = set()
        claims: set[str] = set()
        sent, told = None, None if self._absent.seats else self._absent

        def is_behind() -> bool:
            return self._state is not sent or self._absent is not told

        while is_behind() or not self.closed:
            await self._changes.until(lambda: is_behind() or self.closed)
            sent = self._state
            best, proofs = ([sent[0]], sent[1]) if sent else ([], ())
            # Proofs go first, since a spectator leaves at the last entry.
            for proof, logs in proofs:
                if proof_name(proof) not in claims:
                    claims.add(proof_name(proof))
                    await _send_logs(channel, [*(log.ancestor(0) for log in best), *logs], heads)
                    send(channel, Claim(proof))
            await _send_logs(channel, best, heads)
            before, told = told, self._absent
            if told is not before:
                send(channel, told)
            await asyncio.sleep(_FRAME_SECONDS)


async def _send_logs(channel: Channel, logs: Sequence[Link], heads: set[Head]) -> None:
    """Send the entries that lead to each of `logs` and are not among the `heads` sent before."""
    for log in logs:
        unsent = []
        link: Link | None = log
        while link and link.head not in heads:
            heads.add(link.head)
            unsent.append(link.entry)
            link = link.parent
        unsent.reverse()
        for start in range(0, len(unsent), MAX_BATCH_ENTRIES):
            send(channel, Entries(tuple(unsent[start : start + MAX_BATCH_ENTRIES])))
            await channel.drain()
            await asyncio.sleep(0)
