"""An audit's report in the reader's language, as plain text for every view."""

import unicodedata
from collections.abc import Iterator

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p.audit import Conviction, Flaw, Report
from speedmade_p2p.events import Player
from speedmade_p2p.text import printable


def sentence(report: Report) -> str:
    """The verdict. It never leaves out that someone resigned or was voted out."""
    if report.convictions:
        return " ".join(_conviction(report, conviction) for conviction in report.convictions)
    if report.fault:
        return _flaw(report.fault)
    return " ".join([_result(report), *_removals(report)])


def details(report: Report) -> list[str]:
    """The lines that follow the verdict: who played with which key, the places, and which game it was."""
    lines = list(_remarks(report))
    if report.game is None:
        return lines
    lines += [
        _("{name} ({colour}), key {fingerprint}").format(
            name=player.name, colour=words.colour(player.colour), fingerprint=player.fingerprint
        )
        for player in report.players
    ]
    if report.verdict != "invalid" and not report.is_proof:
        lines.append(words.places(report.places, report.players))
    lines.append(_("Game id: {game}").format(game=report.game))
    checked = ngettext(
        "Board {board}. {entries} entry holds, and {signatures} signatures were checked.",
        "Board {board}. {entries} entries hold, and {signatures} signatures were checked.",
        report.entries,
    )
    board = printable(report.board or "")
    return [*lines, checked.format(board=board, entries=report.entries, signatures=report.signatures)]


def _with_key(player: Player) -> str:
    return _("{name} ({colour}, key {fingerprint})").format(
        name=player.name, colour=words.colour(player.colour), fingerprint=player.fingerprint
    )


def _name(report: Report, seat: int) -> str:
    """With its colour if names at this table could be confused, as letters of other scripts can with ours."""
    shapes = [_shape(player.name) for player in report.players]
    player = report.players[seat]
    if len(set(shapes)) == len(shapes) and all(map(str.isascii, shapes)):
        return player.name
    return f"{player.name} ({words.colour(player.colour)})"


def _shape(name: str) -> str:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    return letters.translate(str.maketrans("01i", "oll")).replace("rn", "m")


def _result(report: Report) -> str:
    if not report.over:
        return _("Unfinished game: all is fair so far, but this log ends before the game does.")
    winner = _name(report, report.places[0])
    if report.removals:
        return _("Fair game: {name} won, though not everyone played to the end.").format(name=winner)
    return _("Fair game: {name} won, and every roll and move checks out.").format(name=winner)


def _removals(report: Report) -> Iterator[str]:
    for removal in report.removals:
        for seat in removal.seats:
            if seat in removal.resigned:
                line = _("{name} resigned at entry {entry}.")
            else:
                line = _("{name} was voted out by {voters} at entry {entry}.")
            voters = words.listed(_name(report, voter) for voter in removal.by)
            yield line.format(name=_name(report, seat), voters=voters, entry=removal.entry)


def _conviction(report: Report, conviction: Conviction) -> str:
    return _("Cheating proved: {name} {deed} ({cheat}, entry {entry}).").format(
        name=_with_key(report.players[conviction.culprit]),
        deed=words.cheat(conviction.cheat),
        cheat=conviction.cheat,
        entry=conviction.entry,
    )


def _flaw(flaw: Flaw) -> str:
    if not flaw.in_entry:
        line = _("This file cannot be checked. {why}")
    else:
        line = _("This file goes wrong at entry {entry}, and nobody is to blame for that. {why}")
    return line.format(entry=flaw.entry, why=explain(flaw.explanation))


def _remarks(report: Report) -> Iterator[str]:
    if report.fault and report.fault.in_entry and not report.convictions:
        yield _("Reason: {reason}. Ask another player for a copy.").format(reason=report.fault.reason)
    for other in dict.fromkeys(conviction.other for conviction in report.convictions if conviction.other):
        yield _("This log shows it together with {path}").format(path=printable(str(other)))
    if report.fault or report.convictions:
        yield from _removals(report)
    elif any(len(removal.seats) > len(removal.resigned) for removal in report.removals):
        yield _(
            "Being voted out is no sign of cheating. To check a vote, audit that player's log with this one."
        )
    if report.cut:
        yield _("The file is cut off in the middle of an entry.")
    if report.outranked_by:
        yield _("Another log of this game ranks higher: {path}").format(
            path=printable(str(report.outranked_by))
        )
