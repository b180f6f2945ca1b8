"""Random four-player playouts on one core: our rules engine beside OpenSpiel's `maedn`.

Both loops do the same from Python: draw a die, list the legal moves, draw one and play it.
"""

import random
import statistics
import time
from dataclasses import dataclass

from speedmade_p2p.rules import DICE, Position, load_board

SEATS = 4


@dataclass(frozen=True)
class Rates:
    """Rolls per second of CPU time."""

    ours: float
    maedn: float
    first_round: float
    """Ours while the board's moves are still being learnt."""
    maedn_unrolled: float
    """From a loop that knows the game's order of nodes and never asks for it: the fastest that we found."""

    @property
    def ratio(self):
        return self.ours / self.maedn


def our_playout(board, choice):
    position, rolls = Position.start(board, SEATS), 0
    while not position.over:
        die = choice(DICE)
        position = position.play(die, choice(position.moves(die)))
        rolls += 1
    return rolls


def maedn_playout(game, choice):
    state, rolls = game.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            rolls += 1
        # The faces are equally likely, so this needs no `chance_outcomes`, which is slower.
        state.apply_action(choice(state.legal_actions()))
    return rolls


def unrolled_maedn_playout(game, choice):
    state, rolls = game.new_initial_state(), 0
    faces = state.legal_actions()
    while not state.is_terminal():
        state.apply_action(choice(faces))
        state.apply_action(choice(state.legal_actions()))
        rolls += 1
    return rolls


def rate(playout, game, choice, seconds):
    rolls, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        rolls += playout(game, choice)
    return rolls / spent


def measure(rounds=9, round_seconds=0.25):
    """The median of several rounds. The engines take turns, so that other load hits all alike."""
    import pyspiel

    board, maedn = load_board("garden"), pyspiel.load_game("maedn", {"players": SEATS})
    loops = [(our_playout, board), (maedn_playout, maedn), (unrolled_maedn_playout, maedn)]
    choice = random.Random(1).choice
    rates = [[rate(playout, game, choice, round_seconds) for playout, game in loops] for _ in range(rounds)]
    ours, theirs, unrolled = map(statistics.median, zip(*rates, strict=True))
    return Rates(ours, theirs, first_round=rates[0][0], maedn_unrolled=unrolled)


if __name__ == "__main__":
    rates = measure()
    print(f"speedmade {rates.ours:9,.0f} rolls/s ({rates.first_round:,.0f} in the first round)")
    print(f"maedn     {rates.maedn:9,.0f} rolls/s, ratio {rates.ratio:.2f}")
    print(f"unrolled  {rates.maedn_unrolled:9,.0f} rolls/s, ratio {rates.ours / rates.maedn_unrolled:.2f}")
