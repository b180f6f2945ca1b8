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


def sentence(report: Report, scope: str | None = None) -> str:
    """The verdict: what holds, on which terms, what else happened, and whom the check protects.

    A live table knows more of that than a log shows, and gives it as the `scope`.
    """
    terms = words.variant(report.variant)
    if report.convictions:
        return " ".join([*(_conviction(report, conviction) for conviction in report.convictions), *terms])
    if report.fault:
        return " ".join([_flaw(report.fault), *terms])
    if not report.signed:
        return " ".join([_result(report), *terms, *_happenings(report), not_signed()])
    told = [_result(report), _("Every roll and move checks out."), *terms, *_happenings(report)]
    told += [] if report.over else [_whose_turn(report)]
    scope = scope or _("The check protects each player whose own computer held her key.")
    return " ".join([*told, scope])


def not_signed() -> str:
    return _(
        "A recorded game is not signed: its moves follow the rules, but nothing proves its dice or players."
    )


def stored(game: StoredGame) -> str:
    """What a stored game came to, and who left it. Nothing of it has been verified."""
    if game.places:
        result = _won(game.players[game.places[0]].name, over=game.finished)
    elif game.log is None:
        result = _("It has no log here. If it began, resume can fetch one.")
    else:
        result = _("Unfinished.") if game.local else _("Unfinished, and only watched from here.")
    left = [_("{name} resigned.").format(name=game.players[seat].name) for seat in game.resigned]
    left += [_("{name} was voted out.").format(name=game.players[seat].name) for seat in game.voted_out]
    return " ".join([result, *words.variant(game.variant), *left])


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
    if report.places:
        return _won(_name(report, report.places[0]), over=report.over)
    return _("Unfinished game: nobody has won yet.")


def _won(name: str, *, over: bool) -> str:
    line = _("{name} won.") if over else _("{name} won, but the race for the other places is unfinished.")
    return line.format(name=name)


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
