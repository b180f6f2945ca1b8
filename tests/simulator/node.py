"""One simulated process: the real Driver, a disk, a player, and a fuse that kills it at any write or send."""

from speedmade_protocol import files
from speedmade_protocol.clocks import Clocks
from speedmade_protocol.dice import Seed
from speedmade_protocol.driver import Driver, Stored
from tests.simulator.oracle import demand
from tests.simulator.toys import moves

MOMENTS = ("before", "during", "after")


class Killed(Exception):
    pass


class Node:
    """It is its own Driver's Store and Signer, so that the oracle sees all that it does."""

    def __init__(self, world, number):
        self.world, self.number, self.row = world, number, number
        self.honest = number in world.honest
        self.key = world.keys[number].key
        self.log, self.journal, self.proofs = [world.first_record], [], {}
        self.driver = None
        self.inbox = []
        self.fuse = None
        """The kind of operation, and how many of them pass, before the process is killed."""
        self.moments = MOMENTS
        """When a write may be broken off."""
        self.rolls = self.moves = True
        self.wishes = set()
        self.clocks = None
        """If it keeps them, they decide the wishes as on a real node."""
        self.automatic, self._limits = True, ()
        self.spoiler = None
        """If there is one, it plays the seat and decides which messages leave."""
        self.resigns = False
        self._sent = self._worked = 0
        self._updated_at = None
        self._unseen = {}
        self._was_out = False
        self._unsynced = 0
        """How many of the log's last entries a power cut can take."""
        self._shown = None

    def __str__(self):
        return f"seat {self.number}" + ("" if self is self.world.nodes[self.number] else "'s twin")

    @property
    def seat(self):
        return self.driver and self.driver.seat

    def keep_clocks(self, clock_seconds=None, grace_seconds=None):
        self._limits = clock_seconds, grace_seconds
        self.clocks = Clocks([self], *self._limits)

    def restore(self, backup):
        """Start from an earlier copy of the log and the journal."""
        self.kill()
        self.log, self.journal = backup[0][:], backup[1][:]
        self.world.oracle.lost_a_log.add(self.number)
        self.world.restored.add(self.number)
        self.world.note(self, "is restored from a copy")
        self.start(restored=True)

    def start(self, restored=False):
        world = self.world
        found = self.log[:], self.journal[:], list(self.proofs.values()), restored
        stored = Stored(world.table, self.number, self, Seed(world.seeds[self.number]), *found)
        self.driver = Driver(stored, world.referee, self, self._send, world.verifier())
        self.clocks = self.clocks and Clocks([self], *self._limits)
        self._sent = self._worked = 0
        world.note(self, "starts")
        # A seat that was voted out may have given up the log on which it last signed.
        if self.honest and self.number not in world.oracle.lost_a_log and not self._was_out:
            anchor = self.seat.journal.anchor
            demand(self.seat.tree.find(anchor), "G7", f"{self} has signed on a log that it has not stored")

    def kill(self, how="between steps"):
        self.driver = self.fuse = None
        self.inbox.clear()
        self._unseen.clear()
        if lost := self.world.random.randint(0, self._unsynced):
            self.world.counts["logs cut back by a power cut"] += 1
            self._set_log(self.log[:-lost], [])
        self._unsynced = 0
        self.world.note(self, "is killed", how)
        self.world.counts[f"killed {how}"] += 1

    def step(self, messages=()):
        try:
            self.driver.tick(self.world.now)
            for peer, data in messages:
                self.driver.receive(peer, data)
            if self.seat:
                self._play(self.seat)
            self.driver.flush()
        except Killed as killed:
            self.kill(str(killed))
        if self.honest and self.seat:
            self.world.inspect(self)

    def has_a_move(self):
        """Whether the player would act if asked again."""
        seat = self.seat
        if self.spoiler or not (self.rolls and seat and seat.held.roller == self.number and seat.may_act):
            return False
        missing = len(seat.held.racing) - len(seat.pool.shares_on(seat.held))
        return self.moves if missing == 0 else self._shown is not seat.held

    def work(self):
        """Signatures checked and messages sent since this was last asked."""
        before, self._worked = self._worked, self._sent + self.seat.tree.verifier.checks
        return self._worked - before

    def _play(self, seat):
        if self.spoiler:
            self.spoiler.move()
            return
        if not self.clocks:
            seat.wish(self.wishes)
        elif self._updated_at != self.world.now and not seat.held.over:
            self._updated_at = self.world.now
            self.clocks.update(seat, self.world.now)
        if self.resigns:
            seat.resign()
        if not self.rolls or seat.held.roller != self.number:
            return
        seat.roll()
        self._shown = seat.held
        if self.moves and seat.die:
            seat.step()
            if die := seat.die:
                seat.play(self.world.random.choice(moves(seat.held.standing, die)))

    # The Signer.

    def sign(self, payload):
        signature = self.world.keys[self.number].sign(payload)
        if not payload.startswith(b"speedmade pulse", 2):
            self._unseen[signature] = payload
            demand(len(self._unseen) < 100, "G7", "a seat signs without end in one step")
            if not self.honest:
                self._let_out(signature)
        return signature

    def _let_out(self, data):
        """What is signed counts once it is on the disk or the wire: until then, a crash unsigns it."""
        for signature in [signature for signature in self._unseen if signature in data]:
            self.world.signed(self, self._unseen.pop(signature))

    # The Store and the network.

    def append_journal(self, records):
        for kept in self._write("journal", records):
            self.journal += kept
            self._let_out(b"".join(kept))

    def append_log(self, entries, journalled=False):
        for kept in self._write("log", entries):
            self._unsynced += len(kept)
            self._set_log(self.log + kept, kept)
        self._unsynced *= journalled

    def replace_log(self, entries):
        for kept in self._write("new log", entries):
            if len(kept) == len(entries):
                self.world.counts["logs replaced"] += bool(self.log)
                self._unsynced = 0
                self._was_out |= bool(self.log) and self.number not in self.seat.held.racing
                self._set_log(kept, kept)

    def save_proof(self, name, data):
        for kept in self._write("proof", [data]):
            if kept:
                self.proofs[name] = data
                if self.honest:
                    self.world.examine_proof(self, data)

    def _set_log(self, records, new):
        self.log = records
        if self.honest and records:
            data = b"".join(new)
            self._let_out(data)
            self.world.oracle.exposes(self.number, data)
            self.world.oracle.stores(self.number, records)

    def _write(self, kind, records):
        """Yields the records that reach the disk, and then dies if the fuse has burnt down."""
        if not self._burns(kind):
            yield list(records)
            return
        when = self.world.random.choice(self.moments)
        data = files.frame(records)
        size = {"before": 0, "during": self.world.random.randrange(len(data)), "after": len(data)}[when]
        yield files.parse(files.header("log") + data[:size]).records
        raise Killed(f"{when} writing a {kind}")

    def _send(self, peer, data):
        (self.spoiler.send if self.spoiler else self.put_on_wire)(peer, data)

    def put_on_wire(self, peer, data):
        self._sent += 1
        if self.fuse and self._burns("send"):
            raise Killed("while sending")
        if self._unseen:
            self._let_out(data)
        if self.honest:
            self.world.oracle.exposes(self.number, data)
        self.world.send(self, peer, data)

    def _burns(self, kind):
        if self.fuse is None or self.fuse[0] not in (kind, "any"):
            return False
        self.fuse = self.fuse[0], self.fuse[1] - 1
        return self.fuse[1] < 0
