"""What the ways to a table ask of their arguments."""

from collections.abc import Iterable

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import check_name
from speedmade_p2p.rules import MAX_SEATS, MIN_SEATS


def listed(items: str | Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


def names(players: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(check_name, listed(players)))


def check_seats(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise SpeedmadeError(
            "A game has {least} to {most} players, not {seats}. Bots count as players.",
            least=MIN_SEATS,
            most=MAX_SEATS,
            seats=seats,
        )


def check_room(people: int, bots: int, seats: int) -> None:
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
