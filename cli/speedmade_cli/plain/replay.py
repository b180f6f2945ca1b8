"""A stored game in lines: all of it at once, or at a terminal one roll at a time."""

from dataclasses import asdict

from speedmade_cli import output
from speedmade_cli.model.steps import Steps
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Moved, Removed
from speedmade_p2p.replay import Replay


def show_replay(replay: Replay, *, as_json: bool) -> None:
    reporter = Reporter(as_json=as_json)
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
    steps = Steps(replay)
    reporter.report(replay.events[0])
    if steps.last:
        prompt = _(
            "Press Enter to step on, or type an entry from {first} to {last}, 'back', 'board', 'dice', 'all' "
            "or 'quit'."
        ).format(first=steps.entries[1], last=steps.entries[-1])
        reporter.tell(prompt)
    while steps.at < steps.last:
        line = read_line().lower()
        if line in (END, "q", "quit"):
            return False
        if line == "all":
            reporter.tell(*(_numbered(event, replay) for event in steps.events[steps.at :]))
            break
        wanted = {"": steps.at + 1, "back": steps.at - 1}.get(line, 0)
        if line.isdecimal() and int(line) <= steps.entries[-1]:
            wanted = steps.of_entry(int(line))
        if wanted > 0:
            steps.go_to(wanted)
            reporter.tell(_numbered(steps.events[wanted - 1], replay))
        elif line in ("b", "board") and steps.event:
            reporter.tell(*words.overview(steps.event.after, replay.report.players))
        elif line in ("d", "dice") and steps.roll:
            reporter.tell(*_dice(steps.roll, replay))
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
