"""Messages in a few words each, for the trace of a failed run."""

from speedmade_protocol.faults import Fault
from speedmade_protocol.messages import Batch, News, Remind, Reminder, Status, Want, decode_message
from speedmade_protocol.statements import Pulse
from tests.simulator.model import Said, show


def describe(game, data):
    try:
        message = decode_message(game, data)
    except Fault as fault:
        return f"junk ({fault})"
    match message:
        case News(entries, statements, proofs):
            claims = [f"a claim of {proof.cheat}" for proof in proofs]
            return "; ".join([*map(_entry, entries), *map(_statement, statements), *claims])
        case Status(head, neighbours):
            return f"is at {show(head)}, hears {neighbours}"
        case Want(head, _):
            return f"wants {show(head)}"
        case Remind():
            return "asks what it has signed"
        case Reminder(head, statements):
            return "; ".join([f"reminds it at {show(head)}", *map(_statement, statements)])
        case Batch(_, entries):
            return "a batch: " + ", ".join(map(_entry, entries))


def _entry(entry):
    return f"{type(entry).__name__.removesuffix('Entry')} {show(entry.made)}"


def _statement(statement):
    wishes = f", wishing {statement.wishes} out" if isinstance(statement, Pulse) and statement.wishes else ""
    return f"{Said.read(statement.payload)}{wishes}"
