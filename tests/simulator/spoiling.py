"""G8: one seat follows a script, while the others decide by the node's own clocks and wishes."""

from itertools import pairwise

from speedmade_protocol import limits
from speedmade_protocol.debts import outvoted
from tests.simulator import scripts
from tests.simulator.oracle import demand
from tests.simulator.spoiler import Spoiler

TICK_SECONDS = 0.25
LENGTH = 24
"""No seat can finish a Dash of this length before the spoiler's first roll, short of three sixes."""

SLACK_PER_ROLL_SECONDS, SLACK_PER_REGROUP_SECONDS = 10, 60
"""What docs/security.md allows a spoiler beyond its clock, for debts that are too short to be counted."""


class Spoiling:
    """The honest seats reach each other, though a message may be lost or take until the next tick.

    A spoiler that rushes hears and is heard before anyone else.
    """

    def __init__(self, world, script):
        random = world.random
        self.world, self.script = world, script
        self.honest = [node for node in world.nodes if node.honest]
        (self.crook,) = (node for node in world.nodes if not node.honest)
        world.loss, world.delays = random.choice([(0, 0), (0, 0.3), (0.02, 0.1)])
        self.clock_seconds, self.grace_seconds = random.choice([0, 3, 3, 6, 12]), random.choice([6, 10])
        if script in (scripts.takes_all_its_time, scripts.shows_a_regroup_to_a_seat_that_crashes):
            self.clock_seconds = max(self.clock_seconds, 6)
        # The usual clock takes long to run down.
        if script in (scripts.stalls, scripts.takes_all_its_time) and random.random() < 0.1:
            self.clock_seconds = self.grace_seconds = None
        people = random.random() < 0.3
        for node in self.honest:
            node.automatic = not (people and random.random() < 0.7)
            node.keep_clocks(self.clock_seconds, self.grace_seconds)
        self.mal = self.crook.spoiler = Spoiler(self.crook.seat, self.crook, self.crook.put_on_wire, random)
        self.mal.world = world
        # One that may behave in the end must be able to.
        if script not in (scripts.does_anything, scripts.takes_all_its_time) and random.random() < 0.5:
            self.mal.stop_helping()
        if not world.loss and random.random() < 0.25:
            world.connect(*pairwise(self.honest), *((self.crook, node) for node in self.honest))
        self._resigns = (
            len(self.honest) > 2 and script is not scripts.gives_two_moves and random.random() < 0.3
        )
        self._rushes = random.random() < 0.5
        if self._rushes:
            self.mal.deliver = lambda peer, data: world.nodes[peer].step([(self.mal.row, data)])
        self._restart_chance = random.choice([0.2, 0.05])
        self._restarts = self._may_restart = random.random() < 0.3
        self._think_seconds = random.choice(
            [TICK_SECONDS, 0.5, 1.0] if self.clock_seconds else [TICK_SECONDS]
        )
        self._turns, self._turn_at = 0, 0.0
        self._restarted_at, self._bounded = 0.0, (None, 0.0)

    def run(self):
        world, steps = self.world, self.script(self.mal)
        while not self._has_ended():
            world.release(len(world.late))
            world.tick(TICK_SECONDS)
            next(steps, None)
            for _ in range(2000):
                if not world.step():
                    break
                if self._rushes and self.crook.inbox:
                    heard, self.crook.inbox = self.crook.inbox, []
                    self.crook.step(heard)
                next(steps, None)
            self._decide()
            self._check()
            self._check_work()
        world.counts["spoilers put out"] += self.mal.row not in world.oracle.top.members

    def _decide(self):
        world = self.world
        for node in self.honest:
            # While the spoiler races, a player thinks for up to a second.
            thinks = self.mal.row in node.seat.best.racing and world.now % self._think_seconds
            node.rolls = node.moves = not thinks
            # A person takes her time over the question, until a majority is waiting for her answer.
            pressed = node.clocks.voters and outvoted(node.seat.voter, node.seat.voter.wishes)
            if node.clocks.voters and (world.random.random() < 0.3 or pressed) and node.clocks.awaited:
                node.clocks.vote_out([node], node.clocks.awaited)
        if self._resigns and world.random.random() < 0.1:
            leaver = next(node for node in self.honest if node.row not in (self.mal.ann, self.mal.ben))
            leaver.resigns = True
        # A restart loses a seat's clocks and all that it had heard, so it happens only once.
        node = world.nodes[self.mal.ann]
        if (
            self._may_restart
            and node.seat.journal.yes_counts
            and world.random.random() < self._restart_chance
        ):
            self._may_restart, self._turn_at, self._restarted_at = False, world.now, world.now
            node.kill()
            node.start()

    def _has_ended(self):
        links = [node.seat.held for node in self.honest]
        if all(link.over for link in links):
            self.world.counts["spoilt games finished"] += 1
        elif all(len(link.racing) == 2 and self.mal.row in link.racing for link in links):
            self.world.counts["spoilt games with one honest racer left"] += 1
        elif (
            self.script is scripts.gives_two_moves
            and self.world.now > self._turn_at + 2 * self.clock_seconds + 10
        ):
            demand(all(node.proofs for node in self.honest), "G8", "a frozen game has no proof at some seat")
            self.world.counts["spoilt games frozen by a proved cheat"] += 1
        else:
            return False
        return True

    def _check(self):
        world, top = self.world, self.world.oracle.top
        for node in self.honest:
            link = node.seat.best
            named = (node.clocks.awaited.keys() | node.seat.wishes) - {self.mal.row} - world.oracle.resigned
            demand(not named, "G8", f"{node} names honest seats {sorted(named)}")
            out = world.honest - {*link.racing, *link.standing.places, *world.oracle.resigned}
            demand(link.over or not out, "G8", f"honest seats {sorted(out)} are put out")
            used = len(link.openers) - link.openers.count(self.mal.row)
            demand(used <= 4, "G8", f"honest seats were made to open {used} Regroups")
            demand(len(link.openers) < limits.MAX_REGROUPS // 2, "G8", "the log's Regroups are being used up")
            demand(len(node.seat.tree.tips) < 8, "G8", f"the room for branches is being used up at {node}")
            spare = node.seat.journal.yes_counts.total() - 2 * len(link.openers)
            # Where two moves have frozen the game, honest seats go on trying, ever more seldom.
            most = 12 + (8 if self.script is scripts.gives_two_moves else 3) * world.now**0.5
            demand(spare <= most, "G8", f"{node} is made to use up its Yeses")
        if top.last_turn != self._turns:
            self._turns, self._turn_at = top.last_turn, world.now
        demand(world.now < self._turn_at + self._deadline_seconds(), "G8", "the spoiler holds up the game")
        demand(world.now < self._restarted_at + self._longest_game_seconds(), "G8", "the game takes too long")
        if self.script in (scripts.dodges_the_vote, scripts.outbids_the_vote):
            # One attempt may reach a seat just before it learns that all agree.
            allowed = self._resigns + 2 * (self.script is scripts.outbids_the_vote)
            regroups = self.honest[0].seat.best.regroups()
            undone = sum(self.mal.row in regroup.attempt.stay for _, regroup in regroups) > allowed
            demand(not undone or self._restarts or world.loss, "G8", "the spoiler slips away from a vote")

    def _deadline_seconds(self):
        """For one roll. Each script is given what it can gain by its own means, and no more."""
        if self.clock_seconds is None:
            return limits.CLOCK_SECONDS + 30
        leaves = self.script in (scripts.drops_out_now_and_then, scripts.takes_all_its_time)
        slowed = 2 if self.script is scripts.stalls_between_regroups else 1
        slack = 120 if self.script is scripts.does_anything else 30
        return slowed * self.clock_seconds + leaves * self.grace_seconds + slack

    def _longest_game_seconds(self):
        """The bound of docs/security.md, for the game so far."""
        link = self.honest[0].seat.best
        if link is not self._bounded[0]:
            rolls = link.number + 1 - len(link.openers)
            if self.clock_seconds is None:
                turns = sum(on.roller == self.mal.row for on in link.since())
                clock = limits.CLOCK_SECONDS + turns * limits.TOP_UP_SECONDS
            else:
                clock = rolls * (self.clock_seconds + self.grace_seconds)
            # One more Regroup is always to come: the one that puts it out.
            slack = rolls * SLACK_PER_ROLL_SECONDS + (len(link.openers) + 1) * SLACK_PER_REGROUP_SECONDS
            self._bounded = link, clock + slack
        return self._bounded[1]

    def _check_work(self):
        most = limits.MAX_WORK_AT_ONCE + 2 * limits.WORK_PER_SECOND
        for node in self.honest:
            if self.script is scripts.floods and self.mal.row in node.seat.best.racing:
                work = node.work()
                demand(work < most, "G8", f"{node} checks and answers {work} things in one tick")
                starved = [row for row in self.world.honest if node.seat.budget._left[row] < most / 8]
                demand(not starved, "G8", f"{node} has no time left for honest seats {starved}")
