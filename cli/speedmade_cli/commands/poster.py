"""Print an empty board as the full screen draws it, in colour on a terminal and else in ASCII."""

from rich.console import Console

from speedmade_cli.output import say
from speedmade_cli.screen.appearance import Appearance, to_ascii
from speedmade_cli.screen.art.layout import lay_out
from speedmade_cli.screen.art.palette import Paints
from speedmade_cli.screen.art.track import draw_track
from speedmade_cli.wording.i18n import language
from speedmade_p2p.rules import Board

_MOST_COLUMNS = 100
# The room for each point and its share of the lanes. In ASCII, tiles of one line read best.
_CELLS_PER_POINT = 36
_ASCII_CELLS_PER_POINT = 14


def print_board(board: Board, *, plain: bool) -> None:
    console = Console()
    paints = Appearance().paints() if console.is_terminal and not plain else Paints(outlined=True, ascii=True)
    width = min(console.width, _MOST_COLUMNS)
    cells = (board.finish + 2) * (_ASCII_CELLS_PER_POINT if paints.ascii else _CELLS_PER_POINT)
    layout = lay_out(board, width, cells // width + 4)
    lines = draw_track(board, layout, paints, language()).text().split(allow_blank=True)
    drawn = [number for number, line in enumerate(lines) if line.plain.strip()]
    for line in lines[drawn[0] : drawn[-1] + 1]:
        if paints.ascii:
            say(to_ascii(line.plain).rstrip())
        else:
            console.print(line, no_wrap=True, overflow="crop")
