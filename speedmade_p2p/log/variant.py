"""How a game differs from the standard one. Whatever tells a game's result tells this too."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from speedmade_p2p.events import Player
from speedmade_p2p.rules import Board, Place, Position
from speedmade_p2p.rules.board_file import is_builtin


class Variant(NamedTuple):
    own_board: str | None = None
    """The name of a board that is not built in. It may be that of a built-in one."""
    rules: Sequence[str] = ()
    head_starts: Sequence[tuple[str, int]] = ()
    """The name and the point of each player who has one."""

    @classmethod
    def of(cls, board: Board, starts: Iterable[tuple[str, Place]]) -> Self:
        """`starts` has each player's name, and where her cones begin."""
        ahead = tuple((name, at) for name, at in starts if isinstance(at, int) and at)
        return cls(None if is_builtin(board) else board.name, board.rules, ahead)

    @classmethod
    def at_start(cls, start: Position, players: Sequence[Player]) -> Self:
        seats = zip(players, start.cones, strict=True)
        return cls.of(start.board, ((each.name, cones[0]) for each, cones in seats if len(set(cones)) == 1))

    def to_json(self) -> dict[str, object]:
        return {
            "own_board": self.own_board is not None,
            "rules": list(self.rules),
            "head_starts": dict(self.head_starts),
        }
