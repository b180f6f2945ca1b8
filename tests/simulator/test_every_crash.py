"""One game with a Resign and a vote, played once for each write and send at which a seat can be killed."""

from collections import Counter
from itertools import count

import pytest

from tests.simulator.node import MOMENTS
from tests.simulator.world import World


def play(doomed, operations, moment):
    """Seat 3 resigns after the draw, and the others race to the end."""
    world = World(1, 4, length=6)
    node = world.nodes[doomed]
    node.fuse, node.moments = ("any", operations), (moment,)

    def all_are_done():
        if not node.driver:
            node.start()
        leaver = world.nodes[3]
        leaver.resigns = leaver.seat.held.number >= 1
        return all(other.seat.held.over for other in world.nodes)

    world.run(all_are_done)
    (log,) = {tuple(other.log) for other in world.nodes}
    assert len(log) > 3 and world.oracle.resigned == {3} and len(world.oracle.top.standing.places) == 3
    return world.counts


@pytest.mark.slow
@pytest.mark.parametrize("doomed", [0, 3], ids=["a seat that stays", "the seat that resigns"])
def test_the_game_survives_a_kill_at_every_write_and_send(doomed):
    kills = Counter()
    for operations in count():
        for moment in MOMENTS:
            killed = [name for name in play(doomed, operations, moment) if name.startswith("killed")]
            kills.update(killed)
            if not killed or killed == ["killed while sending"]:
                break
        if not killed:
            break
    writes = {f"killed {moment} writing a {file}" for moment in MOMENTS for file in ("journal", "log")}
    assert set(kills) >= {*writes, "killed while sending"}
