"""The game's fixed numbers, and how places and moves are written."""

from collections.abc import Mapping
from typing import Final, NewType

from speedmade_p2p.text import N_

SeatNumber = NewType("SeatNumber", int)
"""A place in the turn order, as positions, events and reports count. The signed Table has `RowNumber`s."""

Place = int | str
"""Where a cone is: "home", a point's number, "bay:COLOUR" or "parked"."""

Move = tuple[Place, ...]
"""The places that cones leave, in order. Each after the first takes the spare pips of the one before."""

Cones = tuple[Place, ...]
"""One seat's cones: those on the track from the front, then in bays, at home and parked."""

HOME: Final = "home"
PARKED: Final = "parked"

COLOURS: Final = ("red", "blue", "green", "yellow", "purple", "white")
MIN_SEATS: Final = 2
MAX_SEATS: Final = len(COLOURS)
CONES: Final = 3
PODIUM: Final = 3
DICE: Final = (1, 2, 3, 4, 5, 6)
SIX: Final = 6

STOP_SHORT: Final = "stop-short"
ONE_SPARE: Final = "one-spare"
HOUSE_RULES: Final[Mapping[str, str]] = {
    ONE_SPARE: N_("Spare pips go to just one more cone, and never to one in a bay."),
    STOP_SHORT: N_("A cone that would pass one of its own colour stops on that point. Other pips are lost."),
}
"""Each house rule's name, and one English line about it that a view can translate."""
