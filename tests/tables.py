"""Real seats with real keys at a table in memory, where every message arrives unless a link is cut."""

import random
from collections import deque
from dataclasses import replace

from speedmade_p2p.bots import make_bot
from speedmade_p2p.log.referee import make_table, referee, standing_of
from speedmade_p2p.rules import COLOURS, load_board
from speedmade_protocol import files
from speedmade_protocol.crypto import SigningKey
from speedmade_protocol.dice import Seed
from speedmade_protocol.driver import Driver, Stored
from speedmade_protocol.entries import TableEntry, encode_entry
from speedmade_protocol.limits import PULSE_SECONDS
from speedmade_protocol.table import Row

NAMES = ("Ann", "Ben", "Cem", "Dot", "Eve", "Fay")


class MemoryStore:
    def __init__(self, log=()):
        self.log, self.journal, self.proofs, self.set_aside = list(log), [], {}, []

    def append_log(self, entries, journalled=False):
        self.log += entries

    def replace_log(self, entries):
        self.set_aside.append(self.log)
        self.log = list(entries)

    def append_journal(self, records):
        self.journal += records

    def save_proof(self, name, data):
        self.proofs[name] = data

    def log_file(self):
        return files.header("log") + files.frame(self.log)


class MemoryTable:
    def __init__(self, seats=3, board="sprint", seed=0, names=NAMES, level=None):
        self.bot = level and make_bot(level, seed)
        self.random = random.Random(seed)
        self.secrets = [self.random.randbytes(32) for _ in range(seats)]
        self.seed_bytes = [self.random.randbytes(32) for _ in range(seats)]
        self.keys, self.seeds = list(map(SigningKey, self.secrets)), list(map(Seed, self.seed_bytes))
        nonce = self.random.randbytes(32)
        rows = [Row.make(names[n], COLOURS[n], self.keys[n].key, self.seeds[n], nonce) for n in range(seats)]
        self.table = make_table(load_board(board) if isinstance(board, str) else board, nonce, rows)
        self.entry = TableEntry(self.table, tuple(key.sign(self.table.payload) for key in self.keys))
        self.stores = [MemoryStore([encode_entry(self.entry)]) for _ in range(seats)]
        self.now = 0.0
        self.cut = set()
        """Pairs of seats, as frozensets, between which nothing arrives."""
        self.drivers = {}
        self._flying = deque()
        for number in range(seats):
            self.start(number)
        self.settle()

    def __getitem__(self, number):
        return self.drivers[number].seat

    @property
    def head(self):
        return max(
            (driver.seat.held for driver in self.drivers.values() if driver.seat), key=lambda link: link.rank
        )

    def start(self, number):
        store = self.stores[number]
        stored = Stored(self.table, number, self.keys[number], self.seeds[number])
        stored = replace(
            stored, entries=store.log[:], journal=store.journal[:], proofs=[*store.proofs.values()]
        )
        self.drivers[number] = Driver(
            stored, referee, store, lambda peer, data: self.send(number, peer, data)
        )
        self.drivers[number].tick(self.now)

    def stop(self, number):
        del self.drivers[number]

    def send(self, sender, peer, data):
        self._flying.append((sender, peer, data))

    def settle(self):
        for driver in self.drivers.values():
            driver.flush()
        while self._flying:
            sender, peer, data = self._flying.popleft()
            if peer in self.drivers and frozenset((sender, peer)) not in self.cut:
                self.drivers[peer].receive(sender, data)
                self.drivers[peer].flush()

    def wait(self, seconds=2 * PULSE_SECONDS):
        """Let simulated time pass."""
        for _ in range(round(seconds / PULSE_SECONDS)):
            self.now += PULSE_SECONDS
            for driver in self.drivers.values():
                driver.tick(self.now)
            self.settle()

    def roll(self):
        """The roller reveals. Returns the die, or None if a Share is missing."""
        roller = self[self.head.roller]
        roller.roll()
        self.settle()
        return roller.die

    def turn(self):
        die, link = self.roll(), self.head
        position = standing_of(link).position
        move = self.bot.choose(position, die) if self.bot else self.random.choice(position.moves(die))
        assert self[link.roller].play(move)
        self.settle()

    def play(self, turns=10_000):
        for _ in range(turns):
            if self.head.over:
                break
            self.turn()
        return self
