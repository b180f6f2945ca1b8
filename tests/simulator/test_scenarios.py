"""Corners that random runs reach too rarely, and the limits that docs/security.md admits."""

import pytest

from speedmade_protocol import limits
from speedmade_protocol.entries import Regroup, TurnEntry
from speedmade_protocol.messages import decode_message
from speedmade_protocol.statements import Head, Resign, Resignation, Share, Turn, Yes
from tests.simulator.gang import Gang
from tests.simulator.world import World


def table(seats=3, dishonest=(0, 1), length=1000):
    gang = Gang(World(0, seats, dishonest=dishonest, length=length))
    gang.world.loss = gang.world.delays = 0
    return gang, gang.world, gang.victim


def yeses(gang, link, stay, count):
    """The gang's part of an attempt."""
    signers = [seat for seat in stay if seat in gang.seats]
    return [gang.yes(link, seat, stay, count=count, opener=signers[0]) for seat in signers]


def test_a_seat_keeps_no_removal_that_its_own_yes_may_undo():
    gang, _, victim = table()
    gang.pause_at(victim)
    gang.vanish()
    link = gang.link
    removal = gang.regroup(link, (0, 1), count=1)
    opening, answer = yeses(gang, link, (0, 1, 2), count=2)
    gang.tell(statements=[opening])
    gang.tell(entries=[removal])
    assert victim.seat.best.head == removal.made
    assert victim.seat.held is link
    gang.tell(statements=[answer])
    assert (gang.link.regroup, gang.link.racing) == ((2, 0), (0, 1, 2))


def test_a_vote_that_is_completed_late_cancels_no_die():
    gang, world, victim = table(seats=4, dishonest=(0, 1, 3))
    gang.pause_at(victim)
    link, game = gang.link, world.table.game
    secrets = {seat: world.nodes[seat].seat.journal.secret_for(link.commitments[seat]) for seat in gang.seats}
    gang.vanish()
    victim.kill()  # It forgets the Shares, and so agrees to a new roll.
    victim.start()
    victim.wishes = {3}
    opening = gang.yes(link, 0, (0, 1, 2), count=1)
    gang.tell(statements=[opening])
    redo = victim.seat.pool.yeses[2]
    gang.tell(statements=yeses(gang, link, link.racing, count=2))
    victim.wishes, victim.rolls = set(), True
    head = gang.link.head
    gang.tell(statements=[gang.sign(Share(game, seat, head, secrets[seat], bytes(32))) for seat in secrets])
    die = victim.seat.die
    assert die
    late = Regroup.of([opening, gang.yes(link, 1, (0, 1, 2), count=1, opener=0), redo])
    gang.tell(entries=[late])
    assert victim.seat.tree.find(late.made)
    assert (gang.link.head, victim.seat.die) == (head, die)


def test_no_attempt_waits_for_a_seat_that_has_resigned():
    gang, world, victim = table(dishonest=(1,))
    gang.pause_at(*world.nodes)
    other = next(node for node in gang.honest if node is not victim)
    victim.wishes = gang.crook.wishes = {other.number}
    gang.crook.resigns = True
    gang.crook.step()
    world.run(lambda: gang.link.racing == (0, 2))
    assert victim.seat.journal.yes_counts.total() == 1


def test_a_seat_left_alone_overnight_signs_nothing_more():
    gang, world, victim = table()
    gang.pause_at(victim)
    gang.vanish()
    world.tick(limits.ABSENT_SECONDS)
    gang.tell(statements=yeses(gang, gang.link, (0, 1, 2), count=1)[:1])
    for _ in range(50):
        world.tick(600)
    assert victim.seat.journal.yes_counts.total() == 1


def test_a_resign_takes_the_share_to_every_seat():
    gang, world, _ = table(dishonest=(0,))
    gang.pause_at(gang.crook)
    gang.take_turn(gang.crook)
    gang.pause_at(gang.crook)
    leaver, other = gang.honest
    leaver.resigns = True
    other.inbox.clear()
    leaver.step()
    news = decode_message(world.table.game, other.inbox[0][1])
    assert [type(said) for said in news.statements[:2]] == [Share, Resign]


def test_a_lost_branch_is_fetched_though_it_is_nobodys_best():
    gang, world, victim = table(seats=4, dishonest=(0, 1, 2))
    gang.pause_at(victim)
    # The victim must not be next to roll, for then it would not Share at once.
    order = gang.link.order
    roller = gang.crook = gang.pause_at(world.nodes[order[order.index(victim.number) - 2]])
    link, everyone = gang.link, (0, 1, 2, 3)
    late_turn = gang.turn(link, gang.share(link))
    gang.vanish()
    stay = tuple(seat for seat in everyone if seat != roller.number)
    victim.wishes = {roller.number}
    first = yeses(gang, link, stay, count=1)
    gang.tell(statements=first[:1])
    removal = Regroup.of([*first, victim.seat.journal.newest[Yes]])
    gang.tell(entries=[late_turn])
    gang.tell(statements=yeses(gang, victim.seat.best, everyone, count=2))
    assert gang.link.regroup == (2, 0) and gang.link.contains(late_turn.made)
    lost = gang.link.head
    assert victim.seat.journal.anchor == lost

    victim.kill()
    victim.log = []
    world.oracle.lost_a_log.add(victim.number)
    world.connect([roller], [victim])
    roller.start()
    gang.tell(entries=[late_turn, removal], to=roller)
    victim.start()
    world.connect([roller, victim])
    assert roller.seat.best.head == removal.made
    world.run(lambda: victim.seat and victim.seat.held.head == lost)


def test_a_seat_whose_whole_disk_was_rolled_back_takes_up_what_it_is_shown():
    """It cannot tell from its files. G6 does not cover it, so to the oracle it is one of the dishonest."""
    gang, world, _ = table(dishonest=(0,))
    gang.pause_at(*gang.honest)
    backup = gang.crook.log[:], gang.crook.journal[:]
    gang.take_turn(gang.pause_at(gang.crook))
    gang.pause_at(*gang.honest)
    gang.crook.kill()
    gang.crook.log, gang.crook.journal = backup
    gang.crook.start()
    world.run(lambda: gang.crook.seat.journal.in_doubt)
    gang.take_turn(gang.pause_at(gang.crook))
    gang.expect_nobody_named()


def test_a_restored_seat_waits_for_the_one_racer_that_holds_its_turn():
    world = World(0, 3, length=1000)
    for node in world.nodes:
        node.rolls = False
    world.wait(2)
    roller = world.nodes[world.nodes[0].seat.held.roller]
    holder, other = (node for node in world.nodes if node is not roller)
    backup, before = (roller.log[:], roller.journal[:]), roller.seat.held
    world.connect([roller, holder])
    roller.rolls = True
    world.run(lambda: holder.seat.held.number > before.number)
    world.connect([roller, other])
    roller.restore(backup)
    other.wishes = roller.wishes = {holder.number}
    world.wait(30)
    assert roller.seat.yet_to_remind == [holder.number] and roller.seat.held.head == before.head
    other.wishes = roller.wishes = set()
    holder.rolls = other.rolls = True
    world.connect(world.nodes)
    world.run(lambda: roller.seat.held.number > before.number + 6)


def test_a_restored_seat_never_signs_beside_a_live_twin():
    gang, world, _ = table(dishonest=(0,))
    gang.pause_at(*gang.honest)
    copy = world.twin(gang.crook)
    copy.restore((copy.log, copy.journal))
    world.connect(world.nodes)
    signed = []
    world.on_signed = lambda node, payload: signed.append(node)
    world.run(lambda: copy.seat.has_twin)
    gang.take_turn(gang.pause_at(gang.crook))
    world.wait(10)
    assert gang.crook in signed and copy not in signed


def test_a_restored_seat_is_heard_again_however_often_it_was_started_since_the_copy():
    gang, world, victim = table(dishonest=(0,))
    backup = gang.crook.log[:], gang.crook.journal[:]
    for _ in range(3):
        gang.crook.kill()
        gang.crook.start()
        world.wait(1)
    gang.crook.restore(backup)
    world.wait(3 * limits.ABSENT_SECONDS)
    assert victim.seat.presence.is_present(gang.crook.number)


@pytest.mark.parametrize(
    ("size", "proved"), [(limits.MAX_MOVE_BYTES - 2, True), (limits.MAX_MOVE_BYTES, False)]
)
def test_a_move_too_large_for_a_proof_is_junk(size, proved):
    gang, _, victim = table()
    gang.pause_at(gang.crook)
    link = gang.link
    gang.tell(entries=[gang.turn(link, gang.share(link), move="x" * size)])
    assert bool(victim.proofs) == proved
    assert gang.link is link


def test_the_last_head_number_is_never_asked_for():
    gang, world, victim = table()
    turn = Turn(world.table.game, 0, Head(2**64 - 1, bytes(32)), (), (), signature=bytes(64))
    gang.tell(entries=[TurnEntry(turn, ())])
    assert gang.take_turn(gang.pause_at(victim))


def test_a_forged_vote_cannot_use_up_the_counts():
    gang, world, victim = table(seats=4, dishonest=(0, 1, 2))
    gang.pause_at(victim)
    gang.vanish()
    link = gang.link
    coup = gang.regroup(link, (0, 1, 2), count=2**64 - 2)
    gang.tell(entries=[coup])
    gang.tell(statements=[gang.yes(gang.link, 0, (0, 1, 2), count=2**64 - 1)])
    assert not victim.seat.journal.yes_counts
    gang.tell(statements=[gang.sign(Resign(world.table.game, seat, link.head)) for seat in gang.seats])
    assert gang.link.standing.places == (victim.number,)


def test_every_proof_that_a_seat_knows_after_a_restart_has_its_file():
    gang, _, victim = table()
    gang.pause_at(gang.crook)
    link = gang.link
    gang.tell(statements=[gang.share(link, secret=bytes(32))])
    (name,) = victim.proofs
    victim.kill()
    victim.proofs = {"renamed": victim.proofs[name]}
    victim.start()
    victim.step()
    assert name in victim.proofs


def test_a_seat_that_uses_up_its_regroups_can_still_be_put_out(monkeypatch):
    monkeypatch.setattr("speedmade_protocol.voter.MAX_OPENED_REGROUPS", 3)
    gang, world, _ = table(dishonest=(0,))
    gang.pause_at(*world.nodes)
    for _ in range(4):
        gang.open_attempt(gang.crook, gang.link.racing)
        world.wait(1)
    assert gang.link.openers == (0, 0, 0)
    gang.vanish()
    for node in gang.honest:
        node.wishes = {0}
    gang.expect_the_rest_go_on()


# The limits.


def test_an_accomplice_buys_one_new_roll_with_its_seat():
    gang, world, victim = table()
    gang.pause_at(gang.crook)
    link, game = gang.link, world.table.game
    (accomplice,) = set(gang.seats) - {gang.crook.number}
    gang.vanish()
    victim.kill()  # So it forgets the accomplice's Share, as if that had only ever gone to the roller.
    victim.start()
    resign = gang.sign(Resign(game, accomplice, link.head))
    relied_on = (Resignation(accomplice, link.head, resign.signature),)
    gang.tell(statements=[gang.yes(link, gang.crook.number, (gang.crook.number, 2), resigns=relied_on)])
    assert gang.link.racing == (gang.crook.number, 2)
    assert gang.link.commitments[2] != link.commitments[2]
    assert not victim.proofs


def test_a_majority_can_put_a_seat_out_on_its_last_roll():
    first = table(length=1)[0]
    first.world.run(lambda: first.link.order)
    gang, world, victim = table(dishonest=set(range(3)) - {first.link.roller}, length=1)
    world.run(lambda: gang.link.order)
    link = gang.link
    world.wait(1)
    gang.vanish()
    gang.take_turn(victim)
    assert gang.link.standing.places == (victim.number,)
    gang.tell(entries=[gang.regroup(link, gang.seats)])
    assert victim.number not in gang.link.standing.places
    assert not victim.proofs


def test_a_cheat_and_a_seat_that_was_put_out_can_outrank_the_true_log():
    gang, world, victim = table(length=20)
    gang.pause_at(victim)
    link = gang.link
    world.nodes[1].kill()
    world.nodes[0].wishes = victim.wishes = {1}
    gang.play_to_the_end()
    coup = gang.regroup(link, (0, 1))
    gang.tell(entries=[coup])
    assert world.proved(victim) == {(0, "C3")}
    assert gang.link.head == coup.made
