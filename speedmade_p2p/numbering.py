"""The two ways in which a game's players are numbered. They differ once the turn order is drawn."""

from typing import NewType

RowNumber = NewType("RowNumber", int)
"""A row of the signed Table, as the protocol, the mesh and the stored files count."""
SeatNumber = NewType("SeatNumber", int)
"""A place in the turn order, as positions, events and reports count."""
