"""The best move, and why."""

from dataclasses import dataclass
from random import Random

from speedmade_p2p.bots.simple import NormalBot
from speedmade_p2p.events import Notice
from speedmade_p2p.rules import Move, Position


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    reason: Notice


def hint(position: Position, die: int) -> Hint:
    return Hint(NormalBot(Random(0)).choose(position, die), Notice("It wins the most pips.", {}))
