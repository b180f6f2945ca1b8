"""Checks G1 to G6 against all that seats sign, store, send and show, at the moment when they do."""

import hmac
from collections import defaultdict
from hashlib import sha256

from tests.simulator.model import NO_REGROUP, Model, Said, pack, show, unpack


class Broken(AssertionError):
    def __init__(self, guarantee, what):
        super().__init__(f"{guarantee} is broken: {what}")
        self.guarantee = guarantee


def demand(holds, guarantee, what):
    if not holds:
        raise Broken(guarantee, what)


class Oracle:
    def __init__(self, table, referee, seeds, honest, note):
        self.model = Model(table, referee, honest)
        self.honest = honest
        self.top = self.model.logs[0, table.game]
        """The highest-ranked log that anyone could make."""
        self.anchors = dict.fromkeys(honest, self.top.head)
        self.resigned = set()
        self.cheats = set()
        """What could be proved by someone who held every statement, as (seat, cheat)."""
        self.lost_a_log = set()
        self._game, self._seeds, self._note = table.game, seeds, note
        self._said = defaultdict(dict)
        self._stored = dict.fromkeys(honest, self.top)
        self._heads = {}
        self._hidden = {seat: {self._derive(seat)} for seat in honest}
        self._dice_by_commitment = {}
        self._first_revealed_on = {}
        self._last_rolls = {}
        self._settled = []
        """Logs that every later one must hold: all have Shared on them, or a vote has ended them."""

    def signed(self, payload):
        """A statement that has left its signer's memory, for the disk or the network."""
        said = Said.read(payload)
        honest, log = said.seat in self.honest, self.model.logs.get(said.head)
        if said.hash in self._said[said.seat] or (log is None and not honest):
            return
        self._note(None, said)
        demand(log, "G4", f"{said} builds on a log that is not valid")
        made = self.model.add(said, log)
        self._look_for_cheats(said)
        if honest:
            self._check_honest(said, log)
        if said.kind == "resign":
            self.resigned.add(said.seat)
        if said.kind == "share" and len(log.shares) == len(log.standing.racing):
            self._settled.append(log)
        if made:
            self._note_log(log, made, said)
        if made or honest:
            self._check_one_log()

    def exposes(self, seat, data):
        """Bytes that an honest seat sends, or puts in a file that it may hand to anyone."""
        for secret in self._hidden[seat]:
            if secret in data:
                raise Broken("G1", f"seat {seat} lets out a secret before its Share")

    def stores(self, seat, records):
        heads = [self._head_of(number, record) for number, record in enumerate(records)]
        log = self.model.logs.get(heads[-1])
        demand(log and all(map(log.holds, heads)), "G4", f"seat {seat} stores a log that is not valid")
        self._stored[seat] = log
        self._check_one_log()

    def stored(self, seat):
        return self._stored[seat]

    def shows(self, seat, head, die):
        if die != self.model.die(self.model.logs[head]):
            raise Broken("G2", f"seat {seat} shows a {die} on {show(head)}, which the secrets do not make")

    def convicts(self, seat, culprit, cheat):
        demand(culprit not in self.honest, "G6", f"seat {seat} holds a {cheat} against honest seat {culprit}")

    def _derive(self, seat, *values):
        return hmac.digest(self._seeds[seat], pack(("speedmade secret", *values)), "sha256")

    def _head_of(self, number, record):
        if record not in self._heads:
            self._heads[record] = sha256(pack(unpack(record)[0])).digest()
        return number, self._heads[record]

    def _look_for_cheats(self, said):
        model, earlier = self.model, self._said[said.seat]
        found = [(model.cheat_in(said), "the log")]
        for other in earlier.values():
            if other.head[0] == said.head[0] or "yes" in (other.kind, said.kind):
                found.append((model.cheat_between(other, said) or model.cheat_between(said, other), other))
        earlier[said.hash] = said
        for cheat, other in found:
            if cheat:
                demand(said.seat not in self.honest, "G6", f"{said} and {other} make a {cheat}")
                self.cheats.add((said.seat, cheat))

    def _check_honest(self, said, log):
        seat = said.seat
        if said.kind != "yes":
            self.anchors[seat] = said.tie
        if said.kind == "share":
            self._check_share(said, log)
        if said.kind in ("share", "yes") and said.fields[1]:
            number = said.attempt_number if said.kind == "yes" else NO_REGROUP
            secret = self._derive(seat, self._game, said.head, f"speedmade {said.kind}", number)
            demand(self.model.commitment(seat, secret) == said.fields[1], "G1", f"{said} has no new secret")
            self._hidden[seat].add(secret)

    def _check_share(self, said, log):
        seat, racing = said.seat, log.standing.racing
        demand(seat in racing, "G1", f"{said} opens a commitment that is not open")
        self._hidden[seat].discard(said.fields[0])
        self._first_revealed_on.setdefault(log.inputs[seat], log)
        # Whoever could fix an input after seeing this secret could choose the die.
        inputs = self._dice_by_commitment.setdefault(log.inputs[seat], log.inputs)
        demand(inputs == log.inputs, "G1", f"{said} gives a known secret to a second die")
        before = self._last_rolls.get((seat, log.last_turn), log)
        same_or_fewer = before.inputs == log.inputs or set(racing) < set(before.standing.racing)
        demand(same_or_fewer, "G2", f"{said} is for a new die, though nobody has left")
        self._last_rolls[seat, log.last_turn] = log
        if seat == log.standing.roller:
            demand(len(log.shares) == len(racing), "G3", f"{said} lets another seat see the die first")

    def _note_log(self, parent, log, said):
        self._note(None, f"that makes {show(log.head)}, with {log.standing.racing} racing")
        roller = parent.standing.roller
        if said.kind == "yes" and roller in self.honest and roller in log.members and not log.over:
            # A late Yes can complete an old attempt, but not undo a higher one that kept the die.
            revealed_on = self._first_revealed_on.get(parent.inputs[roller])
            kept = revealed_on is None or log.inputs == parent.inputs or log.rank < revealed_on.rank
            demand(kept, "G3", f"{show(log.head)} cancels a known die")
        if said.kind == "yes" and log.over:
            self._settled.append(log)
        self.top = max(self.top, log, key=lambda log: log.rank)

    def _check_one_log(self):
        if self.cheats:
            return
        top = self.top
        for log in self._settled:
            if not top.holds(log.head):
                raise Broken("G4", f"{show(log.head)} was settled, yet {show(top.head)} outranks it")
        for seat in self.honest.intersection(top.members):
            if not top.holds(self.anchors[seat]):
                raise Broken("G4", f"seat {seat} races in {show(top.head)}, but has played in another log")
            # A finished log is always saved, and a seat that has lost its log takes what it is offered.
            stored = self._stored[seat]
            if not (top.holds(stored.head) or stored.over or seat in self.lost_a_log):
                raise Broken("G4", f"seat {seat} races in {show(top.head)}, but stores {show(stored.head)}")
