"""What the ways to a table ask of their arguments."""

from collections.abc import Iterable
from typing import NamedTuple

from speedmade_p2p.bots import make_bot
from speedmade_p2p.engine.engine import split_command
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name, fold_name, free_name
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS


class Rival(NamedTuple):
    """A bot that a table seats. What it leaves open is as usual."""

    level: str | None = None
    engine: str | None = None
    name: str = ""


def listed(items: str | Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


def names(players: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(check_name, listed(players)))


def guests(players: str | Iterable[str]) -> tuple[str, ...]:
    """The names of one computer's people, who must leave a seat for the host."""
    if len(found := names(players)) >= MAX_SEATS:
        raise SpeedmadeError(
            "A table has room for {room} guests, not {count}.", room=MAX_SEATS - 1, count=len(found)
        )
    return found


def check_seats(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise SpeedmadeError(
            "A game has {least} to {most} players, not {seats}. Bots count as players.",
            least=MIN_SEATS,
            most=MAX_SEATS,
            seats=seats,
        )


def rivals(
    bots: int | None, levels: str | Iterable[str], against: str | Iterable[str], people: int, seats: int
) -> list[Rival]:
    """Those of `against`, and then the `bots`. Without `bots` there is one for each level."""
    levels, named = listed(levels), _against(listed(against))
    for level in levels:
        make_bot(level)
    bots = len(levels) if bots is None else bots
    check_seats(max(people, MIN_SEATS))
    if people > seats:
        raise SpeedmadeError(
            "{people} people do not fit on {seats} seats. Change --seats.", people=people, seats=seats
        )
    if len(named) > seats - people:
        raise SpeedmadeError(
            "This table has room for {room} to play against, not {count}.",
            room=seats - people,
            count=len(named),
        )
    people += len(named)
    if not 0 <= bots <= seats - people:
        raise SpeedmadeError(
            "This table has room for 0 to {room} bots, not {bots}. Change --bots.",
            room=seats - people,
            bots=bots,
        )
    if len(levels) > bots:
        raise SpeedmadeError(
            "There are more levels ({levels}) than bots ({bots}). Change --bots.",
            levels=len(levels),
            bots=bots,
        )
    return [*named, *map(Rival, levels), *[Rival()] * (bots - len(levels))]


def _against(given: tuple[str, ...]) -> list[Rival]:
    if not given:
        return []
    # They are written as a league's entrants are. Loading the league would slow every other start.
    from speedmade_p2p.league.entrants import competitors

    found: list[Rival] = []
    for each in competitors(given):
        if each.command is None:
            found.append(Rival(each.bot_text, name=each.name if each.named else ""))
        else:
            split_command(each.command)
            name = each.name if each.named else free_name("Engine", (rival.name for rival in found))
            found.append(Rival(engine=each.command, name=name))
    return found


def check_known(head_starts: Iterable[str], wishes: Iterable[str]) -> None:
    """Each head start must be for one of the players who ask for these names."""
    seated: list[str] = []
    for wish in wishes:
        seated.append(free_name(wish, seated))
    for name in head_starts:
        if fold_name(name) not in map(fold_name, seated):
            raise SpeedmadeError(
                "Nobody is called {name}. Give the head start to one of: {names}.",
                name=name,
                names=", ".join(seated),
            )
