"""One seat that tries to spoil the game. The same scripts run in the simulator and against real processes.

A script is a generator, which is resumed whenever a message has arrived or time has passed.
"""

from itertools import count

from speedmade_protocol import limits
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.messages import News, Status, Want, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Pulse, Resign, Share, Turn, Yes
from tests.simulator.toys import moves


class Spoiler:
    """It follows the game with an honest seat, which signs only what the script lets it."""

    def __init__(self, seat, signer, send, random):
        self.seat, self.random, self.row = seat, random, seat.number
        self._signer, self._send = signer, send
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

    def some(self):
        return self.random.sample(self.others, self.random.randint(1, len(self.others)))

    # Signing and sending.

    def tell(self, peers, *statements, entries=()):
        self.post(peers, News(tuple(entries), statements))

    def post(self, peers, message):
        data = encode_message(self.link.table.game, message)
        for peer in peers:
            self._send(peer, data)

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

    def turn(self, choice=0):
        link, journal = self.link, self.seat.journal
        secret = journal.secret_for(link.commitments[self.row])
        own = self.sign(Share, secret, journal.commit(Share, link.head))
        self.seat.pool.add(own, link)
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


def stalls(mal):
    yield from mal.stall_somewhere()


def frames_another_seat(mal):
    yield from mal.stall_at_its_roll()
    for _ in range(mal.random.choice([1, 1, 20])):
        mal.tell([mal.ann], mal.yes(out=[mal.ben]))
        yield from mal.sleep(1)


def drops_out_now_and_then(mal):
    yield from mal.stall_somewhere()
    while True:
        yield from mal.sleep(mal.random.uniform(0.5, 2))
        mal.leave()
        yield from mal.sleep(5)
        mal.heard_by = set(mal.others)


def stalls_between_regroups(mal):
    yield from mal.stall_at_its_roll()
    while True:
        yield from mal.sleep(mal.random.uniform(1, 2))
        mal.tell(mal.some(), mal.yes())


def drives_up_one_count(mal):
    yield from mal.stall_at_its_roll()
    steps = mal.random.choice([[limits.MAX_COUNT_STEP], [limits.MAX_COUNT_STEP, 2**16 - 1, 2**17, 2**64]])
    # Ben is first shown a Yes above all that follow, so that he takes none of them from Ann.
    blinds = mal.random.random() < 0.5
    yeses = [mal.yes(step=mal.random.choice(steps)) for _ in range(mal.random.randint(2, 6))]
    if blinds:
        mal.tell([mal.ben], mal.yes(out=[mal.ann]))
    for yes in dict.fromkeys(yeses):
        mal.tell([mal.ann], yes)
        yield from mal.sleep(mal.random.choice([0, 0.25, 1]))
    mal.leave()


def opens_endless_attempts(mal, attempts=None):
    yield from mal.stall_at_its_roll()
    # With one seat's answer shut out, no attempt is completed.
    yeses = [mal.yes() for _ in range(attempts or mal.random.choice([40, 120]))]
    mal.tell([mal.ben], mal.yes(out=[mal.ann]))
    for yes in yeses:
        mal.tell([mal.ann], yes)
        yield
    mal.leave()


def makes_endless_regroups(mal):
    yield from mal.stall_at_its_roll()
    for _ in range(limits.MAX_REGROUPS):
        link = mal.link
        mal.tell(mal.some(), mal.yes())
        yield from mal.until(lambda link=link: mal.link is not link, 2)
        if mal.link is link:
            break
    mal.leave()


def makes_others_open(mal):
    """It strands them on attempts of its own, and completes any that they open, so that they pay for it."""
    yield from mal.stall_at_its_roll()
    mal.heard_by, mal.plays = set(), False
    for _ in range(limits.MAX_OPENED_REGROUPS):
        mal.heard_by = set(mal.others)
        opening, spoilt = mal.yes(), mal.yes(out=[mal.ann])
        mal.tell(set(mal.others) - {mal.ann}, spoilt)
        mal.tell([mal.ann], opening, spoilt)
        yield from mal.until(mal.awaiting_its_yes, 2)
        if yeses := mal.awaiting_its_yes():
            mal.tell(mal.others, entries=[mal.complete(yeses)])
            yield from mal.sleep(0.25)


def floods(mal, seconds=1, at_once=200):
    """It may keep away from Ben, so that Ann has to pass on what she gets."""
    yield from mal.stall_at_its_roll()
    peers = mal.random.choice([mal.others, [mal.ann]])
    if peers != mal.others:
        mal.heard_by = set(peers)
        yield from mal.sleep(limits.ABSENT_SECONDS + 1)
    beats, end, link = count(), mal.now + seconds, mal.link
    kinds = {
        "pulses": lambda: News((), tuple(mal.sign(Pulse, (2, next(beats)), (), ()) for _ in range(8))),
        "yeses": lambda: News((), (mal.yes(out=[mal.ben]),)),
        "false": lambda: News((), (Resign(link.table.game, mal.ben, link.head, signature=bytes(64)),) * 64),
        "wants": lambda: Want(link.head, ()),
        "statuses": lambda: Status(link.head, (), ()),
    }
    chosen = mal.random.choice([list(kinds), [mal.random.choice(list(kinds))]])
    while mal.now < end:
        for _ in range(at_once):
            mal.post(peers, kinds[mal.random.choice(chosen)]())
        yield from mal.sleep(0.001)
    mal.leave()


def dodges_the_vote(mal):
    """It stalls, and makes its Turn at the very moment when the vote begins."""
    while True:
        yield from mal.stall_at_its_roll()
        yield from mal.until(mal.is_voted_on)
        if mal.could_roll():
            mal.tell(mal.others, entries=[mal.turn()])
        mal.votes = True
        yield from mal.until(lambda: not mal.is_voted_on())


def outbids_the_vote(mal):
    yield from mal.stall_at_its_roll()
    while True:
        yield from mal.until(mal.is_voted_on)
        mal.tell(mal.others, mal.yes())
        yield from mal.until(lambda: not mal.is_voted_on())


def gives_two_moves(mal):
    yield from mal.stall_at_its_roll()
    mal.shares = False
    one, other = mal.turn(0), mal.turn(-1)
    mal.tell([mal.ben], entries=[one])
    mal.tell(set(mal.others) - {mal.ben}, entries=[other])


def does_anything(mal):
    """It signs and withholds at random, to some seats only, and in the end stalls, leaves or behaves."""
    random, beats = mal.random, count()

    def open_attempt():
        out = random.choice([[], [], [mal.ben], random.sample(mal.others, 1)])
        step = random.choice([1, 1, 1, 1, 2**16, 2**16, 2**20])
        mal.tell(mal.some(), mal.yes(out=out, step=step))

    def name_another_opener():
        number = AttemptNumber(mal.yes().attempt.number.tally + 1, mal.ann)
        mal.tell(mal.some(), mal.yes(attempt=Attempt(number, mal.link.racing, (), ())))

    def show_two_faces():
        wishes = tuple(random.sample(mal.others, random.randint(0, 2)))
        beat = random.choice([(1, 2 * int(mal.now) + next(beats)), (9, next(beats))])
        mal.tell(mal.some(), mal.sign(Pulse, beat, wishes, ()))

    def complete_late():
        if yeses := mal.awaiting_its_yes():
            regroup = mal.complete(yeses)
            mal.tell([mal.ann], mal.yes())
            mal.tell(mal.some(), entries=[regroup])

    def change_ways():
        mal.plays, mal.shares, mal.votes = (random.random() < 0.7 for _ in range(3))

    def change_links():
        mal.heard_by = set(random.choice([mal.others, mal.some(), []]))

    def resign():
        mal.seat.resign()

    deeds = [
        open_attempt,
        name_another_opener,
        show_two_faces,
        complete_late,
        change_ways,
        change_links,
        resign,
    ]
    weights = [weight * random.choice([0.05, 1, 3]) for weight in (4, 1, 2, 3, 3, 2, 0.1)]
    yield from mal.until(lambda: mal.link.order or random.random() < 0.05)
    for _ in range(random.choice([5, 20, 60])):
        if mal.row in mal.link.racing:
            random.choices(deeds, weights)[0]()
        yield from mal.sleep(random.choice([0, 0, 0.25, 1]))
        yield
    mal.heard_by = random.choice([set(mal.others), set(mal.others), set()])
    mal.plays = mal.shares = mal.votes = random.random() < 0.5
