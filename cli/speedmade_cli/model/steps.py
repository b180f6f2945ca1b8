"""A replay as the steps that its views go through."""

from bisect import bisect_right

from speedmade_cli.model.table import NEWS_KEPT, TableState
from speedmade_p2p.events import Moved, Removed
from speedmade_p2p.replay import Replay


class Steps:
    """Step 0 is the start, and each later one a move or a removal. A view is `at` one of them."""

    def __init__(self, replay: Replay) -> None:
        self.events = [event for event in replay.events if isinstance(event, Moved | Removed)]
        self._start = TableState().after(replay.events[0])
        assert self._start.game is not None
        self.game = self._start.game._replace(steps=tuple(self.events))
        """With all its steps."""
        self.entries = [0, *(event.entry for event in self.events)]
        """The number in the log of each step's entry. The Table is entry 0."""
        self.at, self.last = 0, len(self.events)

    @property
    def state(self) -> TableState:
        """The table at the present step. Each state holds every earlier step, so none is kept."""
        old = max(self.at - NEWS_KEPT, 0)
        before = self._start._replace(game=self.game._replace(steps=self.game.steps[:old]))
        return before.after(*self.events[old : self.at])

    @property
    def pushes(self) -> list[int]:
        """The steps in which a cone was sent to a bay."""
        return [step for step, event in enumerate(self.events, 1) if _pushes(event)]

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


def _pushes(event: Moved | Removed) -> bool:
    parts = event.before.describe(event.die, event.move).steps if isinstance(event, Moved) else ()
    return any(part.evictions for part in parts)
