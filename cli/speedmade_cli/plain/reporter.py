"""Events as lines: JSON for those that have a record, and sentences for people."""

import time

from speedmade_cli import output
from speedmade_cli.commands import options
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, ngettext
from speedmade_p2p import events
from speedmade_p2p.records import to_json
from speedmade_p2p.text import printable

# A long wait is told again this often: enough to show life, too seldom to drown a screen reader.
_REMINDER_SECONDS = 30


class Reporter:
    """With `as_json` or `as_log` the sentences go to standard error; a log also dates them.

    `moves` says whether every turn is told in words too.
    """

    def __init__(self, *, as_json: bool = False, as_log: bool = False, moves: bool = True) -> None:
        self.as_json = as_json
        self._as_log = as_log
        self._moves = moves
        self._start: events.Started | None = None
        self._roller: int | None = None
        self._lobby: list[str] = []
        self._wait: object = None

    def tell(self, *lines: str, trouble: bool = False) -> None:
        write = output.warn if trouble or self.as_json or self._as_log else output.say
        date = time.strftime("%Y-%m-%d %H:%M:%S ") if self._as_log else ""
        for line in lines:
            write(date + printable(line))

    def report(self, event: events.Event) -> None:
        if self.as_json and (record := to_json(event)):
            output.say_json(record)
        if self._moves or not isinstance(event, events.Moved | events.TurnBegan):
            self.tell(*self._lines(event), trouble=isinstance(event, events.Notice) and event.warning)

    def _lines(self, event: events.Event) -> list[str]:
        if isinstance(event, events.Started):
            self._start, self._roller, self._lobby = event, None, []
        players = self._start.players if self._start else ()
        match event:
            case events.TableOpened():
                return _invitation(event)
            case events.LobbyChanged():
                told, self._lobby = self._lobby, _lobby(event)
                return self._lobby if self._lobby != told else []
            case events.TurnBegan() if event.seat != self._roller:
                self._roller = event.seat
                return [_("It is {name}'s turn.").format(name=players[event.seat].name)]
            case events.Waiting() if not self._is_news(event):
                return []
            case events.AutopilotChanged() if self._start is None:
                return []
            case events.Ended():
                return [*words.sentences(event, players), *self._what_next(event)]
        return words.sentences(event, players)

    def _is_news(self, waiting: events.Waiting) -> bool:
        absent = [(seat.name, seat.seconds // _REMINDER_SECONDS) for seat in waiting.absent]
        told, self._wait = self._wait, (absent, waiting.can_vote, waiting.wishing) if absent else None
        return self._wait != told

    def _what_next(self, end: events.Ended) -> list[str]:
        game = end.game[: words.GAME_ID_LENGTH] + options.data_dir_as_typed()
        lines = [_("The log is {path}").format(path=end.log)]
        if end.verdict == "finished":
            lines.append(_("To check the game: speedmade audit {game}").format(game=game))
        elif end.resumable:
            lines.append(_("To go on with it: speedmade resume {game}").format(game=game))
        return lines


def _invitation(table: events.TableOpened) -> list[str]:
    lines = [
        _("The table is open. Its code is: {code}").format(code=table.code),
        _("Guests type: {line}").format(line=table.join_line),
        _("If that finds no table: {line}").format(line=table.address_line),
    ]
    if not table.addresses:
        lines.append(
            _("For now only this computer can join. For others, connect to a network, without --bind.")
        )
    return lines


def _lobby(lobby: events.LobbyChanged) -> list[str]:
    lines = [_("At the table, on the board {board}:").format(board=lobby.board.name)]
    for number, member in enumerate(lobby.members, 1):
        kind = [_("bot")] if member.bot else [_("you")] if member.local else []
        details = [words.colour(member.colour), *kind, _("key {key}").format(key=member.fingerprint)]
        lines.append(f"  {number}. {member.name} ({', '.join(details)})")
    if lobby.seats is None and not lobby.hosting:
        lines.append(_("Waiting for the host to start."))
    elif lobby.seats is not None and (free := lobby.seats - len(lobby.members)) > 0:
        line = ngettext("Waiting for {count} more player.", "Waiting for {count} more players.", free)
        lines.append(line.format(count=free))
    return lines
