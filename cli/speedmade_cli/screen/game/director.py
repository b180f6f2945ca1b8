"""Turns states into frames. The node never waits for it: it speeds up or skips when it falls behind."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.layout import START
from speedmade_cli.screen.art.palette import ALARM, GOLD, WHITE
from speedmade_cli.screen.art.race import STAR, Shout
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.wording.i18n import _
from speedmade_p2p import events
from speedmade_p2p.rules import HOME, PARKED, Place, Step

TUMBLE_SECONDS = 0.05
STEP_SECONDS = 0.09
SHOUT_SECONDS = 0.4
PODIUM_SECONDS = 3.0
"""How long the podium stays up when a series goes on without asking."""
MOST_MOVES_BEHIND = 3
"""With more than these still to show, it skips to the present."""
SHORTEST_FRAME_SECONDS = 0.05
"""Quicker frames are merged, which leaves time to answer keys."""

Frames = Iterator[float]
"""Each step changes the scene, and gives the seconds for which to show it."""


class Director:
    def __init__(self, shown: Callable[[TableState], None], *, animate: bool) -> None:
        """`shown` is called with each state, in order, once the animation has led up to it."""
        self.state = TableState()
        self.scene: Scene | None = None
        self.animate = animate
        self._shown = shown
        self._backlog: deque[TableState] = deque()
        self._moves_behind = 0
        self._frames: Frames = iter(())

    @property
    def far_behind(self) -> bool:
        return self._moves_behind > MOST_MOVES_BEHIND

    def add(self, states: Iterable[TableState]) -> None:
        for state in states:
            self._backlog.append(state)
            self._moves_behind += isinstance(state.cause, events.Moved)

    def advance(self, *, to_the_end: bool = False) -> float | None:
        """Go on to the next frame, and say how long to show it. None: everything is shown."""
        skipping = to_the_end or not self.animate or self.far_behind
        seconds = 0.0
        while True:
            for frame_seconds in self._frames:
                seconds += frame_seconds / (1 + self._moves_behind)
                if not skipping and seconds >= SHORTEST_FRAME_SECONDS:
                    return seconds
            if not self._backlog:
                return None
            state = self._backlog.popleft()
            self._moves_behind -= isinstance(state.cause, events.Moved)
            self._frames = self._play(state)

    def _play(self, state: TableState) -> Frames:
        cause = state.cause
        finished = isinstance(cause, events.Ended) and cause.verdict == "finished"
        if scene := self.scene:
            if isinstance(cause, events.Rolled) or (isinstance(cause, events.Moved) and not cause.missed):
                yield from _tumble(scene, cause.seat, cause.die)
                if isinstance(cause, events.Moved):
                    yield from _move(scene, cause)
            elif finished:
                yield 2 * SHOUT_SECONDS
        self.state, self.scene = state, Scene(state, state.game, scene) if state.game else None
        self._shown(state)
        for _tenth in range(int(PODIUM_SECONDS * 10) if finished else 0):
            if any(later.rematch_offered for later in self._backlog):
                break
            yield 0.1


def _tumble(scene: Scene, seat: int, die: int) -> Frames:
    scene.roll_wanted, scene.choice, scene.shout, scene.die_seat = False, None, None, seat
    for turn in () if scene.rolled else (2, 5, 3, 1):
        scene.die = (die + turn - 1) % 6 + 1
        yield TUMBLE_SECONDS
    scene.die, scene.rolled = die, True


def _move(scene: Scene, event: events.Moved) -> Frames:
    outcome = event.before.describe(event.die, event.move)
    for step in outcome.steps:
        scene.traced = step
        yield from _step(scene, event.seat, step)
    if outcome.again and not outcome.steps[-1].boosted and scene.shout is None:
        scene.shout = Shout(outcome.steps[-1].to, _("Six! Again!"), WHITE)


def _step(scene: Scene, seat: int, step: Step) -> Frames:
    """Rivals go to their bays first, as the rules have it. Then the cone crawls point by point."""
    for eviction in step.evictions:
        scene.shout = Shout(eviction.origin, _("Bump!"), ALARM)
        yield SHOUT_SECONDS / len(step.evictions)
        _put(scene, eviction.seat, eviction.origin, eviction.to)
    at = step.origin
    for point in (START, *step.path) if at == HOME else step.path:
        _put(scene, seat, at, point)
        at = point
        yield STEP_SECONDS
    _put(scene, seat, at, step.to)
    if step.to == PARKED:
        scene.shout = Shout(PARKED, " ".join((STAR, _("Parked!"), STAR)), scene.maggots[seat].colour)
    elif step.boosted:
        scene.shout = Shout(step.to, _("Boost! Again!"), GOLD)
    else:
        return
    yield SHOUT_SECONDS


def _put(scene: Scene, seat: int, origin: Place, to: Place) -> None:
    own = list(scene.cones[seat])
    own[own.index(origin)] = to
    scene.cones = (*scene.cones[:seat], tuple(own), *scene.cones[seat + 1 :])
