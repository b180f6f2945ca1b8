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
    """Rolls per second of CPU time. `first_round` is ours while the board's moves are still being learnt."""

    ours: float
    maedn: float
    first_round: float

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
    # Chance and move nodes alternate, so it need not ask which is next or list the outcomes: its fastest use.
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


def measure(rounds=7, round_seconds=0.5, board="garden"):
    """The median of several rounds. The two engines take turns, so that other load hits both alike."""
    import pyspiel

    board, maedn = load_board(board), pyspiel.load_game("maedn", {"players": SEATS})
    choice = random.Random(1).choice
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(rate(our_playout, board, choice, round_seconds))
        theirs.append(rate(maedn_playout, maedn, choice, round_seconds))
    return Rates(statistics.median(ours), statistics.median(theirs), ours[0])


if __name__ == "__main__":
    rates = measure()
    print(f"speedmade {rates.ours:,.0f} rolls/s ({rates.first_round:,.0f} in the first round)")
    print(f"maedn     {rates.maedn:,.0f} rolls/s")
    print(f"ratio     {rates.ratio:.2f}")
