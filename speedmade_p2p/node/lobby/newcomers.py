"""Which name and colour a newcomer to the lobby gets."""

from collections.abc import Iterable

from speedmade_p2p.names import fold_name, free_name, stems_from
from speedmade_p2p.net.door.messages import Sit, WireMember
from speedmade_p2p.rules import COLOURS
from speedmade_protocol.table import Row


class Seating:
    """Hands out names and colours. Those of the `last_game` keep theirs, in whatever order they come."""

    def __init__(self, last_game: Iterable[Row] = ()) -> None:
        self.last_rows = {row.key: row for row in last_game}
        self._wishes: dict[str, int] = {}
        """The id of the member who holds each colour by wish."""

    def add(self, members: list[WireMember], sit: Sit, number: int) -> list[WireMember]:
        """Return the members with the newcomer last. One of the others may have got another colour."""
        last, taken = self.last_rows.get(sit.key), [member.name for member in members]
        name = free_name(sit.name, taken)
        if (
            last
            and stems_from(last.name, sit.name)
            and fold_name(last.name) not in map(fold_name, [name, *taken])
        ):
            name = last.name
        holders = {member.colour: member for member in members}
        promised = {row.colour for row in self.last_rows.values()}
        spare = min((each for each in COLOURS if each not in holders), key=promised.__contains__)
        own = last.colour if last else None
        colour = sit.colour or own or spare
        if holder := holders.get(colour):
            # Having played a colour beats wishing for it, and that beats having been handed it.
            played = holder.key in self.last_rows and self.last_rows[holder.key].colour == colour
            if played or (colour != own and self._wishes.get(colour) == holder.id):
                colour = spare
            else:
                members = [it._replace(colour=spare) if it is holder else it for it in members]
        if colour == sit.colour:
            self._wishes[colour] = number
        return [*members, WireMember(number, name, colour, sit.bot, sit.key)]
