"""Entries of the log, as the data that `board.js` draws and animates."""

from speedmade_cli.model.game import Game
from speedmade_p2p.events import Moved, Removed
from speedmade_p2p.rules import Step

Data = dict[str, object]


def opening_frame(game: Game) -> Data:
    return {"entry": 0, "cones": game.started.position.cones, "steps": []}


def frame(event: Moved | Removed) -> Data:
    shown: Data = {"entry": event.entry, "cones": event.after.cones, "steps": []}
    if isinstance(event, Moved):
        steps = event.before.describe(event.die, event.move).steps
        shown |= {"seat": event.seat, "die": event.die, "steps": [step_data(step) for step in steps]}
    return shown


def step_data(step: Step) -> Data:
    pushes = [{"seat": sent.seat, "from": sent.origin, "to": sent.to} for sent in step.evictions]
    return {"from": step.origin, "to": step.to, "path": step.path, "pushes": pushes, "boosted": step.boosted}
