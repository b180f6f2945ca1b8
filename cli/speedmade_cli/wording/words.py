"""Places, moves and events in the reader's language, as plain text for every view."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from speedmade_cli.wording.i18n import _, explain, ngettext
from speedmade_p2p import events
from speedmade_p2p.events import Absence, Player
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.rules import HOME, HOUSE_RULES, PARKED, Blocked, Board, Move, Place, Position, Step
from speedmade_p2p.rules.bay_colours import as_written
from speedmade_p2p.rules.terms import ONE_SPARE, STOP_SHORT
from speedmade_p2p.text import printable

Players = Sequence[Player]

GAME_ID_LENGTH = 8
"""How much of a game's id people see and type."""


def colour(name: str) -> str:
    """A cone's or a bay's colour. One that a board made up stays as it is written."""
    name = as_written(name)
    return {
        "red": _("red"),
        "blue": _("blue"),
        "green": _("green"),
        "yellow": _("yellow"),
        "purple": _("purple"),
        "white": _("white"),
        "orange": _("orange"),
        "teal": _("teal"),
        "pink": _("pink"),
        "brown": _("brown"),
    }.get(name, name)


def level(name: str) -> str:
    return {"random": _("random"), "easy": _("easy"), "normal": _("normal"), "expert": _("expert")}[name]


def rule(name: str) -> str:
    """A house rule's title."""
    return {ONE_SPARE: _("Spare pips once"), STOP_SHORT: _("Stop short")}[name]


def choices(rules: Iterable[str], head_starts: Mapping[str, int]) -> str:
    """`"Stop short" and Ann starts on point 10`."""
    return listed(_choices(rules, head_starts.items()))


def variant(terms: Variant) -> list[str]:
    """How a table differs from the standard game, in one sentence or none."""
    line = _("the home-made board {board}")
    chosen = [line.format(board=printable(terms.own_board))] if terms.own_board else []
    chosen += _choices(terms.rules, terms.head_starts)
    return [_("At this table: {choices}.").format(choices=listed(chosen))] if chosen else []


def _choices(rules: Iterable[str], head_starts: Iterable[tuple[str, int]]) -> list[str]:
    line = _("{name} starts on point {number}")
    titles = (_('"{title}"').format(title=rule(name)) for name in rules)
    return [*titles, *(line.format(name=name, number=at) for name, at in head_starts if at)]


def device(label: str, people: Sequence[str]) -> str:
    """`iPhone (Ann and Ben)`."""
    return f"{label} ({listed(people)})" if people else label


def place(where: Place) -> str:
    """`home`, `point 12`, `orange bay` or `parked`."""
    if isinstance(where, int):
        return _("point {number}").format(number=where)
    if where in (HOME, PARKED):
        return _("home") if where == HOME else _("parked")
    return _("{colour} bay").format(colour=_bay_colour(where))


def listed(items: Iterable[str]) -> str:
    """`Ann, Ben and Cem`."""
    *others, last = [*items] or [""]
    return _("{others} and {last}").format(others=", ".join(others), last=last) if others else last


def names(seats: Iterable[int], players: Players) -> str:
    return listed(players[seat].name for seat in seats)


def duration(seconds: float) -> str:
    whole = int(seconds)
    if whole < 120:
        return ngettext("{count} second", "{count} seconds", whole).format(count=whole)
    return _("{count} minutes").format(count=whole // 60)


def route(step: Step) -> str:
    """`from home to point 3`."""
    if isinstance(step.origin, int):
        origin = _("from point {number}").format(number=step.origin)
    elif step.origin == HOME:
        origin = _("from home")
    else:
        origin = _("from the {colour} bay").format(colour=_bay_colour(step.origin))
    if step.to == PARKED:
        return _("{origin} to FINISH").format(origin=origin)
    return _("{origin} to point {number}").format(origin=origin, number=step.to)


def effects(step: Step, players: Players) -> list[str]:
    """What else a step does, in sentences that fit both before and after it is made."""
    sent = Counter((eviction.seat, eviction.to) for eviction in step.evictions)
    lines = [
        ngettext(
            "That sends a cone of {name} back to the {colour} bay.",
            "That sends {count} cones of {name} back to the {colour} bay.",
            count,
        ).format(count=count, name=players[seat].name, colour=_bay_colour(bay))
        for (seat, bay), count in sent.items()
    ]
    if step.stopped_short:
        lines.append(_("It stops short, at a cone of its own colour."))
    return [*lines, _("That is a booster.")] if step.boosted else lines


def move(position: Position, die: int, chosen: Move, players: Players) -> str:
    """A legal move and all that it does, before it is made."""
    outcome = position.describe(die, chosen)
    first = route(outcome.steps[0])
    lines = [f"{first[0].upper()}{first[1:]}.", *_consequences(outcome.steps, players)]
    if outcome.finished:
        lines.append(_("All three cones are parked."))
    elif outcome.spare:
        unused = ngettext("{count} pip stays unused.", "{count} pips stay unused.", outcome.spare)
        lines.append(unused.format(count=outcome.spare))
    if outcome.again:
        lines.append(_("You roll again."))
    return " ".join(lines)


def finishes(name: str, rank: int) -> str:
    if rank == 1:
        return _("{name} has parked all three cones and wins!").format(name=name)
    return _("{name} has parked all three cones and takes place {rank}.").format(name=name, rank=rank)


def blocked(cone: Blocked) -> str:
    if cone.reason == "own-cone":
        line = _("The cone at {place} may not pass your own cone on point {number}.")
    else:
        line = _("The cone at {place} may not reach FINISH while one of yours is still at home.")
    return line.format(place=place(cone.origin), number=cone.by)


def cones(position: Position, seat: int, players: Players) -> str:
    """Where one seat's cones stand."""
    where = ", ".join(map(place, position.cones[seat])) or _("out of the game")
    return f"{players[seat].name} ({colour(players[seat].colour)}): {where}."


def track(board: Board) -> list[str]:
    """Its boosters, obstacles and bays."""
    lines = []
    if board.boosters:
        lines.append(_("Boosters: {points}.").format(points=listed(map(str, board.boosters))))
    line = _("Obstacles: {points}. They lead to the {colour} bay, which rejoins at point {number}.")
    return lines + [
        line.format(points=listed(map(str, bay.obstacles)), colour=colour(bay.colour), number=bay.rejoin)
        for bay in board.bays
    ]


def overview(position: Position, players: Players) -> list[str]:
    """All that a player would see on the board."""
    finish = _("FINISH is point {number}.").format(number=position.board.finish)
    return [finish, *track(position.board), *(cones(position, seat, players) for seat in range(len(players)))]


def places(seats: Sequence[int], players: Players) -> str:
    """`Places: 1. Ann, 2. Ben.`"""
    if not seats:
        return _("Nobody has won a place.")
    ranking = ", ".join(f"{rank}. {players[seat].name}" for rank, seat in enumerate(seats, 1))
    return _("Places: {ranking}.").format(ranking=ranking)


def awaited(absent: Sequence[Absence]) -> str:
    gone, idle = _("{name} (away for {duration})"), _("{name} (has not played for {duration})")
    away = (
        (idle if seat.idle else gone).format(name=seat.name, duration=duration(seat.seconds))
        for seat in absent
    )
    return _("Waiting for {names}.").format(names=listed(away))


def cheat(code: str) -> str:
    """What a seat did to be convicted of `C1` to `C7`."""
    return {
        "C1": _("signed two versions of one roll or move"),
        "C2": _("voted twice in one vote"),
        "C3": _("voted, and then played on as if there had been no vote"),
        "C4": _("revealed a false secret for a die"),
        "C5": _("signed a move that the rules forbid"),
        "C6": _("resigned, and then voted as if still playing"),
        "C7": _("declared itself the last racer, and then voted again"),
    }.get(code, code)


def sentences(event: events.Event, players: Players) -> list[str]:
    """What an event tells everyone at the table. An event that only asks or prepares tells nothing."""
    match event:
        case events.Notice():
            return [explain(event)]
        case events.ActionRefused():
            return [explain(event.reason)]
        case events.Started() if event.drawn:
            return _started(event, players)
        case events.Moved():
            return _moved(event, players)
        case events.Removed():
            return _removed(event, players)
        case events.Waiting():
            return _waiting(event)
        case events.CheatProved():
            line = _("{name} cheated: that seat {deed}. The proof is in {path}")
            return [line.format(name=event.name, deed=cheat(event.cheat), path=event.proof)]
        case events.AutopilotChanged() if len(event.who) < sum(bool(player.who) for player in players):
            line = (
                _("The autopilot plays for {names}.") if event.on else _("The autopilot is off for {names}.")
            )
            return [line.format(names=listed(each.name for each in players if each.who in event.who))]
        case events.AutopilotChanged():
            return [_("Autopilot is on.") if event.on else _("Autopilot is off.")]
        case events.MayLeave():
            return [_("Your race is over. You may stay and watch, or leave.")]
        case events.Ended(verdict="finished"):
            return [_("The game is over."), places(event.places, players)]
        case events.Ended():
            return [
                _("The game is not finished."),
                *([places(event.places, players)] if event.places else []),
            ]
    return []


def nearby(name: str, address: str, *, started: bool) -> str:
    line = (
        _("{name}, at {address}: the game has begun, so you can only watch.")
        if started
        else _("{name}, at {address}: open for guests.")
    )
    return line.format(name=name or _("A table without a name"), address=address)


def invitation(table: events.TableOpened) -> list[str]:
    lines = [
        _("The table is open. Its code is: {code}").format(code=table.code),
        _("Guests type: {line}").format(line=table.join_line),
        _("If that finds no table: {line}").format(line=table.address_line),
    ]
    alone = _("For now only this computer can join. For others, connect to a network, without --bind.")
    return lines if table.addresses else [*lines, alone]


def rules(board: Board | None = None) -> list[str]:
    """The rules in brief, a paragraph each, as they are with the house rules of `board`."""
    chosen = board.rules if board else ()
    house = {
        name: _("House rule {name}: {meaning}").format(name=rule(name), meaning=_(HOUSE_RULES[name]))
        for name in chosen
    }
    whole = _("Our ruling: a cone takes all pips or none.")
    spare = _("You may give the spare pips to one other cone.")
    return [
        _("Race your three cones from home to FINISH. Whoever parks all three first wins."),
        _(
            "Roll, and move one cone by that many points. "
            "Our ruling: any roll brings a cone in, and you must move."
        ),
        _("A six earns another roll, and so does stopping on a booster."),
        _("Your cones may share a point, but never jump over each other.")
        + " "
        + house.get(STOP_SHORT, whole),
        _("None of your cones may reach FINISH while one of them is still at home."),
        _(
            "Rival cones on an obstacle in your way go back to the bay of its colour. Our ruling: your way "
            "includes the point where you stop, and any roll brings a cone out again, where its bay rejoins."
        ),
        _("FINISH needs no exact roll.") + " " + house.get(ONE_SPARE, spare),
        _("The race goes on for second and third place."),
        _(
            "Speed Made is a game by HR Deml (© 2023). "
            "The rulings and the built-in boards are ours, not the author's."
        ),
    ]


def _bay_colour(bay: str) -> str:
    return colour(bay.removeprefix("bay:"))


def _consequences(steps: Sequence[Step], players: Players) -> list[str]:
    lines = effects(steps[0], players)
    for step in steps[1:]:
        lines += [_("The spare pips take a cone {route}.").format(route=route(step)), *effects(step, players)]
    return lines


def _started(event: events.Started, players: Players) -> list[str]:
    order = listed(
        f"{each.name} ({', '.join([colour(each.colour), *([level(each.level)] if each.level else [])])})"
        for each in players
    )
    line = _("The game begins on the board {board}. The lot gave this order: {order}.")
    begins = line.format(board=event.position.board.name, order=order)
    return [begins, *variant(Variant.at_start(event.position, players))]


def _moved(event: events.Moved, players: Players) -> list[str]:
    name = players[event.seat].name
    outcome = event.before.describe(event.die, event.move)
    line = _("{name} rolls a {die} and moves {route}.")
    lines = [line.format(name=name, die=event.die, route=route(outcome.steps[0]))]
    lines += _consequences(outcome.steps, players)
    if outcome.finished:
        lines.append(finishes(name, event.after.places.index(event.seat) + 1))
    elif outcome.again:
        lines.append(_("{name} rolls again.").format(name=name))
    return lines


def _removed(event: events.Removed, players: Players) -> list[str]:
    lines = [_("{name} resigned.").format(name=players[seat].name) for seat in event.resigned]
    return lines + [
        _("{name} was voted out by {voters}.").format(
            name=players[seat].name, voters=names(event.by, players)
        )
        for seat in event.seats
        if seat not in event.resigned
    ]


def _waiting(event: events.Waiting) -> list[str]:
    if not event.absent:
        return [_("Everyone is here again.")]
    lines = [awaited(event.absent)]
    if not event.can_vote:
        lines.append(_("Too few are here to go on without them."))
    elif event.wishing:
        wish = ngettext(
            "{names} wants to go on without them.", "{names} want to go on without them.", len(event.wishing)
        )
        lines.append(wish.format(names=listed(event.wishing)))
    if event.undecided:
        missing = ngettext(
            "The vote of {names} is missing.", "The votes of {names} are missing.", len(event.undecided)
        )
        lines.append(missing.format(names=listed(event.undecided)))
    return lines
