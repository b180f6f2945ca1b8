"""A replay as the steps that its views go through."""

from bisect import bisect_right
from itertools import accumulate

from speedmade_cli.model.table import TableState
from speedmade_p2p.events import Moved, Removed
from speedmade_p2p.replay import Replay


class Steps:
    """Step 0 is the start, and each later one a move or a removal. A view is `at` one of them."""

    def __init__(self, replay: Replay) -> None:
        self.events = [event for event in replay.events if isinstance(event, Moved | Removed)]
        self.states = list(
            accumulate(self.events, TableState.after, initial=TableState().after(replay.events[0]))
        )
        self.entries = [0, *(event.entry for event in self.events)]
        """The number in the log of each step's entry. The Table is entry 0."""
        self.at, self.last = 0, len(self.events)

    @property
    def event(self) -> Moved | Removed | None:
        return self.events[self.at - 1] if self.at else None

    @property
    def roll(self) -> Moved | None:
        """The present step, if its die was made of secrets."""
        return self.event if isinstance(self.event, Moved) and self.event.reveals else None

    def go_to(self, step: int) -> None:
        self.at = max(0, min(step, self.last))

    def of_entry(self, entry: int) -> int:
        """The step of this entry, or the last before it."""
        return bisect_right(self.entries, entry) - 1
