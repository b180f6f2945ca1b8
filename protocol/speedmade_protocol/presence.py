"""Which seats can be reached, directly or through others, and what they last said of themselves."""

from collections.abc import Sequence

from speedmade_protocol.limits import ABSENT_SECONDS
from speedmade_protocol.messages import Status
from speedmade_protocol.statements import Pulse


class Presence:
    def __init__(self) -> None:
        self.now = 0.0
        self.pulses: dict[int, Pulse] = {}
        self.pulse_times: dict[int, float] = {}
        self.clocks: Sequence[float] = ()
        """The seconds that this node gives each seat. Peers are told, so that a person can be warned."""
        self.given_seconds: dict[int, int] = {}
        """The seconds that each peer says that it gives this seat."""
        self.away = False
        self.peers_away: set[int] = set()
        """Whether the player's device is not connected to this seat's node, and the peers that say so."""
        self._message_times: dict[int, float] = {}
        self._their_neighbours: dict[int, tuple[int, ...]] = {}

    def heard_from(self, peer: int) -> bool:
        """Note a message on the peer's own link, and say whether that link was silent before."""
        fresh = self._is_fresh(self._message_times.get(peer))
        self._message_times[peer] = self.now
        return not fresh

    def is_new(self, pulse: Pulse) -> bool:
        return pulse.seat not in self.pulses or pulse.beat > self.pulses[pulse.seat].beat

    def add(self, pulse: Pulse) -> None:
        self.pulses[pulse.seat] = pulse
        self.pulse_times[pulse.seat] = self.now

    def is_present(self, seat: int) -> bool:
        return self._is_fresh(self.pulse_times.get(seat))

    def neighbours(self) -> tuple[int, ...]:
        return tuple(sorted(peer for peer, time in self._message_times.items() if self._is_fresh(time)))

    def note_status(self, peer: int, status: Status, seat: int) -> None:
        """Note what a peer says of itself, and of this `seat`."""
        self._their_neighbours[peer] = status.neighbours
        self.peers_away = self.peers_away | {peer} if status.away else self.peers_away - {peer}
        if seat < len(status.clocks):
            self.given_seconds[peer] = status.clocks[seat]

    def cut_off_from(self, origin: int) -> list[int]:
        """The peers that, by their own word, do not hear `origin` directly."""
        return [
            peer for peer, heard in self._their_neighbours.items() if peer != origin and origin not in heard
        ]

    def _is_fresh(self, time: float | None) -> bool:
        return time is not None and self.now - time < ABSENT_SECONDS
