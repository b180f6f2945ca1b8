"""Which seats can be reached, directly or through others, and what they last said of themselves."""

from speedmade_protocol.limits import ABSENT_SECONDS
from speedmade_protocol.statements import Pulse


class Presence:
    def __init__(self) -> None:
        self.now = 0.0
        self.pulses: dict[int, Pulse] = {}
        self.pulse_times: dict[int, float] = {}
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

    def set_neighbours(self, peer: int, neighbours: tuple[int, ...]) -> None:
        self._their_neighbours[peer] = neighbours

    def cut_off_from(self, origin: int) -> list[int]:
        """The peers that, by their own word, do not hear `origin` directly."""
        return [
            peer for peer, heard in self._their_neighbours.items() if peer != origin and origin not in heard
        ]

    def _is_fresh(self, time: float | None) -> bool:
        return time is not None and self.now - time < ABSENT_SECONDS
