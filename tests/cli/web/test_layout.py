import itertools
import math

from hypothesis import example, given, settings

from speedmade_cli.web.board import layout
from speedmade_p2p.rules import Bay, Board
from tests.p2p.rules.boards import LARGEST, legal_boards


@settings(max_examples=15)
@given(legal_boards())
@example(LARGEST)
@example(Board("shortest", 20))
@example(Board("crowded", 25, (), tuple(Bay(f"b{n}", n, (n,)) for n in range(1, 25))))
def test_any_board_is_laid_out_without_overlaps(board):
    for laid in layout.layouts(board):
        assert (len(laid.points), len(laid.bays)) == (board.finish + 1, len(board.bays))
        assert all(30 < x < laid.width - 30 and 0 < y < laid.height for x, y, _ in laid.points + laid.bays)
        steps = itertools.pairwise(laid.points)
        assert all(math.dist(a[:2], b[:2]) > 2 * layout.TILE_RADIUS for a, b in steps)
        for index, bay in enumerate(laid.bays):
            for other in laid.points + laid.bays[:index]:
                beside = abs(bay.x - other.x) > layout.BAY_WIDTH / 2 + layout.TILE_RADIUS
                assert beside or abs(bay.y - other.y) > layout.BAY_HEIGHT
