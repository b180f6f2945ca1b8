"""How a seat that cannot trust its journal learns what it has signed. See the spec's "A restored seat"."""

from collections.abc import Collection

from speedmade_protocol.limits import MAX_STRAY_PULSES, RECALL_SECONDS


class Recall:
    """The answers that such a seat has had. It signs nothing meanwhile, so a new Pulse of its is a twin's."""

    def __init__(self, now: float) -> None:
        self.beat = 0, 0
        """That of the newest Pulse with our signature that a peer has returned."""
        self._rises = 0
        self._changed_at = now
        self._answered_at: dict[int, float] = {}

    @property
    def has_twin(self) -> bool:
        """Whether another process is signing for this seat right now."""
        return self._rises > MAX_STRAY_PULSES

    def note_pulse(self, beat: tuple[int, int], now: float) -> None:
        if beat > self.beat:
            self.beat, self._rises, self._changed_at = beat, self._rises + 1, now

    def note_statement(self, now: float) -> None:
        self._changed_at = now

    def note_answer(self, peer: int, now: float) -> None:
        self._answered_at[peer] = now

    def awaited(self, racers: Collection[int]) -> list[int]:
        """Those that have not answered since our key has been quiet for long enough."""
        quiet_at = self._changed_at + RECALL_SECONDS
        return [row for row in racers if self._answered_at.get(row, self._changed_at) < quiet_at]
