"""Play a real game on the full screen, and save a moment of it: `python -m tests.picture [FILE]`."""

import asyncio
import os
import sys
import tempfile
from collections import defaultdict
from html import escape
from pathlib import Path

from speedmade_p2p import node
from tests.cli.screen.stage import at_table

SIZE = (120, 40)
PLAYERS = ("Ann", "Grandpa", "Mia")
GAMES = 20
CELL_WIDTH, CELL_HEIGHT = 10, 20
# Where a block character is filled: from its top, and how high. A font would leave seams between them.
BLOCKS = {"█": (0, CELL_HEIGHT), "▀": (0, CELL_HEIGHT // 2), "▄": (CELL_HEIGHT // 2, CELL_HEIGHT // 2)}


def to_svg(lines):
    """Lines of Rich segments as a picture that loads nothing."""
    grounds, blocks, texts = defaultdict(str), defaultdict(str), []
    for row, line in enumerate(lines):
        x, y = 0, row * CELL_HEIGHT
        for segment in line:
            style, width = segment.style, segment.cell_length * CELL_WIDTH
            # Blank padding has a ground alone.
            ink, ground = (each.get_truecolor().hex for each in (style.color or style.bgcolor, style.bgcolor))
            if style.reverse:
                ink, ground = ground, ink
            grounds[ground] += f"M{x} {y}h{width}v{CELL_HEIGHT}h-{width}z"
            for left, glyph in zip(range(x, x + width, CELL_WIDTH), segment.text, strict=True):
                if glyph in BLOCKS:
                    top, height = BLOCKS[glyph]
                    blocks[ink] += f"M{left} {y + top}h{CELL_WIDTH}v{height}h-{CELL_WIDTH}z"
                elif glyph != " ":
                    texts.append(_text(left, y, glyph, ink, style.bold))
            x += width
    paths = [f'<path fill="{colour}" d="{d}"/>' for colour, d in (*grounds.items(), *blocks.items())]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {x} {y + CELL_HEIGHT}" font-size="16"',
            " font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\">",
            "<title>A game of Speed Made in a terminal</title>",
            '<g shape-rendering="crispEdges">',
            *paths,
            "</g>",
            *texts,
            "</svg>\n",
        ]
    )


def _text(x, y, glyph, ink, bold):
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x}" y="{y + 15}" fill="{ink}"{weight}>{escape(glyph)}</text>'


def telling_option(scene):
    """In a spread-out race, the option that bumps a rival, if there is a real choice."""
    choice = scene.choice
    if choice is None or scene.game.rolls < 40 or len(choice.options) < 2 or choice.question.die < 3:
        return None
    bumps = (n for n, move in enumerate(choice.options) if choice.outcome(move).steps[-1].evictions)
    return next(bumps, None)


async def photograph(folder):
    """Play one game by keys until it shows a telling moment. None if it ends without one."""
    async with at_table(
        node.play(node.Options(data_dir=folder), players=PLAYERS, bots=1), size=SIZE
    ) as stage:
        await stage.until(lambda: stage.table.scene)
        while scene := await stage.next_question():
            if (option := telling_option(scene)) is not None:
                await stage.press(*["down"] * option)
                await stage.settle()
                return to_svg(stage.strips)
            await stage.press(*["up"] * (scene.game.rolls % 2), "enter" if scene.choice else "space")
    return None


def main(file=Path(__file__).parent.parent / "docs" / "game.svg"):
    os.environ.update(LANGUAGE="en", COLORTERM="truecolor", SPEEDMADE_BIND="127.0.0.1")
    os.environ.pop("NO_COLOR", None)
    for _game in range(GAMES):
        with tempfile.TemporaryDirectory() as folder:
            if svg := asyncio.run(photograph(Path(folder))):
                Path(file).write_text(svg, encoding="utf-8")
                print(f"Wrote {file}")
                return
    sys.exit(f"None of {GAMES} games had a telling moment.")


if __name__ == "__main__":
    main(*sys.argv[1:])
