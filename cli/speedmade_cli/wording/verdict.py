"""An audit's report in the reader's language, as plain text for every view."""

import unicodedata
from collections.abc import Iterator

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p.audit import Conviction, Flaw, Report
from speedmade_p2p.events import Moved, Player
from speedmade_p2p.replay import hashed_for_die
from speedmade_p2p.storage import StoredGame
from speedmade_p2p.text import printable

_DIE_PROGRAM = (
    'python3 -c "import hashlib; '
    "print(next(b % 6 + 1 for b in hashlib.sha256(bytes.fromhex('{digits}')).digest() if b < 252))\""
)


def sentences(report: Report) -> list[str]:
    """The verdict: what holds, and then what happened, in a sentence each."""
    if report.convictions:
        return [_conviction(report, conviction) for conviction in report.convictions]
    if report.fault:
        return [_flaw(report.fault)]
    if not report.signed:
        return [_recorded_result(report), *_happenings(report), not_signed()]
    return [_result(report), *_happenings(report), *([] if report.over else [_whose_turn(report)])]


def sentence(report: Report) -> str:
    return " ".join(sentences(report))


def not_signed() -> str:
    return _(
        "A recorded game is not signed: its moves follow the rules, but nothing proves its dice or players."
    )


def stored(game: StoredGame) -> str:
    """What a stored game came to, and who left it. Nothing of it has been verified."""
    if game.finished:
        result = _("{name} won.").format(name=game.players[game.places[0]].name)
    elif game.log is None:
        result = _("It has no log here. If it began, resume can fetch one.")
    else:
        result = _("Unfinished.") if game.local else _("Unfinished, and only watched from here.")
    left = [_("{name} resigned.").format(name=game.players[seat].name) for seat in game.resigned]
    left += [_("{name} was voted out.").format(name=game.players[seat].name) for seat in game.voted_out]
    return " ".join([result, *left])


def die_recipe(game: str, turn: Moved) -> tuple[str, str]:
    """The bytes that are hashed for a turn's die, in hex, and one line that prints the die from them."""
    digits = hashed_for_die(game, turn).hex()
    return digits, _DIE_PROGRAM.format(digits=digits)


def die_check(game: str, turn: Moved) -> list[str]:
    """The recipe of a die, with its explanation."""
    digits, program = die_recipe(game, turn)
    return [
        _("These bytes are hashed. They hold a label, the game's id and the secrets:"),
        digits,
        _("This line works out the {die} from them, without speedmade:").format(die=turn.die),
        program,
    ]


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
    """A seat's name, and its colour too if names at this table might look alike."""
    shapes = [_shape(player.name) for player in report.players]
    player = report.players[seat]
    if len(set(shapes)) == len(shapes) and all(map(str.isascii, shapes)):
        return player.name
    return f"{player.name} ({words.colour(player.colour)})"


def _shape(name: str) -> str:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
    return letters.translate(str.maketrans("01i", "oll")).replace("rn", "m")


def _result(report: Report) -> str:
    if not report.over and report.fair:
        return _("Unfinished game: all is fair so far, but this log ends before the game does.")
    if not report.over:
        return _(
            "Unfinished game: every roll and move in this log checks out, but it ends before the game does."
        )
    if not report.fair:
        line = _("{name} won, and every roll and move in this log checks out.")
    elif report.removals:
        line = _("Fair game: {name} won, though not everyone played to the end.")
    else:
        line = _("Fair game: {name} won, and every roll and move checks out.")
    return line.format(name=_name(report, report.places[0]))


def _recorded_result(report: Report) -> str:
    if not report.over:
        return _("The game is not finished.")
    return _("{name} won.").format(name=_name(report, report.places[0]))


def _whose_turn(report: Report) -> str:
    if report.to_roll is None:
        return _("The turn order had not been drawn.")
    return _("It was {name}'s turn.").format(name=_name(report, report.to_roll))


def _happenings(report: Report) -> Iterator[str]:
    for removal in report.removals:
        for seat in removal.seats:
            if not report.signed:
                line = _("{name} left the game at entry {entry}.")
            elif seat in removal.resigned:
                line = _("{name} resigned at entry {entry}.")
            else:
                line = _("{name} was voted out by {voters} at entry {entry}.")
            voters = words.listed(_name(report, voter) for voter in removal.by)
            yield line.format(name=_name(report, seat), voters=voters, entry=removal.entry)
        if removal.entry in report.redone:
            yield _("The roll was made anew at entry {entry}.").format(entry=removal.entry)
    for each in report.elsewhere:
        line = _("Another file proves a cheat: {name} {deed} ({cheat}).")
        yield line.format(name=_name(report, each.culprit), deed=words.cheat(each.cheat), cheat=each.cheat)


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
    for proof in dict.fromkeys(conviction.other for conviction in report.elsewhere):
        yield _("The proof is in {path}").format(path=printable(str(proof)))
    if report.strangers:
        strangers = words.listed(_with_key(report.players[seat]) for seat in report.strangers)
        yield _("The roster does not list {players}.").format(players=strangers)
    if report.in_page and report.game:
        yield _(
            "This is the log inside the page. Believe what the page shows only where it agrees with this."
        )
    if report.fault or report.convictions:
        yield from _happenings(report)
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
