"""Make the expert's weights again, by self-play: `python -m speedmade_p2p.bots.train`.

Each round plays a batch of games with the network as it is, works out what delay each seat then met, and
fits the network to that. All six dice are tried in every position, so hardly any luck is left in a target.
"""

import argparse
import io
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from random import Random

import numpy as np

from speedmade_p2p.bots.evaluation import Evaluator, by_seat
from speedmade_p2p.bots.network import WEIGHTS_FILE, Network
from speedmade_p2p.bots.solo import Floats
from speedmade_p2p.disk import save_as
from speedmade_p2p.rules import DICE, Bay, Board, Position, load_board

HIDDEN_UNITS = (96, 48)
SEAT_COUNTS = (2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6)
GARDEN_BATCHES, INVENTED_BATCHES = 4, 3
"""In each round, beside one on `sprint`."""
SEAT_PIPS_PER_BATCH = 3000
"""Seats times track length times games, so that each batch gives about as much to learn from."""
EXPLORATION = 0.08
"""The share of moves made at random, so that the network also meets what weaker players do."""
REMEMBERED_ROUNDS = 4
EPOCHS = 2
ROWS_PER_STEP = 256
HUBER_TURNS = 0.1

Examples = tuple[Floats, Floats, Floats]
"""The inputs, the stakes and the target delay, with one row for each seat that has something at stake."""


def invented_board(rng: Random) -> Board:
    """A legal board of any length and density, short ones most often."""
    finish = rng.choice([rng.randint(20, 60), rng.randint(20, 60), rng.randint(60, 120)])
    free = rng.sample(range(1, finish), finish - 1)
    boosters = [free.pop() for _ in range(rng.randint(0, finish // 4))]
    bays = []
    for number in range(rng.randint(1, min(24, finish // 5))):
        rejoin = max(1, free[-1] - rng.randint(0, 12))
        obstacles = [point for point in free[::-1] if 0 <= point - rejoin <= 12][: rng.randint(1, 3)]
        free = [point for point in free if point not in obstacles]
        bays.append(Bay(f"bay-{number}", rejoin, tuple(obstacles)))
    return Board("invented", finish, tuple(boosters), tuple(bays))


def look_ahead(evaluator: Evaluator, positions: Sequence[Position]) -> tuple[list[Position], Floats]:
    """Try all six dice. Return the position after each one's best move, and each seat's mean turns to go."""
    best, (turns, delays, order) = evaluator.best_moves(positions)
    roller = np.repeat([position.seat for position in positions], len(DICE))
    turn_spent = (np.arange(order.shape[1]) == roller[:, None]) & (order > 0)
    return best, (turns + delays + turn_spent).reshape(len(positions), len(DICE), -1).mean(axis=1)


def play_batch(
    evaluator: Evaluator, board: Board, seats: int, trace_decay: float, rng: Random
) -> Iterator[Examples]:
    """Play games side by side, and yield what every roll teaches."""
    games = dict.fromkeys(
        range(SEAT_PIPS_PER_BATCH // (seats * board.finish) + 1), Position.start(board, seats)
    )
    later_error = np.zeros((len(games), seats))
    rolls = []
    while games:
        positions = list(games.values())
        best, needed = look_ahead(evaluator, positions)
        turns, delays, _ = evaluator.outlook(positions)
        rolls.append((list(games), positions, delays, needed - turns - delays))
        for index, (game, position) in enumerate(list(games.items())):
            die = rng.choice(DICE)
            if rng.random() < EXPLORATION:
                games[game] = position.play(die, rng.choice(position.moves(die)))
            else:
                games[game] = best[index * len(DICE) + die - 1]
            if games[game].over:
                del games[game]
    for playing, positions, delays, error in reversed(rolls):
        later_error[playing] = error + trace_decay * later_error[playing]
        cones, order = evaluator.encode(positions)
        inputs, stakes = evaluator.features.describe(cones)
        inputs, stakes = by_seat(inputs, order), by_seat(stakes, order)
        matters = stakes.any(axis=-1)
        yield inputs[matters], stakes[matters], (delays + later_error[playing])[matters].astype(np.float32)


class Adam:
    """Fits a network in place, by gradient descent on the Huber loss."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._means = [np.zeros_like(layer) for layer in network.layers]
        self._squares = [np.zeros_like(layer) for layer in network.layers]
        self._steps = 0

    def step(self, inputs: Floats, stakes: Floats, targets: Floats, rate: float) -> float:
        *values, shares = self._network.activations(inputs)
        errors = (shares * stakes).sum(axis=1) - targets
        slope = np.clip(errors, -HUBER_TURNS, HUBER_TURNS)[:, None] * stakes / len(targets)
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        parts = zip(self._network.layers, values, self._means, self._squares, strict=True)
        for layer, value, mean, square in reversed(list(parts)):
            gradient = np.vstack([value.T @ slope, slope.sum(axis=0)])
            slope = slope @ layer[:-1].T * (value > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
        return float(np.abs(errors).mean())


def untrained(generator: np.random.Generator) -> Network:
    """A network that expects no delay, so that the first games are those of the one-player race."""
    evaluator = Evaluator(load_board("sprint"), Network([]))
    cones, _ = evaluator.encode([Position.start("sprint", 2)])
    inputs, stakes = evaluator.features.describe(cones)
    sizes = (inputs.shape[-1], *HIDDEN_UNITS, stakes.shape[-1])
    layers = [generator.normal(0, rows**-0.5, (rows + 1, units)) for rows, units in pairwise(sizes)]
    layers[-1] *= 0
    return Network([layer.astype(np.float32) for layer in layers])


def train(rounds: int, seed: int) -> Iterator[tuple[Network, float]]:
    """Yield the network and its mean error after each round."""
    rng, generator = Random(seed), np.random.default_rng(seed)
    network = untrained(generator)
    optimiser = Adam(network)
    garden, sprint = load_board("garden"), load_board("sprint")
    on_garden, on_sprint = Evaluator(garden, network), Evaluator(sprint, network)
    recent: deque[list[Examples]] = deque(maxlen=REMEMBERED_ROUNDS)
    for number in range(rounds):
        # A long trace first carries the whole race's delay back; a short one then sharpens the details.
        left = 1 - number / rounds
        trace_decay, rate = 0.5 + 0.5 * left**3, 1e-5 + 1e-3 * left**2
        tables = [(on_garden, garden)] * GARDEN_BATCHES + [(on_sprint, sprint)]
        boards = [invented_board(rng) for _ in range(INVENTED_BATCHES)]
        tables += [(Evaluator(board, network, horizon_pips=np.inf), board) for board in boards]
        batches = (play_batch(*table, rng.choice(SEAT_COUNTS), trace_decay, rng) for table in tables)
        recent.append(list(chain.from_iterable(batches)))
        inputs, stakes, targets = map(np.concatenate, zip(*chain.from_iterable(recent), strict=True))
        errors = [
            optimiser.step(inputs[rows], stakes[rows], targets[rows], rate)
            for _ in range(EPOCHS)
            for rows in np.array_split(generator.permutation(len(targets)), len(targets) // ROWS_PER_STEP)
        ]
        yield network, float(np.mean(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=110)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name(WEIGHTS_FILE))
    arguments = parser.parse_args()
    for number, (network, error) in enumerate(train(arguments.rounds, arguments.seed), 1):
        print(f"round {number}: mean error {error:.3f} turns, {time.process_time():.0f} s", flush=True)
        if number == arguments.rounds:
            np.savez(saved := io.BytesIO(), *network.layers)
            save_as(arguments.out, saved.getvalue())


if __name__ == "__main__":
    main()
