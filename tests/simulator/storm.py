"""All that goes wrong by chance. Each seed has its own mix, since a rare fault hides in an even one."""

from dataclasses import replace
from itertools import permutations

from speedmade_protocol.messages import News, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Head, Resign, Share, Yes


class Storm:
    def __init__(self, world):
        self.world, self.random = world, world.random
        weights = {
            self.split: 4,
            self.split_and_vote: 8,
            self.bridge: 4,
            self.cut_at_random: 2,
            self.mend: 4,
            self.wish: 4,
            self.forgive: 2,
            self.resign: 1.5,
            self.light_fuse: 8,
            self.kill: 1,
            self.restart: 6,
            self.spoil_log: 1.5,
            self.junk: 2,
            self.dither: 2,
            self.sleep: 1,
        }
        if len(world.honest) < len(world.seats):
            weights |= {self.double: 8, self.roll_back: 3}
        self._faults = list(weights)
        self._weights = [weight * self.random.choice([0.01, 1, 1, 3]) for weight in weights.values()]
        self._rate = self.random.choice([0.01, 0.04, 0.1, 0.25])
        self._spite = self.random.choice([0, 0.2, 0.5])
        self._heard = []

    def spare(self, *faults):
        for fault in faults:
            self._weights[self._faults.index(fault)] = 0

    def blow(self, steps):
        world, choice = self.world, self.random.choice
        world.loss, world.delays, world.repeats = (
            choice([0, 0.05, 0.3]),
            choice([0, 0.1, 0.3]),
            choice([0, 0.1]),
        )
        world.on_signed = self._strike
        world.tick(0)
        for _ in range(steps):
            if world.oracle.top.over and self.random.random() < 0.1:
                break
            if self.random.random() < self._rate:
                self._fault()
            if self.random.random() < 0.1:
                world.release(self.random.randrange(6))
            if not world.step() or self.random.random() < 0.01:
                if self.random.random() < 0.7:
                    self._fault()
                world.tick(choice([0.5, 0.5, 1.0, 2.0]))
        world.on_signed = None

    def _fault(self):
        self.random.choices(self._faults, self._weights)[0]()

    def _strike(self, node, payload):
        """The worst moment for a fault is just after a Turn or a Yes is signed."""
        if (
            payload.startswith((b"speedmade turn", b"speedmade yes"), 2)
            and self.random.random() < self._spite
        ):
            others = [other for other in self.world.nodes if other is not node]
            self.random.choice([self.split_and_vote, self.mend, lambda: self._vote_apart([node], others)])()

    def _node(self):
        return self.random.choice(self.world.nodes)

    def _sides(self):
        nodes = self.random.sample(self.world.nodes, len(self.world.nodes))
        cut = self.random.randrange(1, len(nodes))
        return nodes[:cut], nodes[cut:]

    def _wish_out(self, node, seats):
        node.wishes = set(seats) - {node.number}
        self.world.note(node, "wishes out", sorted(node.wishes))

    def _vote_apart(self, *sides):
        self.world.connect(*sides)
        self.world.counts["partitions"] += 1
        for side in sides:
            for node in side:
                self._wish_out(node, set(self.world.seats) - {other.number for other in side})

    # The network.

    def split(self):
        self.world.connect(*self._sides())
        self.world.counts["partitions"] += 1

    def split_and_vote(self):
        self._vote_apart(*self._sides())

    def bridge(self):
        """One seat hears both sides, and is ready to go on with either."""
        one, other = self._sides()
        self._vote_apart(one, [*other, one[0]])
        self._wish_out(one[0], self.world.seats)

    def cut_at_random(self):
        pairs = permutations(self.world.nodes, 2)
        self.world.links = {pair for pair in pairs if self.random.random() < 0.6}
        self.world.note(None, "links are cut at random, some of them one way")
        self.world.counts["one-way links"] += 1

    def mend(self):
        self.world.connect(self.world.nodes)

    def sleep(self):
        self.world.tick(self.random.choice([5, 60, 86_400]))

    def junk(self):
        node, world = self._node(), self.world
        self._heard += [data for other in world.nodes for _, data in other.inbox[:1]]
        kind = self.random.choice(["noise", "other game", *["replay", "garbled"] * bool(self._heard)])
        if kind == "noise":
            data = self.random.randbytes(self.random.randrange(80))
        elif kind == "other game":
            data = self._from_another_game()
        else:
            data = bytearray(self.random.choice(self._heard))
            if kind == "garbled" and data:
                data[self.random.randrange(len(data))] ^= 1 << self.random.randrange(8)
        if node.driver:
            sender = self.random.choice([seat for seat in world.seats if seat != node.number])
            node.inbox.append((sender, bytes(data)))
            world.counts[f"junk: {kind}"] += 1

    def _from_another_game(self):
        """Keys last from game to game, so these signatures are real."""
        world, game, seat = self.world, self.random.randbytes(32), self._node().number
        start = game, seat, Head(*world.oracle.top.head)
        attempt = Attempt(AttemptNumber(1, seat), tuple(world.seats), (), ())
        said = [Resign(*start), Share(*start, game, game), Yes(*start, attempt, b"")]
        said = [statement.signed(world.keys[seat]) for statement in said]
        said += [replace(statement, game=world.table.game) for statement in said]
        return encode_message(self.random.choice([game, world.table.game]), News((), tuple(said)))

    # The players.

    def wish(self):
        out = self.random.sample(self.world.seats, self.random.randrange(1, len(self.world.seats)))
        for node in self.world.nodes:
            if self.random.random() < 0.85:
                self._wish_out(node, out)

    def forgive(self):
        for node in self.world.nodes:
            if node.wishes and self.random.random() < 0.7:
                self._wish_out(node, ())

    def resign(self):
        node = self._node()
        node.resigns = True
        self.world.note(node, "wants to resign")

    def dither(self):
        for node in self.world.nodes:
            node.rolls, node.moves = self.random.random() < 0.9, self.random.random() < 0.6

    # The computers.

    def light_fuse(self):
        kind = self.random.choice(["any", "send", "journal", "journal", "log", "new log", "proof"])
        self._node().fuse = kind, self.random.randrange(12) if kind in ("any", "send") else 0

    def kill(self):
        if (node := self._node()).driver:
            node.kill()

    def restart(self):
        for node in self.world.nodes:
            if not node.driver and self.random.random() < 0.8:
                node.start()

    def spoil_log(self):
        node, world = self._node(), self.world
        # The signed Table is the one entry that no journal holds.
        if not any(
            other.honest and other.log[:1] == [world.first_record]
            for other in world.nodes
            if other is not node
        ):
            return
        if node.driver:
            node.kill()
        kind = self.random.choice(["lost", "cut", "garbled"])
        at = 0 if kind == "lost" else self.random.randrange(len(node.log) + 1)
        node.log = node.log[:at] + ([bytes(40), *node.log[at + 1 :]] if kind == "garbled" else [])
        world.oracle.lost_a_log.add(node.number)
        world.note(node, f"has its log {kind} at entry {at}")
        world.counts[f"logs {kind}"] += 1
        node.start()
        if self.random.random() < 0.15:
            node.fuse = "new log", 0

    # Dishonest seats, which here run honest code on copied or old files, and so say anything twice.

    def double(self):
        world, node = self.world, self._node()
        if not node.honest and len(world.nodes) < len(world.seats) + 3:
            twin = world.twin(node)
            one, other = ([n for n in side if n not in (node, twin)] for side in self._sides())
            self._vote_apart([node, *one], [twin, *other])
            world.counts["twins"] += 1
            self._node().fuse = "proof", 0

    def roll_back(self):
        if not (node := self._node()).honest:
            node.kill()
            del node.journal[self.random.randrange(len(node.journal) + 1) :]
            del node.log[self.random.randrange(len(node.log) + 1) + 1 :]
            node.resigns = False
            node.start()
