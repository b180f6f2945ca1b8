"""After the storm: the faults end, and G7 says that the game must."""

from itertools import pairwise, permutations

from tests.simulator.oracle import demand


def heal(world):
    """Some seats stay dead for as long as G7 lets the others go on without them."""
    random, seats = world.random, world.nodes[: len(world.seats)]
    world.loss, world.delays, world.repeats = random.choice([0, 0, 0.05]), 0, 0
    dead = random.sample(seats, random.choice([0, 0, 1, random.randrange(len(seats))]))
    grudges = random.random() < 0.3
    for node in seats:
        node.wishes = (node.wishes if grudges else set()) | {other.number for other in dead}
    if not grudges and random.random() < 0.3:
        world.counts["healed by the nodes' own wishes"] += 1
        for node in seats:
            node.keep_clocks(grace_seconds=8)
    _run_with(world, [node for node in seats if node not in dead])
    if dead and _finished(world):
        world.counts["finished with seats dead"] += 1
    elif dead:
        world.counts["waited for dead seats"] += 1
    if dead:
        for node in seats:
            node.wishes = set()
        _run_with(world, seats)
    world.counts["finished" if _finished(world) else "all resigned"] += 1


def reunite(world):
    """Every seat runs and hears every other directly, as a restored one needs."""
    world.loss = world.delays = world.repeats = 0
    _revive(world, world.nodes)
    world.connect(world.nodes)
    world.run(lambda: _finished(world), "the end")


def spread_proofs(world):
    """Dishonest seats can spoil a game, so only G5 is due: what one honest seat can prove, all can."""
    honest = [node for node in world.nodes if node.honest]
    world.loss = world.delays = world.repeats = 0
    _revive(world, honest)
    world.wait(3)

    def culprits(node):
        return {culprit for culprit, _ in world.proved(node)}

    world.run(lambda: all(culprits(node) == culprits(honest[0]) for node in honest), "proofs to spread")
    # A seat that waits after a Yes may still store a log that it knows to be outranked, so ask for its best.
    racing = [node.seat.best for node in honest if node.seat and node.number in node.seat.best.racing]
    if any(not (a.contains(b.head) or b.contains(a.head)) for a, b in permutations(racing, 2)):
        demand(culprits(honest[0]), "G4", "honest seats race in different logs, and nobody is proved a cheat")
        world.counts["games spoilt by a proved cheat"] += 1


def _run_with(world, living):
    _revive(world, living)
    world.run(lambda: _finished(world) or _excused(world))


def _revive(world, living):
    for node in world.nodes:
        node.fuse, node.rolls, node.moves = None, True, True
        if node in living and not node.driver:
            node.start()
        elif node.driver and node not in living:
            node.kill()
    connect_somehow(world, world.random.sample(living, len(living)))


def connect_somehow(world, nodes):
    random = world.random
    shape = random.choice(["mesh", "mesh", "line", "star", "tree"])
    if shape == "mesh":
        world.connect(nodes)
    elif shape == "line":
        world.connect(*pairwise(nodes))
    else:
        hubs = [0 if shape == "star" else random.randrange(at) for at in range(1, len(nodes))]
        world.connect(*((nodes[hub], node) for hub, node in zip(hubs, nodes[1:], strict=True)))
    world.links |= {pair for pair in permutations(nodes, 2) if random.random() < 0.1}
    world.counts[f"healed to a {shape}"] += 1


def _finished(world):
    heads = {node.seat.held.head if node.seat and node.seat.held.over else None for node in world.running}
    return len(heads) == 1 and None not in heads


def _excused(world):
    """Whether the living all know the same log, and G7 does not promise that they can go on with it."""
    oracle, living = world.oracle, world.running
    all_here = len(living) == len(world.seats)
    if not any(node.seat for node in living):
        return not all_here
    heads = {node.seat and node.seat.best.head for node in living}
    if len(heads) > 1:
        return False
    log = oracle.model.logs[heads.pop()]
    here = {node.number for node in living}.intersection(log.standing.racing)
    able, resigned = here - oracle.resigned, here & oracle.resigned
    if log.over:
        return False
    if not all_here and any(not log.holds(oracle.anchors[seat]) for seat in here & oracle.lost_a_log):
        return True  # What a seat lost with its log, only the dead may have.
    nobody_missing = len(here) == len(log.standing.racing)
    return not able or not (nobody_missing or 2 * len(able) > len(log.voters - resigned))
