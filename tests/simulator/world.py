"""A table of nodes, the network between them and the clock. All chance comes from one seed."""

import random
from collections import Counter
from itertools import permutations
from zlib import crc32

from speedmade_p2p.log import referee as real
from speedmade_p2p.rules import COLOURS, Bay, Board
from speedmade_protocol import files
from speedmade_protocol.crypto import SigningKey, Verifier
from speedmade_protocol.dice import Seed
from speedmade_protocol.entries import TableEntry, decode_entry, encode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.proofs import load_proof
from speedmade_protocol.table import Row, Table
from speedmade_protocol.tree import Tree
from tests.simulator.node import Node
from tests.simulator.oracle import Broken, Oracle, demand
from tests.simulator.toys import ToyKey, ToyVerifier, dash
from tests.simulator.trace import describe

SHORTEST_BOARD = Board("short", 20, (4, 11), (Bay("orange", 3, (7, 9)),))
PATIENCE_SECONDS = 90
"""Without a new entry, before a game counts as stuck. The longest wait of a seat is 16 seconds."""


class World:
    def __init__(self, seed, seats, *, dishonest=(), length=8, real_keys=False, trace=None):
        """`length` is that of a Dash, or None for the real rules. `trace` is called with each line."""
        self.random = random.Random(seed)
        self.seats = range(seats)
        self.honest = frozenset(self.seats) - set(dishonest)
        self.now = 0.0
        self.counts = Counter()
        self.checksum = 0
        """Of every message, to tell whether two runs were the same."""
        self.loss = self.repeats = self.delays = 0.0
        self.late = []
        """Messages that the network holds back, as (node, sending seat, bytes)."""
        self.restored = set()
        """The honest seats that have been started from a copy of their files."""
        self.on_signed = None
        self._trace = trace
        self._checked_proofs = {}
        self.verifier = Verifier if real_keys else ToyVerifier
        self.keys = [(SigningKey if real_keys else ToyKey)(self.random.randbytes(32)) for _ in self.seats]
        self.seeds = [self.random.randbytes(32) for _ in self.seats]
        self._lay_table(length)
        self.oracle = Oracle(self.table, self.referee, self.seeds, self.honest, self.note)
        self.nodes = []
        self.nodes += [Node(self, number) for number in self.seats]
        self.links = set()
        """The ordered pairs of nodes between which messages pass."""
        self.connect(self.nodes)
        for node in self.nodes:
            node.start()

    def _lay_table(self, length):
        nonce = self.random.randbytes(32)
        rows = [
            Row.make(f"P{n}", COLOURS[n], self.keys[n].key, Seed(self.seeds[n]), nonce) for n in self.seats
        ]
        self.referee = dash if length else real.referee
        self.table = (
            Table(1, length, (), nonce, tuple(rows))
            if length
            else real.make_table(SHORTEST_BOARD, nonce, rows)
        )
        signatures = tuple(key.sign(self.table.payload) for key in self.keys)
        self.first_record = encode_entry(TableEntry(self.table, signatures))

    def note(self, node, *words):
        if self._trace:
            self._trace(f"{self.now:7.1f}  {node or ''!s:14}", *words)

    @property
    def running(self):
        return [node for node in self.nodes if node.driver]

    def twin(self, node):
        """A second process with a copy of this one's files, as yet without links."""
        twin = Node(self, node.number)
        twin.log, twin.journal = node.log[:], node.journal[:]
        self.nodes.append(twin)
        twin.start()
        return twin

    # The network.

    def connect(self, *groups):
        """From now on, nodes hear each other exactly if one of the groups holds both."""
        self.links = {pair for group in groups for pair in permutations(group, 2)}
        if self._trace:
            self.note(None, "links:", " | ".join(", ".join(map(str, group)) for group in groups))

    def send(self, sender, peer, data):
        self.checksum = crc32(data, self.checksum)
        for node in self.nodes:
            if node.number == peer and node.driver and (sender, node) in self.links:
                self._carry(node, sender.number, data)

    def _carry(self, node, sender, data):
        chance = self.random.random()
        if chance < self.loss:
            self.counts["messages lost"] += 1
        elif chance < self.loss + self.delays:
            self.late.append((node, sender, data))
        else:
            node.inbox.append((sender, data))
            if chance > 1 - self.repeats:
                self.counts["messages repeated"] += 1
                self.late.append((node, sender, data))

    def release(self, count):
        for _ in range(min(count, len(self.late))):
            node, sender, data = self.late.pop(self.random.randrange(len(self.late)))
            if node.driver:
                self.counts["messages late"] += 1
                node.inbox.append((sender, data))

    # Time.

    def step(self):
        """Let one node take some of its messages, in any order. False if no node has anything to do."""
        ready = [node for node in self.nodes if node.inbox or node.has_a_move()]
        if not ready:
            return False
        node = self.random.choice(ready)
        inbox = node.inbox
        count = len(inbox) if self.random.random() < 0.7 else min(1, len(inbox))
        messages = [inbox.pop(int(self.random.random() * len(inbox))) for _ in range(count)]
        self.counts["messages"] += count
        if self._trace:
            for sender, data in messages:
                self.note(node, f"<- {sender}:", describe(self.table.game, data))
        node.step(messages)
        return True

    def tick(self, seconds):
        self.now += seconds
        for node in self.running:
            node.step()

    def run(self, until, what="the game to go on"):
        """Run with no new faults until the condition holds. It is asked after every step."""
        top, since = self.oracle.top, self.now
        steps = 0
        while not until():
            steps += 1
            if steps % 500 and self.step():
                continue
            if self.oracle.top is not top:
                top, since = self.oracle.top, self.now
            demand(self.now - since < PATIENCE_SECONDS, "G7", f"waited in vain for {what}")
            demand(steps < 200_000, "G7", f"the seats keep busy without end, waiting for {what}")
            self.release(len(self.late))
            self.tick(self.random.choice([0.5, 1.0, 1.5]))

    def wait(self, seconds):
        end = self.now + seconds
        self.run(lambda: self.now >= end and not any(node.inbox for node in self.nodes))

    # What the nodes tell the oracle.

    def signed(self, node, payload):
        self.oracle.signed(payload)
        if self.on_signed:
            self.on_signed(node, payload)

    def inspect(self, node):
        seat = node.seat
        if node.number not in self.restored:
            demand(not seat.journal.in_doubt, "G6", f"{node} is shown a statement that its journal lacks")
        if len(node.log) != seat.held.number + 1 or self.oracle.stored(node.number).head != seat.held.head:
            demand(node.number in self.oracle.lost_a_log, "G4", f"{node} shows one log and stores another")
        if die := seat.die:
            self.oracle.shows(node.number, seat.held.head, die)

    def examine_proof(self, node, data):
        """The proof in a file, checked as a stranger would: with nothing but the file."""
        if data not in self._checked_proofs:
            try:
                records = files.parse(data).records
                tree = Tree(decode_entry(records[0]), self.referee, self.verifier())
                proof = self._checked_proofs[data] = load_proof(records, tree)
            except Fault as fault:
                raise Broken("G5", f"{node} saves a proof that does not check: {fault}") from fault
            self.note(node, f"proves {proof.cheat} against seat {proof.culprit}")
            self.counts[f"{proof.cheat} proved"] += 1
            self.oracle.convicts(node.number, proof.culprit, proof.cheat)
        return self._checked_proofs[data]

    def proved(self, node):
        """What the node's proof files show, as (culprit, cheat)."""
        proofs = (self.examine_proof(node, data) for data in node.proofs.values())
        return {(proof.culprit, proof.cheat.value) for proof in proofs}
