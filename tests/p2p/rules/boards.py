"""Boards for tests: any legal one, and the largest."""

from hypothesis import strategies as st

from speedmade_p2p.rules import HOUSE_RULES, Bay, Board

LARGEST = Board(
    "largest",
    200,
    tuple(sorted([*range(8, 193, 8), *range(1, 193, 8), 195, 197])),
    tuple(Bay(f"b{n}", max(1, 8 * n - 5), tuple(range(8 * n + 2, 8 * n + 8))) for n in range(24)),
)


@st.composite
def legal_boards(draw, longest=200):
    finish = draw(st.integers(20, 30) | st.integers(20, longest))
    points = st.integers(1, finish - 1)
    boosters = draw(st.sets(points, max_size=finish // 4))
    taken, bays = set(boosters), []
    for number, rejoin in enumerate(draw(st.lists(points, max_size=24))):
        obstacles = (
            draw(st.sets(st.integers(max(1, rejoin - 1), min(rejoin + 12, finish - 1)), min_size=1)) - taken
        )
        if obstacles:
            taken |= obstacles
            bays.append(Bay(f"bay-{number}", rejoin, tuple(obstacles)))
    return Board("drawn", finish, tuple(boosters), tuple(bays))


def boards_with_rules(longest=200):
    return st.builds(Board.with_rules, legal_boards(longest), st.sets(st.sampled_from(list(HOUSE_RULES))))
