"""Turns events into frames. The node never waits for it: it speeds up or skips when it falls behind."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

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
    def __init__(self, shown: Callable[[events.Event], None], *, animate: bool) -> None:
        """`shown` is called with each event, in order, once the scene has caught up with it."""
        self.scene: Scene | None = None
        self.animate = animate
        self._shown = shown
        self._backlog: deque[events.Event] = deque()
        self._moves_behind = 0
        self._frames: Frames = iter(())
        self._lasting: list[events.Event] = []

    @property
    def far_behind(self) -> bool:
        return self._moves_behind > MOST_MOVES_BEHIND

    def add(self, news: Iterable[events.Event]) -> None:
        for event in news:
            self._backlog.append(event)
            self._moves_behind += isinstance(event, events.Moved)

    def advance(self) -> float | None:
        """Go on to the next frame, and say how long to show it. None: everything is shown."""
        skipping = not self.animate or self.far_behind
        seconds = 0.0
        while True:
            for frame_seconds in self._frames:
                seconds += frame_seconds / (1 + self._moves_behind)
                if not skipping and seconds >= SHORTEST_FRAME_SECONDS:
                    return seconds
            if not self._backlog:
                return None
            event = self._backlog.popleft()
            self._moves_behind -= isinstance(event, events.Moved)
            self._frames = self._play(event)

    def cut_to(self, started: events.Started, past: Iterable[events.Event]) -> None:
        """Drop whatever is being played, and show the moment after `past`."""
        self._backlog.clear()
        self._moves_behind, self._frames = 0, iter(())
        self.scene = Scene(started)
        for event in past:
            self.scene.apply(event)

    def catch_up(self) -> None:
        while self.advance() is not None:
            pass

    def _play(self, event: events.Event) -> Frames:
        if isinstance(event, events.Started):
            self.scene = Scene(event)
            for earlier in self._lasting:
                self.scene.apply(earlier)
        elif scene := self.scene:
            if isinstance(event, events.Rolled) or (isinstance(event, events.Moved) and not event.missed):
                yield from _tumble(scene, event.entry, event.seat, event.die)
                if isinstance(event, events.Moved):
                    yield from _move(scene, event)
            elif isinstance(event, events.Ended) and event.verdict == "finished":
                yield 2 * SHOUT_SECONDS
            scene.apply(event)
        self._keep(event)
        self._shown(event)
        if isinstance(event, events.Ended) and event.verdict == "finished":
            for _tenth in range(int(PODIUM_SECONDS * 10)):
                if any(isinstance(later, events.RematchOffered) for later in self._backlog):
                    break
                yield 0.1

    def _keep(self, event: events.Event) -> None:
        """What the log does not tell may come before `Started`, and still holds if that is told again."""
        match event:
            case events.Ended() | events.LobbyChanged():
                self._lasting.clear()
            case events.Waiting() | events.AutopilotChanged() | events.MayLeave():
                self._lasting = [earlier for earlier in self._lasting if type(earlier) is not type(event)]
                self._lasting.append(event)
            case events.CheatProved():
                self._lasting.append(event)
            case events.Notice(warning=True) if self.scene is None:
                self._lasting.append(event)


def _tumble(scene: Scene, entry: int, seat: int, die: int) -> Frames:
    scene.roll_wanted = scene.choice = None
    if (scene.rolled_entry, scene.seat, scene.die) == (entry, seat, die):
        return
    scene.tumbling = True
    for turn in (2, 5, 3, 1):
        scene.show_die(entry, seat, (die + turn - 1) % 6 + 1)
        yield TUMBLE_SECONDS
    scene.tumbling = False
    scene.show_die(entry, seat, die)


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
