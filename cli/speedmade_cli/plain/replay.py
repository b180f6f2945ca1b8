"""A stored game in lines: all of it at once, or at a terminal one roll at a time."""

from dataclasses import asdict

from speedmade_cli import output
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Moved, Removed
from speedmade_p2p.replay import Replay


def show_replay(replay: Replay, *, as_json: bool) -> None:
    reporter = Reporter(as_json=as_json, moves=not as_json)
    if as_json or not output.on_terminal():
        for event in replay.events:
            reporter.report(event)
    elif not _step_through(replay, reporter):
        return
    reporter.tell(verdict.sentence(replay.report))


def show_die(replay: Replay, entry: int, *, as_json: bool) -> None:
    """Tell how the die of one entry was made, and how to work it out again."""
    turn = next((each for each in replay.events if isinstance(each, Moved) and each.entry == entry), None)
    if turn is None or not turn.reveals:
        raise SpeedmadeError("Entry {entry} of this game has no die that was made of secrets.", entry=entry)
    if as_json:
        digits, line = verdict.die_recipe(replay.report.game or "", turn)
        output.say_json({"entry": entry, "die": turn.die, "hashed": digits, "line": line})
    else:
        Reporter().tell(_numbered(turn, replay), *_dice(turn, replay))


def _step_through(replay: Replay, reporter: Reporter) -> bool:
    """Return whether the end was reached."""
    steps = [event for event in replay.events if isinstance(event, Moved | Removed)]
    reporter.report(replay.events[0])
    if steps:
        prompt = _(
            "Press Enter to step on, or type an entry from {first} to {last}, 'back', 'board', 'dice', 'all' "
            "or 'quit'."
        ).format(first=steps[0].entry, last=steps[-1].entry)
        reporter.tell(prompt)
    shown = 0
    while shown < len(steps):
        line = read_line().lower()
        if line in (END, "q", "quit"):
            return False
        if line == "all":
            reporter.tell(*(_numbered(step, replay) for step in steps[shown:]))
            break
        jump = {"": shown + 1, "back": shown - 1}.get(line, 0)
        if line.isdecimal() and int(line) <= steps[-1].entry:
            jump = sum(step.entry <= int(line) for step in steps)
        last = steps[shown - 1] if shown else None
        if jump > 0:
            shown = jump
            reporter.tell(_numbered(steps[shown - 1], replay))
        elif line in ("b", "board") and last:
            reporter.tell(*words.overview(last.after, replay.report.players))
        elif line in ("d", "dice") and isinstance(last, Moved) and last.reveals:
            reporter.tell(*_dice(last, replay))
        else:
            reporter.tell(prompt)
    reporter.report(replay.events[-1])
    return True


def _numbered(step: Moved | Removed, replay: Replay) -> str:
    return " ".join([f"{step.entry}.", *words.sentences(step, replay.report.players)])


def _dice(turn: Moved, replay: Replay) -> list[str]:
    line = _("{name} had committed to {commitment}, and revealed the secret {secret}.")
    lines = [line.format(name=replay.report.players[part.seat].name, **asdict(part)) for part in turn.reveals]
    lines.append(_("Together these secrets made the {die}.").format(die=turn.die))
    return [*lines, *verdict.die_check(replay.report.game or "", turn)]
