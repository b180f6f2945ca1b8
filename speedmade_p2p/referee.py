"""Joins the rules engine to the protocol.

The protocol numbers seats as the Table lists them; a Position numbers them in turn order.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import cast

from speedmade_p2p.rules import COLOURS, Bay, Board, BoardError, IllegalMove, MalformedMove, Move, Position
from speedmade_protocol import codec
from speedmade_protocol.chain import Link
from speedmade_protocol.codec import Value
from speedmade_protocol.faults import Fault, NewerVersion, Reason
from speedmade_protocol.table import Row, Table

RULES_VERSION = 1


class Standing:
    """A Position as the protocol sees it."""

    __slots__ = ("order", "position", "racing", "roller")

    def __init__(self, position: Position, order: tuple[int, ...]) -> None:
        self.position = position
        self.order = order
        """The Table's row of each seat of the position."""
        self.roller = None if position.seat is None else order[position.seat]
        self.racing = tuple(sorted([order[seat] for seat in position.racing]))

    @property
    def places(self) -> tuple[int, ...]:
        return tuple(self.order[seat] for seat in self.position.places)

    def after(self, die: int, move: Value) -> "Standing | None":
        try:
            return Standing(self.position.play(die, cast(Move, move)), self.order)
        except (IllegalMove, MalformedMove):
            return None

    def without(self, seats: Collection[int]) -> "Standing":
        return Standing(self.position.remove(map(self.order.index, seats)), self.order)


def referee(table: Table, order: tuple[int, ...]) -> Standing:
    if table.rules > RULES_VERSION:
        raise NewerVersion(Reason.NEWER_RULES, table.rules, RULES_VERSION)
    if table.rules < RULES_VERSION or table.settings != ():
        raise Fault(Reason.BAD_BOARD, "these rules have no such version or settings")
    board = board_of(table.board)
    if any(row.colour not in COLOURS for row in table.rows):
        raise Fault(Reason.BAD_SEATS, "a seat's colour is none of the six")
    return Standing(Position.start(board, len(order)), order)


def standing_of(link: Link) -> Standing:
    """For a link that this referee has judged."""
    return cast(Standing, link.standing)


def make_table(board: Board, nonce: bytes, rows: Sequence[Row]) -> Table:
    return Table(RULES_VERSION, board_value(board), (), nonce, tuple(rows))


def board_value(board: Board) -> Value:
    bays = tuple((bay.colour, bay.rejoin, bay.obstacles) for bay in board.bays)
    return board.name, board.finish, board.boosters, bays


# A Board keeps the moves worked out on it, so the next game on the same board starts with them.
@lru_cache(maxsize=2)
def board_of(value: Value) -> Board:
    try:
        name, finish, boosters, bays = codec.array(value, 4)
        board = Board(
            codec.text(name), codec.number(finish), codec.each(boosters, codec.number), codec.each(bays, _bay)
        )
    except (Fault, BoardError) as error:
        raise Fault(Reason.BAD_BOARD, f"the board is not a legal one: {error}") from error
    if board_value(board) != value:
        raise Fault(Reason.BAD_BOARD, "the board is not written in its one normal form")
    return board


def _bay(value: object) -> Bay:
    colour, rejoin, obstacles = codec.array(value, 3)
    return Bay(codec.text(colour), codec.number(rejoin), codec.each(obstacles, codec.number))
