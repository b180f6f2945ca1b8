"""Ways to cheat, each with the outcome that it must have. The oracle watches all the while."""

from dataclasses import replace

from speedmade_protocol import codec, files
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.entries import TableEntry, decode_entry
from speedmade_protocol.faults import Fault
from speedmade_protocol.messages import Batch, encode_message
from speedmade_protocol.proofs import claim, load_proof
from speedmade_protocol.statements import Resign, Resignation, Share
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

PLOTS = {}


def plot(length=1000, seats=(2, 3, 4, 5, 6)):
    """By default the race is too long to end by itself."""

    def register(function):
        PLOTS[function.__name__] = function, length, seats
        return function

    return register


@plot()
def false_reveal(gang):
    gang.pause_at(gang.crook)
    link = gang.link
    share = gang.share(link, secret=gang.random.randbytes(32))
    if gang.random.random() < 0.5:
        gang.tell(statements=[share])
    else:
        gang.tell(entries=[gang.turn(link, share)])
    gang.expect_named("C4")
    gang.expect_no_turn_after(link)
    gang.expect_the_rest_go_on()


@plot()
def copied_commitment(gang):
    """Even once the victim has revealed the secret, the crook cannot open its copy."""
    gang.pause_at(gang.crook)
    link = gang.link
    copied = gang.crook.seat.pool.shares_on(link)[gang.victim.number].commitment
    entry = gang.turn(link, gang.share(link, commitment=copied))
    gang.vanish()
    gang.tell(entries=[entry])
    link = gang.link
    gang.expect(link.commitments[gang.crook.number] == copied, "G4", "the copy stands in the log")
    # If the victim is to roll it reveals last, and the crook has to guess.
    gang.tell(statements=[gang.share(link, secret=gang.world.oracle.model.secrets.get(copied, bytes(32)))])
    gang.expect_named("C4")
    gang.expect_no_turn_after(link)
    gang.expect_the_rest_go_on()


@plot()
def illegal_move(gang):
    gang.pause_at(gang.crook)
    link = gang.link
    move = gang.random.choice([(), (50,), ("home", "home"), 3])
    gang.tell(entries=[gang.turn(link, gang.share(link), move=move)])
    gang.expect_named("C5")
    gang.expect_no_turn_after(link)
    gang.expect_the_rest_go_on()


@plot()
def move_out_of_turn(gang):
    roller = gang.pause_at(*gang.honest)
    die, link = gang.reveal(roller), gang.link
    gang.tell(entries=[gang.turn(link)])
    gang.expect_named("C5")
    gang.expect_no_turn_after(link)
    gang.expect(gang.take_turn(roller) == die, "G2", "the roller keeps its die")


@plot()
def two_moves_for_one_roll(gang):
    gang.pause_at(gang.crook)
    link = gang.link
    share = gang.share(link)
    one, other = (gang.turn(link, share, choice=choice) for choice in (0, 1))
    gang.vanish()
    gang.tell(entries=[one])
    gang.tell(entries=[other], to=gang.random.choice(gang.honest))
    gang.expect_named("C1")
    gang.expect(gang.link.contains(one.made), "G4", "the victim keeps the move that it heard first")


@plot()
def share_withheld_after_seeing_the_die(gang):
    """Silence is no cheat. The roller can have the die that it saw, or lose its seat."""
    world, crook = gang.world, gang.pause_at(gang.crook)
    link = gang.link
    gang.share(link, commitment=crook.seat.journal.commit(Share, link.head))
    die = world.oracle.model.die(world.oracle.model.logs[link.head])
    crook.kill()
    world.wait(6)
    crook.start()
    gang.open_attempt(crook, link.racing)
    gang.expect_nobody_named()
    gang.expect_no_turn_after(link)
    if gang.random.random() < 0.5:
        gang.expect(gang.take_turn(crook) == die, "G2", "stalling leaves the die as it was")
    else:
        gang.vanish()
        for node in gang.honest:
            node.wishes = set(gang.seats)
        gang.expect_the_rest_go_on()


@plot()
def forged_or_reused_resign(gang):
    world, crook = gang.world, gang.crook
    gang.pause_at(*world.nodes)
    link, game = gang.link, world.table.game
    others = [seat for seat in world.seats if seat != crook.number]
    forged = [Resign(game, seat, link.head).signed(world.keys[crook.number]) for seat in others]
    earlier = [Resign(bytes(32), seat, link.head).signed(world.keys[seat]) for seat in others]
    for resigns in forged, earlier, [replace(resign, game=game) for resign in earlier]:
        held = tuple(Resignation(resign.seat, resign.head, resign.signature) for resign in resigns)
        for node in gang.honest:
            gang.tell(
                entries=[gang.regroup(link, (crook.number,), resigns=held)], statements=resigns, to=node
            )
    gang.expect_nobody_named()
    gang.expect(not any(node.seat.wishes for node in gang.honest), "G6", "nobody is taken to have resigned")
    gang.take_turn(gang.pause_at(*world.nodes))
    gang.expect(gang.link.racing == link.racing, "G4", "all race on")


@plot()
def loser_resigns_and_votes_the_winner_out(gang):
    world = gang.world
    gang.pause_at(*world.nodes)
    link = gang.link
    gang.vanish()
    gang.tell(statements=[gang.sign(Resign(world.table.game, seat, link.head)) for seat in gang.seats])
    world.run(lambda: all(node.seat.held.number > link.number for node in gang.honest), "the Regroup")
    true_log = gang.link
    coup = gang.regroup(link, gang.seats)
    gang.tell(entries=[coup], statements=coup.yeses())
    gang.expect_named("C6", gang.seats)
    gang.expect(gang.link.contains(true_log.head), "G5", "the vote changes no entry")
    if len(gang.honest) == 1:
        gang.expect(gang.link.standing.places == (gang.victim.number,), "G5", "the winner keeps its place")


@plot()
def resign_to_cancel_a_six(gang):
    world, crook = gang.world, gang.crook
    while gang.reveal(roller := gang.pause_at(*gang.honest)) != 6:
        gang.take_turn(roller)
    link = gang.link
    resign = gang.sign(Resign(world.table.game, crook.number, link.head))
    crook.kill()
    # The gang picks the moment when the honest seats have just been restarted, one of them without its log.
    for node in world.running:
        node.kill()
        if node is roller and len(world.seats) > 2:
            node.log = node.log[:1]
            world.oracle.lost_a_log.add(node.number)
        node.start()
    world.run(lambda: roller.seat.held.head == link.head, "the log")
    gang.tell(statements=[resign], to=roller)
    if accomplices := [node for node in gang.members if node is not crook]:
        gang.open_attempt(accomplices[0], tuple(seat for seat in link.racing if seat != crook.number))
    world.run(lambda: crook.number not in roller.seat.held.racing, "the Regroup")
    gang.expect(roller.seat.held.over or gang.take_turn(roller) == 6, "G3", "the six stands")


@plot(length=20)
def majority_rewrites_a_finished_game(gang):
    world = gang.world
    world.run(lambda: all(node.seat.held.order for node in world.nodes), "the Order")
    fork = gang.link
    twins = [world.twin(node) for node in gang.members]
    gang.let_play()
    world.run(lambda: all(node.seat.held.over for node in gang.honest), "the end")
    true_log = gang.link
    if gang.is_majority:
        world.connect(twins)
        for twin in twins:
            twin.wishes = set(world.honest)
        world.run(lambda: twins[0].seat.held.over, "the end of the forged log")
        forged = twins[0].seat.held
        gang.expect(forged.rank > true_log.rank, "G5", "the forged log would outrank the true one")
        for link in forged.since(fork.number):
            gang.tell(entries=[link.entry])
    else:
        coup = gang.regroup(fork, gang.seats)
        gang.tell(entries=[coup], statements=coup.yeses())
    gang.expect_named("C3", gang.seats)
    kept = all(node.seat.held.head == true_log.head for node in gang.honest)
    gang.expect(kept and not world.counts["logs replaced"], "G5", "the true log is never given up")


@plot(seats=(3, 5))
def votes_on_two_sides_of_a_partition(gang):
    world = gang.world
    gang.pause_at(*world.nodes)
    fork, half = gang.link, len(gang.honest) // 2
    sides = [*gang.members, *gang.honest[half:]], [*map(world.twin, gang.members), *gang.honest[:half]]
    world.connect(*sides)
    for side in sides:
        for node in side:
            node.wishes = set(world.seats) - {other.number for other in side}
    world.run(lambda: sides[1][0].seat.held.number > fork.number, "one side to vote")

    def all_have_played():
        for node in world.nodes:
            node.rolls = node.moves = node.seat.held.number < fork.number + 3
        return not any(node.rolls for node in world.nodes)

    world.run(all_have_played, "both sides to play on")
    for node in gang.honest:
        node.wishes = set()
    if half == 0:
        gang.tell(entries=[link.entry for link in sides[1][0].seat.held.since(fork.number)])
    gang.expect_named("C1 C2 C3", gang.seats)
    if half == 0:
        gang.expect(gang.victim.number in gang.link.racing, "G5", "a vote of proved cheats has no effect")


@plot()
def second_table_with_the_old_commitments(gang):
    """The gang knows the victim's first secret, and offers another Table while the victim has no log."""
    world, victim = gang.world, gang.victim
    gang.pause_at(*world.nodes)
    link, old = gang.link, decode_entry(world.first_record)
    table = replace(world.table, board=world.table.board + 1)
    signed = [
        world.keys[n].sign(table.payload) if n in gang.seats else old.signatures[n] for n in world.seats
    ]
    entry = TableEntry(table, tuple(signed))
    gang.expect(_refused(lambda: Tree(entry, world.referee, world.verifier())), "G1", "no auditor takes it")
    victim.kill()
    victim.log = []
    world.oracle.lost_a_log.add(victim.number)
    victim.start()
    for game in table.game, world.table.game:
        gang.deliver(encode_message(game, Batch(entry.made, (entry,))))
    gang.expect(victim.seat is None and not victim.log, "G1", "the victim does not sit down at it")
    world.run(lambda: victim.seat and victim.seat.held.head == link.head, "the true log")
    gang.take_turn(gang.pause_at(victim))


@plot()
def forged_proof_against_an_honest_seat(gang):
    """It is made of the victim's real statements, of altered ones, and of real ones from another game."""
    world, victim, random = gang.world, gang.victim, gang.random
    gang.take_turn(gang.pause_at(victim))
    gang.pause_at(*world.nodes)
    gang.open_attempt(gang.crook, gang.link.racing)
    world.run(lambda: gang.link.regroup.tally, "the Regroup")
    gang.take_turn(gang.pause_at(victim))
    real = [said for link in gang.link.since() for said in link.statements if said.seat == victim.number]
    shares = [said for said in real if isinstance(said, Share)]
    altered = [replace(share, secret=bytes(32)) for share in shares]
    fakes = [
        *altered,
        *(said.signed(world.keys[gang.crook.number]) for said in altered),
        *(replace(said, game=bytes(32)).signed(world.keys[victim.number]) for said in altered),
    ]
    pairs = [*zip(shares * 3, fakes, strict=True), *(random.choices(real, k=2) for _ in range(30))]
    claims = [Proof(Cheat.FALSE_REVEAL, (fake,)) for fake in fakes]
    claims += [Proof(Cheat.TWO_FOR_ONE_ENTRY, tuple(pair)) for pair in pairs]
    claims += [Proof(cheat, tuple(random.choices(real, k=k))) for cheat in Cheat for k in (0, 1, 2, 2, 2)]
    auditor = Tree(decode_entry(victim.log[0]), world.referee, world.verifier())
    records = files.parse(files.header("proof") + files.frame(victim.log)).records
    for proof in claims:
        gang.tell(proofs=[proof], to=random.choice(gang.honest))
        refused = _refused(load_proof, [*records, codec.pack(claim(proof))], auditor)
        gang.expect(refused, "G6", f"an auditor refuses the false {proof.cheat}")
        records = []
    gang.expect_nobody_named()
    gang.take_turn(gang.pause_at(victim))


@plot()
def two_yeses_to_one_attempt_number(gang):
    gang.pause_at(*gang.world.nodes)
    link, crook = gang.link, gang.crook.number
    gang.vanish()
    for stay in link.racing, tuple(seat for seat in link.racing if seat != gang.victim.number):
        gang.tell(statements=[gang.yes(link, crook, stay)])
    gang.expect_named("C2")


@plot()
def sole_stayer_votes_again(gang):
    world, crook = gang.world, gang.crook
    gang.pause_at(*world.nodes)
    link = gang.link
    for node in world.nodes:
        node.resigns = node is not crook
    world.tick(0)
    world.run(lambda: all(node.seat.held.over for node in gang.honest), "the crook to win")
    gang.tell(statements=[gang.yes(link, crook.number, link.racing)])
    gang.expect_named("C7")
    gang.expect(gang.link.standing.places == (), "G5", "the crook forfeits the win, and nobody else gets it")


def _refused(check, *arguments):
    try:
        check(*arguments)
    except Fault:
        return True
    return False
