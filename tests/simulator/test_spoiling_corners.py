"""Safeguards against a spoiler that matter only after a crash, or after days. Each is also taken out."""

import math
from dataclasses import replace

import pytest

from speedmade_protocol import limits, tree, voter
from speedmade_protocol.journal import Journal
from speedmade_protocol.messages import News, encode_message
from speedmade_protocol.statements import Attempt, AttemptNumber, Resignation
from speedmade_protocol.voter import Voter
from tests.simulator.oracle import Broken, demand
from tests.simulator.spoiler import Spoiler
from tests.simulator.world import World


def table(seats=3):
    """Mal is to roll. Nobody plays unless told to."""
    world = World(1, seats, dishonest=[seats - 1], length=1000)
    crook = world.nodes[-1]
    mal = crook.spoiler = Spoiler(crook.seat, crook, crook.put_on_wire, world.random)
    mal.plays = False
    world.run(mal.could_roll)
    world.wait(1)
    return world, mal, world.nodes[mal.ann], world.nodes[mal.ben]


def put_out(world, mal, *honest):
    mal.leave()
    for node in honest:
        node.wishes = {mal.row}
    world.run(lambda: all(mal.row not in node.seat.held.racing for node in honest), "the removal")


def draw_up_anns_count():
    """Ben hears nothing of it."""
    world, mal, ann, ben = table()
    world.connect([world.nodes[mal.row], ann])
    for _ in range(3):
        mal.tell([mal.ann], mal.yes(step=limits.MAX_COUNT_STEP))
        world.wait(2)
    assert ann.seat.journal.newest_yes.tally == 3 * limits.MAX_COUNT_STEP
    return world, mal, ann, ben


def a_seat_opens_after_its_count_was_drawn_up(patch):
    world, mal, ann, ben = draw_up_anns_count()
    world.links = {(ben, ann)}
    ann.wishes = ben.wishes = {mal.row}
    world.run(lambda: ann.seat.journal.newest_yes.opener == ann.row)
    world.connect([ann, ben])
    put_out(world, mal, ann, ben)


def follow_no_count_that_two_have_signed(patch):
    reach = property(lambda it: max(it.journal.newest_yes, it.link.regroup).tally + voter.MAX_COUNT_STEP)
    patch.setattr(Voter, "_reach", reach)


def a_seat_is_restarted_after_its_count_was_drawn_up(patch):
    world, mal, ann, ben = draw_up_anns_count()
    ann.kill()
    ann.start()
    world.connect([ann, ben])
    put_out(world, mal, ann, ben)


def forget_the_followed_yes(patch):
    patch.setattr(Journal, "follow", lambda journal, yes: ("seen", tuple(journal.seen_secrets.items())))


def a_spoiler_uses_up_the_yeses_to_its_attempts(patch):
    patch.setattr(voter, "MAX_YESES", 4)
    world, mal, ann, ben = table()
    for _ in range(6):
        mal.strand(mal.ann)
        world.wait(4)
    assert ann.seat.journal.yes_counts.total() == 4
    put_out(world, mal, ann, ben)


def count_all_yeses_together(patch):
    patch.setattr(Voter, "_has_yeses_left", lambda it, stay: it.journal.yes_counts.total() < voter.MAX_YESES)


def a_spoiler_returns_just_as_each_vote_begins(patch):
    """Ben has forgiven it by the time that he hears of the vote, so each costs Ann a Regroup."""
    patch.setattr(voter, "EASY_REGROUPS", 1)
    patch.setattr(voter, "MAX_OPENED_REGROUPS", 8)
    world, mal, ann, ben = table()
    mal.votes, end = True, world.now + 60
    while world.now < end:
        ben.wishes = {mal.row}
        world.wait(1)
        ben.wishes, ann.wishes = set(), {mal.row}
        ann.step()
        ann.wishes = set()
        world.wait(2)
    demand(not ann.seat.pool.yeses and ann.seat.may_act, "G8", "Ann waits for good")


def never_slow_down(patch):
    patch.setattr(Voter, "_may_begin", lambda it, out: True)


def a_spoiler_wishes_a_seat_out_and_never_answers(patch):
    """Ann takes her attempt back before Ben, who cannot answer it, would count it against her."""
    world, mal, ann, ben = table()
    mal.seat.wish([mal.ben])
    ann.wishes = {mal.ben}
    world.run(lambda: ann.seat.journal.yes_counts)
    end = world.now + 2 * limits.REMOVAL_SECONDS
    world.run(lambda: ben.seat.journal.yes_counts or world.now >= end)
    demand(ben.seat.journal.yes_counts, "G8", "Ann still waits on her attempt")


def never_take_an_attempt_back(patch):
    patch.setattr(voter, "REMOVAL_SECONDS", math.inf)


def a_spoiler_would_vote_out_a_seat_that_has_resigned(patch):
    """That seat would remain a voter, and two of four could not put Mal out."""
    world, mal, ann, ben = table(4)
    (leaver,) = set(world.nodes[:3]) - {ann, ben}
    leaver.resigns = True
    leaver.step()
    secrets = mal.seat.voter._secrets_to_carry([leaver.row])
    stay = tuple(row for row in world.seats if row != leaver.row)
    mal.tell(mal.others, mal.yes(attempt=Attempt(AttemptNumber(100, mal.row), stay, (), secrets)))
    world.wait(2)
    put_out(world, mal, ann, ben)


def answer_whether_or_not_it_relies_on_resigns(patch):
    is_current = Voter._is_current

    def as_if_it_did(it, yes):
        resigns = tuple(Resignation(row, resign.head, b"") for row, resign in it.resigns.items())
        return is_current(it, replace(yes, attempt=yes.attempt._replace(resigns=resigns)))

    patch.setattr(Voter, "_is_current", as_if_it_did)


def a_vote_forks_a_tree_that_is_full(patch):
    patch.setattr(tree, "MAX_BRANCHES", 1)
    patch.setattr(tree, "MAX_OUTRANKING_BRANCHES", 1)
    world, mal, ann, ben = table()
    mal.leave()
    world.connect([ann, ben])
    ann.wishes = ben.wishes = {mal.row}
    world.run(lambda: ann.seat.journal.yes_counts or ben.seat.journal.yes_counts)
    first, second = (ann, ben) if ann.seat.journal.yes_counts else (ben, ann)
    second.step(second.inbox)
    first.step([(mal.row, encode_message(world.table.game, News((mal.turn(),))))])
    put_out(world, mal, ann, ben)


def give_our_own_regroup_no_more_room(patch):
    add = tree.Tree.add
    patch.setattr(tree.Tree, "add", lambda it, entry, own=False: add(it, entry))


def a_proved_cheat_would_vote_out_a_seat_that_has_left(patch):
    """As Ben does, once one of two Turns has ended the game for him."""
    world, mal, ann, ben = table()
    mal.stop_helping()
    mal.tell([mal.ann], mal.turn(0).turn, mal.turn(-1).turn)
    ben.kill()
    mal.votes, ann.wishes = True, {mal.ben}
    mal.seat.wish([mal.ben])
    world.wait(10)
    assert ann.proofs
    demand(mal.ben in ann.seat.best.racing, "G8", "Ben is put out")


def vote_with_a_cheat(patch):
    patch.setattr(Voter, "_keeps_a_cheat", lambda it, out: False)


def a_spoiler_outbids_the_vote_against_it(patch):
    world, mal, ann, ben = table()
    world.links = {(ben, ann)}
    ann.wishes = ben.wishes = {mal.row}
    world.run(lambda: ann.seat.journal.yes_counts)
    mal.deliver = lambda peer, data: world.nodes[peer].step([(mal.row, data)])
    mal.tell([mal.ann], mal.yes(step=10))
    demand(ann.seat.journal.newest_yes.opener == ann.row, "G8", "Ann gives up her attempt for Mal's")


def answer_a_seat_that_is_to_go(patch):
    deserves_answer = Voter.deserves_answer

    def as_if_none_were_agreed(it, opening):
        return deserves_answer(replace(it, wishes={it.seat: ()}), opening)

    patch.setattr(Voter, "deserves_answer", as_if_none_were_agreed)


CASES = [
    (a_spoiler_outbids_the_vote_against_it, answer_a_seat_that_is_to_go),
    (a_seat_opens_after_its_count_was_drawn_up, follow_no_count_that_two_have_signed),
    (a_proved_cheat_would_vote_out_a_seat_that_has_left, vote_with_a_cheat),
    (a_spoiler_would_vote_out_a_seat_that_has_resigned, answer_whether_or_not_it_relies_on_resigns),
    (a_vote_forks_a_tree_that_is_full, give_our_own_regroup_no_more_room),
    (a_seat_is_restarted_after_its_count_was_drawn_up, forget_the_followed_yes),
    (a_spoiler_uses_up_the_yeses_to_its_attempts, count_all_yeses_together),
    (a_spoiler_returns_just_as_each_vote_begins, never_slow_down),
    (a_spoiler_wishes_a_seat_out_and_never_answers, never_take_an_attempt_back),
]


@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "weaken"), CASES, ids=[case[0].__name__ for case in CASES])
def test_a_safeguard_is_enough_and_needed(monkeypatch, scenario, weaken):
    scenario(monkeypatch)
    weaken(monkeypatch)
    with pytest.raises(Broken):
        scenario(monkeypatch)
