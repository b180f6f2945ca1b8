"""The means of one seat that tries to spoil the game, in the simulator or against real processes."""

from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.messages import News, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Share, Turn, Yes
from tests.simulator.toys import moves


class Spoiler:
    """It follows the game with an honest seat, which signs only what the script lets it."""

    def __init__(self, seat, signer, send, random):
        self.seat, self.random, self.row = seat, random, seat.number
        self._signer, self._send = signer, send
        self.deliver = send
        """For what the script sends."""
        self.others = [row for row in seat.best.racing if row != self.row]
        self.ann, self.ben = random.sample(self.others, 2)
        self.heard_by = set(self.others)
        """The peers to which its honest seat's messages get through."""
        self.plays = self.shares = True
        self.votes = False
        act, vote = seat._act, seat._vote
        seat._act, seat._vote = lambda: self.shares and act(), lambda: self.votes and vote()
        seat.journal.holds = lambda statement: True

    @property
    def link(self):
        return self.seat.best

    @property
    def now(self):
        return self.seat.presence.now

    def send(self, peer, data):
        """For its Driver."""
        if peer in self.heard_by:
            self._send(peer, data)

    def move(self):
        """Call this before each flush of its Driver."""
        if self.plays and self.seat.held.roller == self.row:
            self.seat.roll()
            self.seat.step()
            if die := self.seat.die:
                self.seat.play(moves(self.seat.held.standing, die)[0])

    # Steps of a script.

    def until(self, holds, seconds=float("inf")):
        end = self.now + seconds
        while not holds() and self.now < end:
            yield

    def sleep(self, seconds):
        yield from self.until(lambda: False, seconds)

    def stall_at_its_roll(self):
        self.plays = False
        yield from self.until(self.could_roll)

    def stall_somewhere(self):
        """It withholds its Turn, before or after it has shown the die, or else a Share."""
        yield from self.stall_at_its_roll()
        how = self.random.choice(["roll", "move", "share"])
        if how == "move":
            self.seat.roll()
        elif how == "share":
            self.shares = False
            self.tell(self.others, entries=[self.turn()])

    def could_roll(self):
        link = self.link
        others = self.seat.pool.shares_on(link).keys() - {self.row}
        return link.order and link.roller == self.row and len(others) == len(link.racing) - 1

    def leave(self):
        self.heard_by = set()

    def stop_helping(self):
        """Its honest seat no longer passes anything on, makes Regroups, or tells of its own cheats."""
        gossip = self.seat._gossip
        self.seat._regroup = self.seat._store_proofs = lambda: False
        gossip._pass_on = lambda *item: None
        gossip._answer_status = lambda peer, status: gossip._ask(peer, status.head)

    def some(self):
        return self.random.sample(self.others, self.random.randint(1, len(self.others)))

    # Signing and sending.

    def tell(self, peers, *statements, entries=()):
        self.post(peers, News(tuple(entries), statements))

    def encode(self, message):
        return encode_message(self.link.table.game, message)

    def post(self, peers, message):
        data = self.encode(message)
        for peer in peers:
            self.deliver(peer, data)

    def sign(self, kind, *fields, link=None):
        link = link or self.link
        return kind(link.table.game, self.row, link.head, *fields).signed(self._signer)

    def yes(self, *, out=(), step=1, attempt=None, link=None):
        """By default it opens an attempt. Its honest seat then waits, so that the Yes is no cheat."""
        link, journal = link or self.link, self.seat.journal
        if attempt is None:
            # It outbids the others, unless a count of its own is beyond that already.
            seen = [yes.attempt.number for yes in self.seat.pool.yeses.values()]
            tally = min(max(journal.newest_yes, link.regroup, *seen).tally + step, 2**64 - 1)
            stay = tuple(row for row in link.racing if row not in out)
            attempt = Attempt(AttemptNumber(tally, self.row), stay, (), ())
        stands = attempt.secrets or attempt.stay == link.racing
        fresh = b"" if stands else journal.commit(Yes, link.head, attempt.number)
        yes = self.sign(Yes, attempt, fresh, link=link)
        journal.sign(yes)
        return yes

    def share(self):
        link, journal = self.link, self.seat.journal
        return self.sign(
            Share, journal.secret_for(link.commitments[self.row]), journal.commit(Share, link.head)
        )

    def strand(self, victim, *statements, entries=(), step=1):
        """Open an attempt that only the victim answers. The rest are first shown a higher, hopeless one."""
        opening, hopeless = self.yes(step=step), self.yes(out=[victim])
        self.tell(set(self.others) - {victim}, *statements, hopeless, entries=entries)
        self.tell([victim], opening)

    def turn(self, choice=0):
        link = self.link
        self.seat.pool.add(self.share(), link)
        shares = [self.seat.pool.shares_on(link)[row] for row in link.racing]
        pairs = tuple((share.secret, share.commitment) for share in shares)
        turn = self.sign(Turn, pairs, moves(link.standing, self.seat.die)[choice])
        return TurnEntry(turn, tuple(share.signature for share in shares))

    def awaiting_its_yes(self):
        """The others' Yeses to an attempt that lacks only its own."""
        yeses = [yes for row, yes in self.seat.pool.yeses.items() if row != self.row]
        for yes in yeses:
            alike = [other for other in yeses if (other.head, other.attempt) == (self.link.head, yes.attempt)]
            open_to_it = self.row in yes.attempt.stay and yes.attempt.number > self.seat.journal.newest_yes
            if open_to_it and len(alike) == len(yes.attempt.stay) - 1:
                return alike
        return None

    def complete(self, yeses):
        """The Regroup that its own Yes makes of these. Nobody else has it yet."""
        return Regroup.of(sorted([*yeses, self.yes(attempt=yeses[0].attempt)], key=lambda yes: yes.seat))

    def is_voted_on(self):
        return any(self.row not in yes.attempt.stay for yes in self.seat.pool.yeses.values())
