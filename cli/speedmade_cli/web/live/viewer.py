"""One device's place at the table, from which everything that it is shown follows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from speedmade_cli.model.phones import Device
from speedmade_cli.model.questions import Question, questions
from speedmade_cli.model.table import TableState
from speedmade_p2p.rules import COLOURS


@dataclass(frozen=True)
class Viewer:
    state: TableState
    device: Device
    lost: str | None
    """The person whose seat has gone from this device to another."""
    wishes: Mapping[str, str]
    """The colours that people asked for, which count until they have a seat."""
    watching: bool
    """The laptop is only a spectator."""

    @cached_property
    def asked(self) -> dict[str, Question]:
        return questions(self.state, self.device.people)

    @cached_property
    def mine(self) -> list[str]:
        return [who for who in self.state.people if who in self.device.people]

    @property
    def may_sit(self) -> bool:
        state = self.state
        return not (self.watching or state.leaving or state.closed) and state.stage != "opening"

    def colour_of(self, who: str) -> str:
        return next((each.colour for each in self.state.seated if each.who == who), self.wishes.get(who, ""))

    @property
    def taken(self) -> set[str]:
        """The colours that a newcomer cannot have. At a full table she may have a bot's, with its place."""
        seated = self.state.seated
        taken = {*(each.colour for each in seated), *map(self.colour_of, self.state.booked)}
        if taken.issuperset(COLOURS):
            bots = {each.colour for each in seated if each.level}
            taken -= bots.difference(map(self.colour_of, self.state.booked))
        return taken
