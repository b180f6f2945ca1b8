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

RULES_VERSION = 2
"""The newest. A standard game is rules 1, so that every release can play and audit it."""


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
    board, head_starts = read_settings(table.board, table.settings, len(table.rows))
    if table.rules != rules_version(board, head_starts):
        raise Fault(Reason.BAD_BOARD, "the version of the rules is not the one that this game needs")
    if any(row.colour not in COLOURS for row in table.rows):
        raise Fault(Reason.BAD_SEATS, "a seat's colour is none of the six")
    return Standing(Position.start(board, len(order), [head_starts[row] for row in order]), order)


def standing_of(link: Link) -> Standing:
    """The state of the race after a link that this referee has judged."""
    return cast(Standing, link.standing)


def make_table(board: Board, nonce: bytes, rows: Sequence[Row], head_starts: Sequence[int] = ()) -> Table:
    """`head_starts` has a point for each row, with 0 for none, or is empty."""
    version, settings = rules_version(board, head_starts), settings_value(board, head_starts)
    return Table(version, board_value(board), settings, nonce, tuple(rows))


def rules_version(board: Board, head_starts: Sequence[int] = ()) -> int:
    """1 for a standard game. 2 with a house rule, a head start or a bay that rejoins after an obstacle."""
    rejoins_after = any(bay.rejoin > bay.obstacles[0] for bay in board.bays)
    return 2 if board.rules or any(head_starts) or rejoins_after else 1


def settings_value(board: Board, head_starts: Sequence[int] = ()) -> Value:
    """The house rules and each row's head start, in their one normal form."""
    points = tuple(head_starts) if any(head_starts) else ()
    return (board.rules, points) if board.rules or points else ()


def read_settings(board: Value, settings: Value, rows: int) -> tuple[Board, tuple[int, ...]]:
    """The board with its house rules, and a head start for each of `rows` rows. Anything else is a Fault."""
    try:
        names, points = ((), ()) if settings == () else codec.array(settings, 2)
        rules, head_starts = codec.each(names, codec.text), codec.each(points, codec.number) or (0,) * rows
    except Fault as error:
        raise Fault(Reason.BAD_BOARD, f"the settings are not legal ones: {error}") from error
    ruled = board_of(board, rules)
    if len(head_starts) != rows or not set(head_starts) <= {0, *ruled.head_start_points}:
        raise Fault(Reason.BAD_BOARD, "the head starts are not one legal point for each seat")
    if settings_value(ruled, head_starts) != settings:
        raise Fault(Reason.BAD_BOARD, "the settings are not written in their one normal form")
    return ruled, head_starts


def board_value(board: Board) -> Value:
    bays = tuple((bay.colour, bay.rejoin, bay.obstacles) for bay in board.bays)
    return board.name, board.finish, board.boosters, bays


# A Board keeps the moves worked out on it, so the next game on the same board starts with them.
@lru_cache(maxsize=2)
def board_of(value: Value, rules: tuple[str, ...] = ()) -> Board:
    try:
        name, finish, boosters, bays = codec.array(value, 4)
        board = Board(
            codec.text(name),
            codec.number(finish),
            codec.each(boosters, codec.number),
            codec.each(bays, _bay),
            rules,
        )
    except (Fault, BoardError) as error:
        raise Fault(Reason.BAD_BOARD, f"the board is not a legal one: {error}") from error
    if board_value(board) != value:
        raise Fault(Reason.BAD_BOARD, "the board is not written in its one normal form")
    return board


def _bay(value: object) -> Bay:
    colour, rejoin, obstacles = codec.array(value, 3)
    return Bay(codec.text(colour), codec.number(rejoin), codec.each(obstacles, codec.number))
