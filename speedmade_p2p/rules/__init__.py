"""The rules of Speed Made: boards, positions and moves. Live play, audit, replay and bots all use these."""

from speedmade_p2p.rules.board import Bay, Board
from speedmade_p2p.rules.board_file import BoardLike, builtin_boards, load_board, parse_board
from speedmade_p2p.rules.errors import BoardError, IllegalMove, MalformedMove
from speedmade_p2p.rules.outcome import Blocked, Eviction, Outcome, Step
from speedmade_p2p.rules.position import Position
from speedmade_p2p.rules.terms import (
    COLOURS,
    CONES,
    DICE,
    HOME,
    HOUSE_RULES,
    MAX_SEATS,
    MIN_SEATS,
    PARKED,
    Cones,
    Move,
    Place,
)

__all__ = [
    "COLOURS",
    "CONES",
    "DICE",
    "HOME",
    "HOUSE_RULES",
    "MAX_SEATS",
    "MIN_SEATS",
    "PARKED",
    "Bay",
    "Blocked",
    "Board",
    "BoardError",
    "BoardLike",
    "Cones",
    "Eviction",
    "IllegalMove",
    "MalformedMove",
    "Move",
    "Outcome",
    "Place",
    "Position",
    "Step",
    "builtin_boards",
    "load_board",
    "parse_board",
]
