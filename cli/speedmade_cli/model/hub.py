"""Lets any number of views follow one session, each from its own thread."""

import threading
from collections import deque
from collections.abc import Callable, Collection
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
from speedmade_p2p.node import Session
from speedmade_p2p.standings import evening

Listener = Callable[[TableState], object]

# The node refuses an action at once, so only a view's latest few can still come back.
_ACTIONS_REMEMBERED = 16
# The end of a game waits this long for the evening's tally, which otherwise follows it.
_TALLY_SECONDS = 1.0


class Hub:
    """Runs a session from `start` to `close`.

    With `auditing`, each game is audited when it ends, and the evening's games in `data_dir` are tallied.
    At the first `OpenPhones`, `phones` starts to serve the page and returns the call that stops it.
    A game of which `had_phones` holds opens the page by itself.
    """

    def __init__(
        self,
        session: Session,
        *,
        auditing: bool = True,
        data_dir: Path | None = None,
        phones: Callable[["Hub"], Callable[[], object]] | None = None,
        had_phones: Callable[[str], bool] = lambda _game: False,
    ) -> None:
        self.state = TableState()
        self._session, self._auditing, self._data_dir = session, auditing, data_dir
        self._start_phones, self._had_phones = phones, had_phones
        self._stop_phones: Callable[[], object] = lambda: None
        self._followers: list[Follower] = []
        self._lock = threading.RLock()
        self._reader = threading.Thread(target=self._read, name="hub", daemon=True)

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

    def tell(self, cause: events.Event | Action) -> None:
        """Fold an event or an action into the state. A refusal reaches only the view that it concerns."""
        with self._lock:
            self.state = state = self.state.after(cause)
            for follower in list(self._followers):
                if not isinstance(cause, events.ActionRefused) or follower.has_sent(cause.action):
                    follower.listener(state)

    def start(self) -> Self:
        self._session.start()
        self._reader.start()
        return self

    def close(self) -> None:
        """Leave the table, and wait until the last state has been told."""
        if not (self.state.leaving or self.state.closed):
            self.do(actions.Leave())
        if self._reader.ident is not None:
            self._session.close()
            self._reader.join()
        self._stop_phones()

    def do(self, action: Action) -> None:
        """Carry out an action unchecked. A view acts through its `Follower` instead."""
        with self._lock:
            self.tell(action)
            if isinstance(action, OpenPhones) and (start := self._start_phones):
                self._start_phones, self._stop_phones = None, start(self)
            elif not isinstance(action, PhoneAction):
                self._session.do(action)

    def _read(self) -> None:
        for event in self._session:
            if isinstance(event, events.Ended) and self._auditing and not self.state.leaving:
                with suppress(SpeedmadeError, OSError):
                    self.tell(Audited(audit_stored(event.log)))
                (tally := threading.Thread(target=self._tally, args=[event.game], daemon=True)).start()
                tally.join(_TALLY_SECONDS)
            self.tell(event)
            if isinstance(event, events.Started) and self._start_phones and self._had_phones(event.game):
                self.do(OpenPhones())

    def _tally(self, game: str) -> None:
        with suppress(SpeedmadeError, OSError):
            self.tell(Tallied(game, evening(self._data_dir)))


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
