"""A stored game in lines: all of it at once, or at a terminal one roll at a time."""

from speedmade_cli import output
from speedmade_cli.plain.keyboard import END, read_line
from speedmade_cli.plain.reporter import Reporter
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.events import Event, Moved, Removed
from speedmade_p2p.replay import Replay


def show_replay(replay: Replay, *, as_json: bool) -> None:
    reporter = Reporter(as_json=as_json, moves=not as_json)
    events = list(replay.events)
    if as_json or not output.on_terminal():
        for event in events:
            reporter.report(event)
    elif not _step_through(events, replay.report.players, reporter):
        return
    reporter.tell(verdict.sentence(replay.report))


def _step_through(events: list[Event], players: words.Players, reporter: Reporter) -> bool:
    """Return whether the end was reached."""
    steps = [event for event in events if isinstance(event, Moved | Removed)]
    prompt = _(
        "Press Enter to step on, or type 1 to {count}, 'back', 'board', 'dice', 'all' or 'quit'."
    ).format(count=len(steps))
    reporter.report(events[0])
    reporter.tell(*([prompt] if steps else []))
    shown = 0
    while shown < len(steps):
        line = read_line().lower()
        if line in (END, "q", "quit"):
            return False
        if line == "all":
            for step in steps[shown:]:
                reporter.report(step)
            break
        jump = int(line) if line.isdecimal() else {"": shown + 1, "back": shown - 1}.get(line, 0)
        last = steps[shown - 1] if shown else None
        if 1 <= jump <= len(steps):
            shown = jump
            reporter.tell(f"{shown}. " + " ".join(words.sentences(steps[shown - 1], players)))
        elif line in ("b", "board") and last:
            reporter.tell(*words.overview(last.after, players))
        elif line in ("d", "dice") and isinstance(last, Moved):
            reporter.tell(*_dice(last, players))
        else:
            reporter.tell(prompt)
    reporter.report(events[-1])
    return True


def _dice(turn: Moved, players: words.Players) -> list[str]:
    line = _("{name} had committed to {commitment}, and revealed the secret {secret}.")
    return [
        line.format(name=players[part.seat].name, commitment=part.commitment, secret=part.secret)
        for part in turn.reveals
    ] + [_("Together these secrets made the {die}.").format(die=turn.die)]
