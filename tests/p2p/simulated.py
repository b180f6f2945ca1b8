"""Games between bots as the events of a log, with no signatures."""

from random import Random

from speedmade_p2p.bots import make_bot
from speedmade_p2p.events import Moved, Player, Started
from speedmade_p2p.league.games import play_out
from speedmade_p2p.rules import COLOURS, Position


def told(start, turns, names, game="simulated"):
    """The events of these (die, move) pairs. A player's name is its key too."""
    players = tuple(Player(name, colour, name, name) for name, colour in zip(names, COLOURS, strict=False))
    events, before = [Started(game, players, start)], start
    for entry, (die, move, *_) in enumerate(turns, 2):
        events.append(Moved(entry, before.seat, die, move, before, before.play(die, move), reveals=()))
        before = events[-1].after
    return events


def simulated(levels, board, seed):
    """One game in which each bot is named after its level. The seats rotate with the seed."""
    shift = seed % len(levels)
    levels = [*levels[shift:], *levels[:shift]]
    start = Position.start(board, len(levels))
    bots = [make_bot(level, f"{seed} {seat}") for seat, level in enumerate(levels)]
    return told(start, play_out(start, bots, Random(seed)), levels, game=str(seed))
