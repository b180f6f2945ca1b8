"""The means of the dishonest seats. They run the honest code until a plot has them sign something else."""

from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.messages import News, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Share, Turn, Yes
from tests.simulator.calm import connect_somehow
from tests.simulator.oracle import demand
from tests.simulator.toys import moves


class Gang:
    """`crook` does the deed, helped by the other `members` if there are any. It aims at `victim`."""

    def __init__(self, world):
        self.world, self.random = world, world.random
        self.members = [node for node in world.nodes if not node.honest]
        self.honest = [node for node in world.nodes if node.honest]
        self.crook, self.victim = self.random.choice(self.members), self.random.choice(self.honest)
        self.seats = tuple(node.number for node in self.members)
        self.is_majority = 2 * len(self.members) > len(world.seats)
        world.loss, world.delays = self.random.choice([(0, 0), (0.05, 0.1)])
        self.let_play(False)
        world.tick(0)

    @property
    def link(self):
        return self.victim.seat.held

    # Steering the game.

    def let_play(self, on=True):
        for node in self.world.nodes:
            node.rolls = node.moves = on

    def pause_at(self, *rollers):
        """Play until one of them is to roll and holds all other Shares. Returns that node."""
        while True:
            self.world.run(self._all_wait_for_the_roller, "the Shares")
            roller = self.world.nodes[self.link.roller]
            if roller in rollers and self.random.random() < 0.8:
                return roller
            self.take_turn(roller)

    def _all_wait_for_the_roller(self):
        link = self.link
        if link.order is None or any(node.seat.held.head != link.head for node in self.world.running):
            return False
        return len(self.world.nodes[link.roller].seat.pool.shares_on(link)) >= len(link.racing) - 1

    def reveal(self, roller):
        """Returns the die once all have seen it."""
        roller.rolls = True
        self.world.run(lambda: all(node.seat.die for node in self.world.running), "the die")
        roller.rolls = False
        return roller.seat.die

    def take_turn(self, roller):
        """Returns the die of its next Turn."""
        before = roller.seat.journal.newest.get(Turn)
        roller.rolls = roller.moves = True
        self.world.run(lambda: roller.seat.journal.newest.get(Turn) is not before, "a Turn")
        roller.rolls = roller.moves = False
        made = roller.seat.journal.newest[Turn].made
        self.world.run(lambda: self.link.contains(made), "the Turn to arrive")
        return self.link.ancestor(made.number).die

    def play_to_the_end(self):
        self.let_play()
        self.world.run(lambda: all(node.seat.held.over for node in self.world.running), "the end")

    def vanish(self):
        for node in self.world.running:
            if not node.honest:
                node.kill()

    # Signing and sending.

    def sign(self, statement):
        return statement.signed(self.world.nodes[statement.seat])

    def tell(self, *, entries=(), statements=(), proofs=(), to=None):
        """By default only the victim hears it, so that the others depend on honest relays."""
        news = News(tuple(entries), tuple(statements), tuple(proofs))
        self.deliver(encode_message(self.world.table.game, news), to)

    def deliver(self, data, to=None):
        (to or self.victim).step([(self.crook.number, data)])

    def share(self, link, *, secret=None, commitment=None):
        """The crook's Share, true unless told otherwise."""
        secret = secret or self.crook.seat.journal.secret_for(link.commitments[self.crook.number])
        commitment = commitment or self.random.randbytes(32)
        return self.sign(Share(link.table.game, self.crook.number, link.head, secret, commitment))

    def turn(self, link, own_share=None, *, move=None, choice=0):
        """The crook's Turn, with a legal move unless one is given."""
        shares = self.crook.seat.pool.shares_on(link) | ({own_share.seat: own_share} if own_share else {})
        shares = [shares[seat] for seat in link.racing]
        die = self.world.oracle.model.die(self.world.oracle.model.logs[link.head]) or 1
        move = moves(link.standing, die)[choice] if move is None else move
        pairs = tuple((share.secret, share.commitment) for share in shares)
        turn = self.sign(Turn(link.table.game, self.crook.number, link.head, pairs, move))
        return TurnEntry(turn, tuple(share.signature for share in shares))

    def yes(self, link, seat, stay, *, count=100, opener=None, resigns=()):
        """To an attempt that carries no secrets."""
        attempt = Attempt(AttemptNumber(count, seat if opener is None else opener), stay, resigns, ())
        fresh = b"" if stay == link.racing else self.random.randbytes(32)
        return self.sign(Yes(link.table.game, seat, link.head, attempt, fresh))

    def regroup(self, link, stay, **options):
        return Regroup.of([self.yes(link, seat, stay, opener=stay[0], **options) for seat in stay])

    def open_attempt(self, node, stay):
        """The node's honest code then carries on as if it had opened the attempt itself."""
        yes = self.yes(self.link, node.number, stay, count=self.link.regroup.tally + 1)
        node.seat.journal.sign(yes)
        self.tell(statements=[yes])

    # Outcomes.

    def expect(self, holds, guarantee, what):
        demand(holds, guarantee, f"expected that {what}")

    def expect_named(self, cheats, culprits=None):
        """With no help from the gang, each honest seat gets a proof file of one of these for each culprit."""
        world, culprits = self.world, set(culprits or [self.crook.number])
        self.vanish()
        connect_somehow(world, self.honest)

        def named(node):
            return {seat for seat, cheat in world.proved(node) if cheat in cheats.split()}

        world.run(lambda: all(named(node) >= culprits for node in self.honest), f"proofs of {cheats}")

    def expect_nobody_named(self):
        self.world.wait(2)
        self.expect(not any(node.proofs for node in self.honest), "G6", "nobody is named")

    def expect_no_turn_after(self, link):
        self.world.wait(2)
        for node in self.honest:
            turns = [new for new in node.seat.held.since(link.number) if isinstance(new.entry, TurnEntry)]
            self.expect(node.seat.held.contains(link.head) and not turns, "G4", "the entry is refused")

    def expect_the_rest_go_on(self):
        """If they are a majority they put the crook out and play. If not, the game waits."""
        world, link = self.world, self.link
        self.let_play()
        if 2 * len(self.honest) > len(world.seats):
            world.run(
                lambda: self.crook.number not in self.link.racing and self.link.die, "the rest to go on"
            )
        else:
            world.wait(3)
            self.expect(self.link is link, "G4", "the game waits")
