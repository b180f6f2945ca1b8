"""States as lines: JSON for the events that have a record, and sentences for people."""

import time
from bisect import bisect_left
from itertools import zip_longest

from speedmade_cli import output
from speedmade_cli.command_line import data_dir_as_typed, given
from speedmade_cli.model import texts
from speedmade_cli.model.banner import turn_of
from speedmade_cli.model.game import Game
from speedmade_cli.model.phones import PhonesChanged
from speedmade_cli.model.qr import qr_lines
from speedmade_cli.model.table import TableState, Tallied
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions, events
from speedmade_p2p.records import to_json
from speedmade_p2p.text import printable

# A long wait is told again this often: enough to show life, too seldom to drown a screen reader.
_REMINDER_SECONDS = 30
# A person whose time is running out is told at once, and again at these seconds.
_WARNING_SECONDS = 5, 15, 30


class Reporter:
    """With `as_json` or `as_log` the sentences go to standard error and leave out the turns.

    A log also dates them.
    """

    def __init__(self, *, as_json: bool = False, as_log: bool = False) -> None:
        self.as_json = as_json
        self.for_a_reader = not (as_json or as_log)
        self._as_log = as_log
        self._state = TableState()
        self._told: dict[str, object] = {}
        self._shown_url: str | None = None

    def tell(self, *lines: str, trouble: bool = False) -> None:
        write = output.say if self.for_a_reader and not trouble else output.warn
        date = time.strftime("%Y-%m-%d %H:%M:%S ") if self._as_log else ""
        write(*(date + printable(line) for line in lines))

    def report(self, event: events.Event) -> None:
        """Tell an event of a replay, which has no hub."""
        self.show(self._state.after(event))

    def show(self, state: TableState) -> None:
        """Tell what led to this state."""
        cause, before, self._state = state.cause, self._state, state
        record = to_json(cause) if self.as_json and isinstance(cause, events.Event) else None
        if record and (not isinstance(cause, events.Waiting) or self._is_new("waiting record", record)):
            output.say_json(record)
        if self.as_json and state.phones and state.phones.url != (before.phones and before.phones.url):
            output.say_json({"event": "phones", "url": state.phones.url})
        if state.stage != before.stage or isinstance(cause, events.Started):
            self._told = {}
        if self.for_a_reader or not isinstance(cause, events.Moved | events.TurnBegan):
            self.tell(*self._lines(state), trouble=isinstance(cause, events.Notice) and cause.warning)
        # The code waits for the table, whose lines would push it out of the window.
        if state.phones and state.board and state.phones.url != self._shown_url:
            self.show_phones(state)

    def show_phones(self, state: TableState) -> None:
        """The QR code, and beside it what to type instead."""
        if not state.phones:
            return
        from rich.console import Console
        from rich.text import Text

        self._shown_url = state.phones.url
        # Rich also colours the classic Windows console, which would print escape codes as they are.
        console = Console(stderr=self.as_json, soft_wrap=True)
        coloured, dark = bool(console.color_system) and not console.no_color, given("theme") != "light"
        code = [] if given("ascii") else qr_lines(state.phones.url, coloured=coloured, dark_terminal=dark)
        for cells, text in zip_longest(code, ["", *texts.phone_invitation(state)], fillvalue=""):
            console.print(Text.assemble(*cells, text and f"  {text}"))

    def sum_up(self, game: Game) -> None:
        """Tell a game that was played on the full screen."""
        for event in game.started, *game.steps, *game.cheats:
            if not isinstance(event, events.Moved):
                self.tell(*words.sentences(event, game.players))
        self.tell(*_ending(game))

    def _lines(self, state: TableState) -> list[str]:
        cause, game = state.cause, state.game
        match cause:
            case events.TableOpened():
                return words.invitation(cause)
            case PhonesChanged() | events.Away() if game:
                away = texts.away_phones(state)
                return away if self._is_new("phones", away) else []
            case events.LobbyChanged():
                return _lobby(state) if self._is_new("lobby", _lobby(state)) else []
            case events.TurnBegan() if game and self._is_new("roller", cause.seat):
                return [turn_of(game.players[cause.seat].name)]
            case events.Waiting():
                absent = [(seat.name, seat.seconds // _REMINDER_SECONDS) for seat in cause.absent]
                if not self._is_new(
                    "wait", (absent, cause.can_vote, cause.wishing, cause.undecided) if absent else None
                ):
                    return []
            case events.TimeLeft(who, seconds):
                stage = None if seconds is None else bisect_left(_WARNING_SECONDS, seconds)
                return (
                    [texts.time_left(state, who)] if self._is_new(f"time of {who}", stage) and seconds else []
                )
            case events.AutopilotChanged() if not game:
                return []
            case events.Ended() if game:
                return _ending(game)
            case Tallied() if game and game.ended:
                return [texts.tally(game)] if texts.tally(game) else []
            case actions.VoteOut(seats=()):
                return [_("You keep waiting.")]
            case actions.VoteOut():
                return [_("The game goes on once all who are here agree. Type 'wait' to take it back.")]
            case actions.Resign(seat=None, who=None) if game and game.racing_bots:
                return [_("Your bots play on. Type 'quit' to stop them too.")]
        return words.sentences(cause, game.players if game else ()) if isinstance(cause, events.Event) else []

    def _is_new(self, topic: str, news: object) -> bool:
        told, self._told[topic] = self._told.get(topic), news
        return news != told


def _ending(game: Game) -> list[str]:
    if not (end := game.ended):
        return []
    lines = [*words.sentences(end, game.players), *texts.unplaced(game)]
    decided = game.report and (end.places or end.verdict == "finished")
    lines += [texts.result(game)] if decided else texts.stand_ins(game)
    lines += filter(None, [texts.tally(game)])
    if not end.head:
        return lines
    lines.append(_("The log is {path}").format(path=end.log))
    named = end.game[: words.GAME_ID_LENGTH] + data_dir_as_typed()
    if end.verdict == "finished":
        lines.append(_("To check the game: speedmade audit {game}").format(game=named))
    elif game.worth_resuming:
        named += " --phones" if game.with_phones else ""
        lines.append(_("To go on with it: speedmade resume {game}").format(game=named))
    return lines


def _lobby(state: TableState) -> list[str]:
    if not (lobby := state.lobby):
        return []
    lines = [_("At the table, on the board {board}:").format(board=lobby.board.name)]
    for number, member in enumerate(lobby.members, 1):
        colour, key = words.colour(member.colour), _("key {key}").format(key=member.fingerprint)
        lines.append(f"  {number}. {member.name} ({colour}, {texts.role(state, member)}, {key})")
    lines += [*texts.variant(state), *texts.clock(state), *texts.shared_computer(state)]
    return [*lines, *filter(None, [texts.lobby_status(state)])]
