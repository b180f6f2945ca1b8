"""The race as a chart of letters, which needs nothing but ASCII."""

import math
from collections.abc import Sequence

COLUMNS = 66
MOST_ROWS = 14
SHARED = "*"


def race_chart(race: Sequence[Sequence[float]], marks: Sequence[str]) -> list[str]:
    """Rolls run to the right and turns downwards, so whoever is ahead is on top."""
    rolls = max(map(len, race)) - 1
    columns = min(COLUMNS, rolls + 1)
    top, bottom = round(min(map(min, race))), round(max(map(max, race)))
    row_turns = math.ceil((bottom - top + 1) / MOST_ROWS)
    grid = [[" "] * columns for _ in range(round((bottom - top) / row_turns) + 1)]
    for mark, course in zip(marks, race, strict=True):
        for column in range(columns):
            roll = round(column * rolls / max(columns - 1, 1))
            if roll < len(course):
                row = grid[round((round(course[roll]) - top) / row_turns)]
                row[column] = mark if row[column] == " " else SHARED
    lines = [f"{top + index * row_turns:4} |{''.join(row)}".rstrip() for index, row in enumerate(grid)]
    return [*lines, f"{'':4} +{'-' * columns}", f"{'':6}0 {rolls:{max(columns - 2, 1)}}"]
