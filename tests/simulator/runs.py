"""What each seed does, and the report of one that fails."""

import random
from collections import Counter

from tests.simulator import calm, mishaps
from tests.simulator.gang import Gang
from tests.simulator.plots import PLOTS
from tests.simulator.scripts import SCRIPTS
from tests.simulator.spoiling import LENGTH, Spoiling
from tests.simulator.storm import Storm
from tests.simulator.world import World

TRACE_LINES = 60
SPOILERS = [*SCRIPTS, *["does_anything"] * 7]


class Failed(AssertionError):
    """Its cause is what the oracle or the protocol raised."""


def simulate(seed, trace=None):
    """Of 20 seeds, 11 are honest storms, 4 have twins, 2 a spoiler, 2 a plot and 1 a mishap."""
    chance = random.Random(f"table {seed}")
    real_keys = chance.random() < 0.03
    play = _mishap if seed % 20 == 5 else {6: _spoil, 9: _plot}.get(seed % 10, _storm)
    world = play(seed, chance, real_keys=real_keys, trace=trace)
    world.counts.update({f"{len(world.seats)} seats": 1, "real signatures": real_keys})
    _count_logs(world)
    return world


def plot_seed(name, *, alone, variant):
    """The seed that plays this plot."""
    return 9 + 10 * (list(PLOTS).index(name) + len(PLOTS) * (alone + 2 * variant))


def spoiler_seed(name, variant):
    """The seed in which a spoiler follows this script."""
    return 6 + 10 * (SPOILERS.index(name) + len(SPOILERS) * variant)


def mishap_seed(variant, *, restores):
    """Of five mishaps, four are restored folders."""
    return 5 + 20 * (variant + variant // 4 + 1 if restores else 5 * variant)


def _mishap(seed, chance, **options):
    if seed // 20 % 5:
        world = World(seed, chance.choice([2, 2, 3, 3, 3, 4, 5, 6]), length=LENGTH, **options)
        mishaps.restore_a_folder(world)
        world.counts["restored folders"] += 1
    else:
        seats = chance.choice([5, 6])
        world = World(seed, seats, dishonest=chance.sample(range(seats), 2), length=LENGTH, **options)
        mishaps.ignore_a_vote(world)
        world.counts["ignored votes"] += 1
    return world


def _spoil(seed, chance, **options):
    name, seats = SPOILERS[seed // 10 % len(SPOILERS)], chance.choice([3, 3, 3, 4, 4, 5, 6])
    world = World(seed, seats, dishonest=[chance.randrange(seats)], length=LENGTH, **options)
    world.note(None, f"seat {min(set(world.seats) - world.honest)} {name}")
    Spoiling(world, SCRIPTS[name]).run()
    world.counts["spoilers"] += 1
    return world


def _plot(seed, chance, **options):
    rest, index = divmod(seed // 10, len(PLOTS))
    name, (play, length, sizes) = list(PLOTS.items())[index]
    seats = chance.choice(sizes)
    dishonest = chance.sample(range(seats), 1 if rest % 2 else seats - 1)
    world = World(seed, seats, dishonest=dishonest, length=length, **options)
    world.note(None, f"the plot is {name}, by seats {sorted(dishonest)}")
    play(Gang(world))
    world.counts["plots"] += 1
    return world


def _storm(seed, chance, **options):
    seats = chance.choice([2, 3, 3, 3, 4, 4, 4, 5, 5, 6])
    real_rules = chance.random() < 0.03
    dishonest = chance.sample(range(seats), chance.choice([1, seats - 1])) if seed % 10 in (7, 8) else ()
    length = None if real_rules else chance.choice([3, 5, 8])
    world = World(seed, seats, dishonest=dishonest, length=length, **options)
    Storm(world).blow(chance.choice([15, 30, 60]) * seats * (4 if real_rules else 1))
    if dishonest:
        calm.spread_proofs(world)
    else:
        calm.heal(world)
    world.counts.update({"storms with twins" if dishonest else "honest storms": 1, "real rules": real_rules})
    return world


def run(seeds):
    """The counts of what happened."""
    counts = Counter()
    for seed in seeds:
        try:
            counts += simulate(seed).counts
        except Exception as error:
            raise Failed(_report(seed, error)) from error
    return counts


def _count_logs(world):
    logs, counts = world.oracle.model.logs, world.counts
    top = world.oracle.top
    for log in list(logs.values())[1:]:
        parent = logs[len(log.path) - 2, log.path[-2]]
        is_turn = log.regroup == parent.regroup
        counts["Turns" if is_turn else "Regroups"] += 1
        if not top.holds(log.head):
            counts["Turns left behind" if is_turn else "Regroups left behind"] += 1
        elif not is_turn and not log.over:
            same = log.members == parent.standing.racing
            fate = "stood" if log.inputs == parent.inputs else "redone"
            counts["Regroups with nobody out" if same else f"rolls {fate} as seats left"] += 1
    counts["Resigns"] += len(world.oracle.resigned)
    counts["games with two finished logs"] += sum(log.over for log in logs.values()) > 1


def _report(seed, error):
    lines = []
    try:
        simulate(seed, lambda *words: lines.append(" ".join(map(str, words))))
    except Exception as again:
        lines.append(f"{type(again).__name__}: {again}")
    command = f"python -m tests.simulator --first {seed} --seeds 1 --trace"
    # Messages are mostly Pulses, and would crowd out the story. The replay has them all.
    story = [line for line in lines if " <- " not in line]
    return "\n".join([f"seed {seed}: {error}", *story[-TRACE_LINES:], f"Replay it with: {command}"])
