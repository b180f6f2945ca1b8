"""The rules, after a key to the signs on the board."""

from xml.etree.ElementTree import Element

from speedmade_cli.paints import bay_colour
from speedmade_cli.web.board.art import drawing, sign, use
from speedmade_cli.web.markup import tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import Board


def rules(board: Board | None) -> list[Element]:
    toadstool = drawing("-27 -27 54 54", use("toadstool", fill=bay_colour("orange", 0)), class_="sign")
    signs = [
        (sign("booster"), _("A booster")),
        (toadstool, _("An obstacle, with the letter of its bay")),
        (sign("bump"), _("A rival is pushed back to a bay")),
        (sign("star"), _("A parked cone")),
    ]
    key = tag("ul", *(tag("li", picture, meaning) for picture, meaning in signs), class_="key")
    return [key, *(tag("p", rule) for rule in words.rules(board))]
