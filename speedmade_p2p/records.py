"""The JSON form of events. Scripts rely on these keys, so they may grow but never change."""

from speedmade_p2p.events import Ended, Event, Moved, Removed, Started, TableOpened, TimeLeft, Waiting


def to_json(event: Event) -> dict[str, object] | None:
    """The record of an event, or None for a kind that has none."""
    match event:
        case TableOpened():
            return {"event": "table", "code": event.code, "port": event.port}
        case Started():
            return {
                "event": "start",
                "game": event.game,
                "board": event.position.board.to_json(),
                "seats": [
                    {"name": player.name, "colour": player.colour, "key": player.key}
                    for player in event.players
                ],
                "rules": list(event.position.board.rules),
                "cones": [list(cones) for cones in event.position.cones],
            }
        case Moved():
            return {
                "event": "turn",
                "entry": event.entry,
                "seat": event.seat,
                "die": event.die,
                "move": list(event.move),
                "cones": [list(cones) for cones in event.after.cones],
            }
        case Removed():
            return {
                "event": "removal",
                "entry": event.entry,
                "seats": list(event.seats),
                "resigned": list(event.resigned),
            }
        case Waiting():
            return {
                "event": "waiting",
                "absent": [each.name for each in event.absent if not each.idle],
                "idle": [each.name for each in event.absent if each.idle],
                "can_vote": event.can_vote,
                "wishing": list(event.wishing),
                "undecided": list(event.undecided),
            }
        case TimeLeft():
            return {"event": "clock", "who": event.who, "seconds": event.seconds}
        case Ended():
            return {
                "event": "end",
                "verdict": event.verdict,
                "places": list(event.places),
                "head": event.head,
                "log": str(event.log),
                **({"stand_in_moves": dict(event.stand_in_moves)} if event.stand_in_moves else {}),
            }
    return None
