"""The lines that an engine reads and writes, and the engine's side of them for a bot in Python."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from speedmade_p2p.bots import Bot
from speedmade_p2p.rules import Board, Position


def request_line(position: Position, die: int) -> str:
    """What an engine is sent for this roll."""
    return json.dumps(
        {
            "board": position.board.to_json(),
            "cones": position.cones,
            "seat": position.seat,
            "die": die,
            "moves": position.moves(die),
            "rules": position.board.rules,
        }
    )


def read_request(request: Mapping[str, Any]) -> tuple[Position, int]:
    """The position and the die of a request, with its house rules."""
    board = Board.from_json(request["board"]).with_rules(request["rules"])
    return Position(board, request["cones"], request["seat"]), request["die"]


def serve(bot: Bot) -> None:
    """Be an engine: answer the requests on standard input with this bot's moves, until the input ends."""
    for request in map(json.loads, sys.stdin):
        # The first request has one move, and may show a board or a number of seats that the bot never learnt.
        move, *others = request["moves"]
        print(json.dumps({"move": bot.choose(*read_request(request)) if others else move}), flush=True)
