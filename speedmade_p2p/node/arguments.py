"""What the ways to a table ask of their arguments."""

from collections.abc import Iterable

from speedmade_p2p.bots import make_bot
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name, free_name, look
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS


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


def bot_levels(bots: int | None, levels: str | Iterable[str], people: int, seats: int) -> list[str | None]:
    """A level for each bot, or None for the usual one. Without `bots` there is one for each level."""
    levels = listed(levels)
    for level in levels:
        make_bot(level)
    bots = len(levels) if bots is None else bots
    check_seats(max(people, MIN_SEATS))
    if people > seats:
        raise SpeedmadeError(
            "{people} people do not fit on {seats} seats. Change --seats.", people=people, seats=seats
        )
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
    return [*levels, *[None] * (bots - len(levels))]


def check_known(head_starts: Iterable[str], wishes: Iterable[str]) -> None:
    """Each head start must be for one of the players who ask for these names."""
    seated: list[str] = []
    for wish in wishes:
        seated.append(free_name(wish, seated))
    for name in head_starts:
        if look(name) not in map(look, seated):
            raise SpeedmadeError(
                "Nobody is called {name}. Give the head start to one of: {names}.",
                name=name,
                names=", ".join(seated),
            )
