"""Troubles that need no ill will: a data folder put back from a copy, and a vote that one seat ignores."""

from speedmade_protocol.statements import Turn
from tests.simulator import calm
from tests.simulator.oracle import demand
from tests.simulator.spoiler import Spoiler
from tests.simulator.spoiling import TICK_SECONDS
from tests.simulator.storm import Storm


def restore_a_folder(world):
    """One seat is put back to an earlier moment of a storm, and meets partitions and votes as it returns.

    It stays honest in the oracle's eyes, so whatever it signs against its forgotten statements breaks G6.
    """
    random, storm = world.random, Storm(world)
    node = random.choice(world.nodes)
    # What it has forgotten must still be held by another racer, so none of those crashes or leaves.
    storm.spare(storm.light_fuse, storm.kill, storm.spoil_log, storm.resign)
    storm.blow(random.choice([0, 10, 30]) * len(world.seats))
    backup = node.log[:], node.journal[:]
    storm.blow(random.choice([10, 30]) * len(world.seats))
    if not _is_remembered(world, node):
        world.connect(world.nodes)
        world.run(lambda: _is_remembered(world, node) or node.number not in world.oracle.top.standing.racing)
    newest = node.seat.journal.newest
    node.restore(backup)
    world.counts["restored seats that had forgotten a statement"] += node.seat.journal.newest != newest
    for _ in range(3):
        storm.blow(10 * len(world.seats))
        if random.random() < 0.2 and node.seat.journal.in_doubt:
            node.kill()
            node.start()
    for each in world.nodes:
        each.wishes = set()
    calm.reunite(world)


def _is_remembered(world, node):
    def holds(seat, statement):
        in_log = any(statement in link.statements for link in seat.best.since())
        return in_log or statement in seat.pool.signed_by(node.number, seat.best)

    def is_binding(statement):
        made = statement.made if isinstance(statement, Turn) else statement.head
        attempt = getattr(statement, "attempt", None)
        return attempt.number >= top.regroup if attempt else top.holds(made)

    top = world.oracle.top
    racers = [world.nodes[row].seat for row in top.standing.racing if row != node.number]
    statements = filter(is_binding, node.seat.journal.newest.values())
    return all(any(holds(seat, statement) for seat in racers) for statement in statements)


def ignore_a_vote(world):
    """One seat dies. Another plays on but never wishes it out, or wishes so and never signs a Yes."""
    random = world.random
    dead, deaf = random.sample([node for node in world.nodes if not node.honest], 2)
    willing = [node for node in world.nodes if node.honest]
    clock_seconds, grace_seconds = random.choice([3, 6]), random.choice([0, 6, 10])
    for node in willing:
        node.keep_clocks(clock_seconds, grace_seconds)
    mal = deaf.spoiler = Spoiler(deaf.seat, deaf, deaf.put_on_wire, random)
    pretends = random.random() < 0.5
    mal.seat.wish([dead.row] * pretends)
    entries = random.randrange(1, 4)
    world.run(lambda: world.oracle.top.head[0] >= entries)
    dead.kill()
    # One that pretends is only seen to owe while an attempt is open, and those come ever more seldom.
    deadline = world.now + grace_seconds + clock_seconds * (3 if pretends else 1) + 20
    while any({dead.row, deaf.row} & set(node.seat.held.racing) for node in willing):
        world.tick(TICK_SECONDS)
        while world.step():
            pass
        demand(world.now < deadline, "G7", "a seat that ignores the vote holds up the game")
        for node in willing:
            named = world.honest & {*node.clocks.awaited, *node.seat.wishes}
            demand(not named, "G7", f"{node} names the willing seats {sorted(named)}")
    world.run(lambda: all(node.seat.held.over for node in willing))
