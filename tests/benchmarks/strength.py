"""How strong the bots are, and whether `analyse` tells the truth: `python -m tests.benchmarks.strength`.

All is seeded. Intervals are 95% ones. The exit code is 1 if a target is missed.
"""

import argparse
import math
import time
from functools import cache, partial
from itertools import chain, pairwise
from random import Random
from statistics import NormalDist, fmean, stdev

from speedmade_p2p.analysis import records, review_game
from speedmade_p2p.analysis.odds import longest_streak, run_chance, unevenness_chance
from speedmade_p2p.analysis.record import LOW, NO_SIX
from speedmade_p2p.bots import LEVELS, make_bot
from speedmade_p2p.league import play_league, win_interval
from speedmade_p2p.league.games import play_out
from speedmade_p2p.rules import CONES, DICE, HOME, HOUSE_RULES, Bay, Board, Position, load_board
from speedmade_p2p.workers import cores, map_all
from tests.benchmarks.baseline import Baseline, turns_left_on
from tests.p2p.rules.boards import LARGEST
from tests.p2p.simulated import simulated

GARDEN = load_board("garden")
LAY_BYS = Board(
    "lay-bys",
    48,
    GARDEN.boosters,
    [Bay(bay.colour, bay.obstacles[0] + 1, bay.obstacles) for bay in GARDEN.bays],
)
VARIANCE_PER_TURN = 0.55
AGREEMENT_ERRORS = 3
"""Two figures agree within this many standard errors. With two, some check would fail by chance."""


def match(games, jobs, first, rival, *, seats=2, board=GARDEN, least=None):
    """The first bot's wins must reach `least`, or without it be clearly more than its share."""
    scores = play_league([first] + [rival] * (seats - 1), games, board=board, seed=1, jobs=jobs).bots
    score, name = scores[0], " ".join([board.name, *board.rules])
    yield (
        score.rate >= least if least else score.low > 1 / seats,
        f"{score.bot} against {seats - 1} x {scores[1].bot} on {name}, {games} games: "
        f"{score.rate:.1%} ({score.low:.1%} to {score.high:.1%}), target {least or 1 / seats:.1%}",
    )


def baseline(games, jobs):
    yield from match(games, jobs, Baseline, "random")
    yield from match(games // 2, jobs, Baseline, "random", seats=4)


def expert(games, jobs):
    yield from match(games, jobs, "expert", "random", least=0.89)
    yield from match(games, jobs, "expert", Baseline, least=0.52)


def rough_chance(position, seat):
    """The chance that `seat` wins a race of two, from the one-player turns and a normal distribution."""
    if position.over:
        return float(position.places[0] == seat)
    ours, theirs = (turns_left_on(GARDEN)(position.cones[each]) for each in (seat, 1 - seat))
    lead = theirs - ours + (0.5 if position.seat == seat else -0.5)
    return NormalDist(0, math.sqrt(VARIANCE_PER_TURN * (ours + theirs))).cdf(lead)


def win_less_luck(number):
    """1 if the expert beats the baseline, less its luck. That has a mean of zero however rough it is."""
    seat, position, luck = number % 2, Position.start(GARDEN, 2), 0
    bots = [Baseline(), make_bot("expert")] if seat else [make_bot("expert"), Baseline()]
    for die, _, after in play_out(position, bots, Random(f"cv{number}")):
        rolls = ([position.play(face, move) for move in position.moves(face)] for face in DICE)
        chances = [max(rough_chance(each, position.seat) for each in roll) for roll in rolls]
        luck += (chances[DICE.index(die)] - fmean(chances)) * (1 if position.seat == seat else -1)
        position = after
    return (position.places[0] == seat) - luck


def without_luck(games, jobs):
    wins = [100 * win for win in gathered(win_less_luck, games // 2, jobs)]
    yield fmean(wins) >= 52, f"expert against Baseline, {len(wins)} games, luck taken out: {spread(wins)} %"


def levels(games, jobs):
    for weaker, stronger in pairwise(LEVELS):
        yield from match(games // 4, jobs, stronger, weaker)


def elsewhere(games, jobs):
    yield from match(games // 2, jobs, "expert", Baseline, seats=4)
    yield from match(games // 10, jobs, "expert", "normal", seats=6)
    yield from match(games // 10, jobs, "expert", "normal", board=load_board("sprint"))
    yield from match(games // 25, jobs, "expert", Baseline, board=LARGEST)


def house_rules(games, jobs):
    for board in *map(GARDEN.with_rules, [*HOUSE_RULES, HOUSE_RULES]), LAY_BYS:
        yield from match(games // 25, jobs, "expert", "normal", board=board)
    low, line = wins_from(10, ("expert", "normal"), games // 25, jobs, rival_point=10)
    yield low > 0.5, line


def head_starts(games, jobs):
    """What a head start is worth to a child who plays as `easy` does."""
    for levels in ("easy", "easy"), ("easy", "normal"), ("easy", "expert"), ("easy", *["normal"] * 3):
        for point in 0, 3, 5, 8, 11, 15, 20:
            yield None, wins_from(point, levels, games // 20, jobs)[1]


def wins_from(point, levels, games, jobs, rival_point=0):
    """The low end of the first bot's share of wins when it begins on `point`, and a line about them."""
    wins = sum(gathered(partial(first_wins, levels, point, rival_point), games, jobs))
    low, high = win_interval(wins, games)
    return low, (
        f"{levels[0]} from {point} against {', '.join(levels[1:])} from {rival_point}, {games} games: "
        f"{wins / games:.1%} ({low:.1%} to {high:.1%})"
    )


def first_wins(levels, point, rival_point, number):
    seats, seat = len(levels), number % len(levels)
    points = [point if each == seat else rival_point for each in range(seats)]
    bots = [make_bot(levels[each - seat], f"{number} {each}") for each in range(seats)]
    *_, (*_, last) = play_out(Position.start(GARDEN, seats, points), bots, Random(number))
    return last.places[0] == seat


def speed(games, jobs):
    for board in GARDEN, LARGEST:
        began = time.process_time()
        turns = turns_left_on(board)((HOME,) * CONES)
        yield None, f"solving {board.name}: {time.process_time() - began:.2f} s, {turns:.4f} turns alone"
    for seats in 2, 6:
        start, bots = Position.start(GARDEN, seats), [make_bot("expert")] * seats
        bots[0].choose(start, 1)
        means = []
        for seed in range(max(2, games // (25 * seats))):
            began = time.process_time()
            moves = len(play_out(start, bots, Random(seed)))
            means.append(1000 * (time.process_time() - began) / moves)
        yield fmean(means) <= 1 if seats == 2 else None, f"expert, {seats} seats: {spread(means)} ms a move"


def analysed_game(seed):
    """For `expert` and then `random`: luck, its quoted chance, skill, and whether it won."""
    both = records([review_game(simulated(["expert", "random"], GARDEN, seed))])
    both.sort(key=lambda record: record.player.name)
    return [(record.luck_turns, record.luck_chance, record.skill_turns, record.wins) for record in both]


def luck_and_skill(games, jobs):
    analysed = gathered(analysed_game, games // 10, jobs)
    for name, results in zip(("expert", "random"), zip(*analysed, strict=True), strict=True):
        luck, _, skill, _ = zip(*results, strict=True)
        agrees = abs(fmean(luck)) <= AGREEMENT_ERRORS * error(luck)
        yield agrees, f"{name}, {len(luck)} games: luck {spread(luck)}, skill {spread(skill)} turns a game"
    gaps = [ours[2] - theirs[2] for ours, theirs in analysed]
    yield fmean(gaps) > AGREEMENT_ERRORS * error(gaps), f"expert is rated {spread(gaps)} turns above random"
    # The skill of the expert is zero by definition, so hold luck and skill to something outside the model.
    told = sum((ours[0] + ours[2] > theirs[0] + theirs[2]) == ours[3] for ours, theirs in analysed)
    yield told >= 0.9 * len(analysed), f"luck plus skill names the winner in {told / len(analysed):.1%}"
    players = list(chain.from_iterable(analysed))
    for word, sign in ("bad", -1), ("good", 1):
        for quoted in 0.25, 0.1, 0.02:
            seen = [luck * sign > 0 and chance <= quoted for luck, chance, *_ in players]
            yield agreement(f"luck this {word}", quoted, seen)


def dice_odds(games, jobs):
    """Real games end sooner on high dice, so this also tests that the odds may ignore why a game ended."""
    dice = []
    for seed in range(games):
        _, *moves = simulated(["random", "random"], GARDEN, seed)
        dice += [[moved.die for moved in moves if moved.seat == seat] for seat in range(2)]
    chance_of = cache(run_chance)
    for name, faces, lengths in ("no six", NO_SIX, (12, 20, 30)), ("ones and twos", LOW, (3, 5, 7)):
        longest = [longest_streak([own], faces).rolls for own in dice]
        for length in lengths:
            quoted = fmean(chance_of(length, len(own), len(faces) / len(DICE)) for own in dice)
            yield agreement(f"a run of {length} with {name}", quoted, [run >= length for run in longest])
    chances = [unevenness_chance([own.count(face) for face in DICE]) for own in dice]
    for quoted in 0.25, 0.1, 0.02:
        yield agreement(
            "counts this uneven", quoted, [each <= quoted for each in chances if each is not None]
        )


def gathered(task, count, jobs):
    return map_all(task, range(count), jobs)


def agreement(what, quoted, happened):
    seen, count = fmean(happened), len(happened)
    low, high = win_interval(sum(happened), count)
    agrees = abs(seen - quoted) <= AGREEMENT_ERRORS * math.sqrt(quoted * (1 - quoted) / count)
    return agrees, f"{what}: quoted {quoted:.1%}, seen {seen:.1%} ({low:.1%} to {high:.1%}) of {count}"


def error(values):
    return stdev(values) / math.sqrt(len(values))


def spread(values):
    return f"{fmean(values):.2f} +/- {1.96 * error(values):.2f}"


PARTS = {
    part.__name__: part
    for part in (
        baseline,
        expert,
        without_luck,
        speed,
        levels,
        luck_and_skill,
        dice_odds,
        elsewhere,
        house_rules,
        head_starts,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--games", type=int, default=10_000, help="in a main match; the rest keep their share"
    )
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    if arguments.games < 100:
        parser.error("--games must be at least 100")
    missed = False
    for name in arguments.only:
        for met, line in PARTS[name](arguments.games, arguments.jobs):
            print(f"{'' if met is None else 'ok' if met else 'MISSED':6} {line}", flush=True)
            missed |= met is False
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
