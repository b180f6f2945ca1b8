"""Lets any number of views follow one session: the terminal from its thread, and phones on the loop."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import Self

from speedmade_cli.model.phones import OpenPhones, PhoneAction
from speedmade_cli.model.questions import Question, questions, token
from speedmade_cli.model.table import Audited, TableState, Tallied
from speedmade_p2p import actions, events
from speedmade_p2p.actions import Action
from speedmade_p2p.audit import audit_stored
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.tasks import alongside, from_any_thread, in_thread, run, spawn
from speedmade_p2p.node import Session
from speedmade_p2p.standings import evening
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards

Listener = Callable[[TableState], object]

# The node refuses an action at once, so only a view's latest few can still come back.
_ACTIONS_REMEMBERED = 16
# The end of a game waits this long for the evening's tally, which otherwise follows it.
_TALLY_SECONDS = 1.0


class Hub:
    """Runs a session and other `tasks` on one loop, in its own thread, from `start` to `close`.

    With `auditing`, each game is audited when it ends, and the evening's games in `data_dir` are tallied.
    A game of which `had_phones` holds opens the page by itself.
    """

    def __init__(
        self,
        session: Session,
        *,
        auditing: bool = True,
        data_dir: Path | None = None,
        tasks: Sequence[Callable[["Hub"], Awaitable[object]]] = (),
        had_phones: Callable[[str], bool] = lambda _game: False,
    ) -> None:
        self.state = TableState(boards=all_boards(DataFolder(data_dir).path))
        self._session, self._auditing, self._data_dir = session, auditing, data_dir
        self._tasks, self._had_phones = tasks, had_phones
        self._closing: Future[None] = Future()
        self._followers: list[Follower] = []
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=lambda: run(self._run()), name="session", daemon=True)

    def follow(self, listener: Listener, people: Collection[str] | None = None) -> "Follower":
        """Call `listener` with the present state, and then with every later one, in order.

        It is called from any thread while the hub is locked, so it must only hand the state on.
        """
        with self._lock:
            self._followers.append(follower := Follower(self, listener, people))
            listener(self.state)
        return follower

    def unfollow(self, follower: "Follower") -> None:
        with self._lock:
            self._followers.remove(follower)

    async def until(self, holds: Callable[[TableState], object]) -> None:
        """Wait on the loop for a state of which this holds."""
        held = asyncio.Event()
        wake = from_any_thread(held.set)
        follower = self.follow(lambda state: holds(state) and wake(), ())
        try:
            await held.wait()
        finally:
            self.unfollow(follower)

    def tell(self, cause: events.Event | Action) -> None:
        """Fold an event or an action into the state. A refusal reaches only the view that it concerns."""
        with self._lock:
            self.state = state = self.state.after(cause)
            for follower in list(self._followers):
                if not isinstance(cause, events.ActionRefused) or follower.has_sent(cause.action):
                    follower.listener(state)

    def start(self) -> Self:
        self._thread.start()
        return self

    def close(self) -> None:
        """Leave the table, and wait until the last state has been told."""
        if not (self.state.leaving or self.state.closed):
            self.do(actions.Leave())
        with suppress(InvalidStateError):
            self._closing.set_result(None)
        if self._thread.ident is not None:
            self._thread.join()

    def do(self, action: Action) -> None:
        """Carry out an action unchecked. A view acts through its `Follower` instead."""
        with self._lock:
            self.tell(action)
            if not isinstance(action, PhoneAction):
                self._session.do(action)

    async def _run(self) -> None:
        news: asyncio.Queue[events.Event] = asyncio.Queue()
        async with alongside(self._session.run(news.put_nowait), *(task(self) for task in self._tasks)):
            event = None
            while not isinstance(event, events.Closed):
                event = await news.get()
                try:
                    await self._take(event)
                except Exception as error:
                    self._session.fail(error)
            # The phones go on showing the last state for as long as the terminal does.
            await asyncio.wrap_future(self._closing)

    async def _take(self, event: events.Event) -> None:
        if isinstance(event, events.Ended) and self._auditing and not self.state.leaving:
            with suppress(SpeedmadeError, OSError):
                self.tell(Audited(await in_thread(lambda: audit_stored(event.log), "audit")))
            await asyncio.wait([spawn(self._tally(event.game))], timeout=_TALLY_SECONDS)
        self.tell(event)
        if (
            isinstance(event, events.Started)
            and not self.state.phones_wanted
            and self._had_phones(event.game)
        ):
            self.do(OpenPhones())

    async def _tally(self, game: str) -> None:
        with suppress(SpeedmadeError, OSError):
            self.tell(Tallied(game, await in_thread(lambda: evening(self._data_dir), "tally")))


class Follower:
    """One view's hold on a hub. Bound to some `people` it acts only for them. None is the keyboard."""

    def __init__(self, hub: Hub, listener: Listener, people: Collection[str] | None) -> None:
        self.hub = hub
        self.listener = listener
        self.people = people
        self._sent: deque[Action] = deque(maxlen=_ACTIONS_REMEMBERED)

    def questions(self) -> dict[str, Question]:
        return questions(self.hub.state, self.people)

    def answer(self, wanted: str) -> events.Notice | None:
        """Give the answer with this `token`, or return why not. It must be on offer at this moment."""
        with self.hub._lock:
            offered = (answer for question in self.questions().values() for answer in question.all_answers())
            if answer := next((each for each in offered if token(self.hub.state, each) == wanted), None):
                self._send(*answer.actions)
                return None
        return _TOO_LATE

    def do(self, *deeds: Action) -> events.Notice | None:
        """Send these actions, or none of them and return why. The node may still refuse one later."""
        with self.hub._lock:
            if refusal := next(filter(None, map(self._refusal, deeds)), None):
                return refusal
            self._send(*deeds)
        return None

    def has_sent(self, action: Action) -> bool:
        return any(action is sent for sent in self._sent)

    def _send(self, *deeds: Action) -> None:
        for action in deeds:
            self._sent.append(action)
            self.hub.do(action)

    def _refusal(self, action: Action) -> events.Notice | None:
        if isinstance(action, actions.Roll | actions.Play):
            wanted = self.hub.state.wanted
            kind = events.RollWanted if isinstance(action, actions.Roll) else events.MoveWanted
            if not (wanted and isinstance(wanted, kind) and wanted.entry == action.entry):
                return _TOO_LATE
        bound = self.people is not None and not isinstance(action, actions.AddPerson)
        if bound and action.who not in (self.people or ()):
            return events.Notice("You can only act for your own seat.", {})
        return None


_TOO_LATE = events.Notice("The game has moved on, so that is no longer possible.", {})
