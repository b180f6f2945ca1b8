"""With any one safeguard against a spoiler taken out, the simulator must find the harm."""

import math

import pytest

from speedmade_protocol import clocks, debts, gossip, seat, voter
from speedmade_protocol.budget import Budget
from speedmade_protocol.clocks import Clock
from speedmade_protocol.pool import Pool
from speedmade_protocol.voter import Pace, Voter
from tests.simulator.oracle import Broken
from tests.simulator.runs import simulate, spoiler_seed


def blame_whoever_has_not_answered(patch):
    def unanswered(voter):
        top = max(voter.pool.yeses.values(), key=lambda yes: yes.attempt.number, default=None)
        return dict.fromkeys(voter.yet_to_answer(top) if top else (), 2.0)

    patch.setattr(debts, "_of_the_vote", unanswered)


def blame_beside_a_cheat(patch):
    patch.setattr(
        clocks, "debts", lambda seat: debts._of_the_roll(seat.voter) or debts._of_the_vote(seat.voter)
    )


def count_every_debt(patch):
    patch.setattr(debts, "DEBT_SECONDS", 0.0)
    patch.setattr(clocks, "DEBT_SECONDS", 0.01)


def forgive_a_debt_that_its_own_regroups_interrupt(patch):
    of_the_roll = debts._of_the_roll
    patch.setattr(debts, "_of_the_roll", lambda voter: dict.fromkeys(of_the_roll(voter), debts.DEBT_SECONDS))


def fill_the_clock_of_an_absent_seat(patch):
    patch.setattr(Clock, "run_while_absent", lambda clock, seconds: clock.begin_roll(own=True))


def fill_clocks_at_any_regroup(patch):
    run = Clock.run

    def fill_and_run(clock, seconds, counts_after, head, heard):
        if head != clock._head:
            clock.begin_roll(own=True)
        run(clock, seconds, counts_after, head, heard=heard)

    patch.setattr(Clock, "run", fill_and_run)


def fill_the_usual_clock_at_every_turn(patch):
    patch.setattr(clocks, "TOP_UP_SECONDS", math.inf)
    begin_roll = Clock.begin_roll
    patch.setattr(Clock, "begin_roll", lambda clock, own: begin_roll(clock, own=True))


def let_a_turn_end_a_wish_at_once(patch):
    patch.setattr(clocks, "DEBT_SECONDS", 0.01)


def journal_no_entry_with_a_yes(patch):
    patch.setattr(seat, "_beyond", lambda stored, tip: [])


def follow_any_count(patch):
    patch.setattr(Voter, "_reach", voter.MAX_COUNT)


def answer_repeats_at_once(patch):
    patch.setattr(Pace, "answer_at", lambda pace, attempt: 0.0)


def let_one_seat_open_every_regroup(patch):
    patch.setattr(Voter, "_has_regroups_left", lambda voter, opener: True)


def let_whoever_answered_open_anew(patch):
    patch.setattr(Voter, "who_sees_through", lambda voter, yes: yes.seat)


def leave_two_yeses_to_the_witness(patch):
    add_yes = Pool._add_yes

    def add_unless_the_number_is_held(pool, yes, link, best):
        held = pool.yeses.get(yes.seat)
        return not (held and held.attempt.number == yes.attempt.number) and add_yes(pool, yes, link, best)

    patch.setattr(Pool, "_add_yes", add_unless_the_number_is_held)


def let_an_opener_overtake_its_attempt(patch):
    patch.setattr(Pool, "_overtaken", property(lambda pool: [], lambda pool, yeses: None), raising=False)


def give_no_peer_a_budget(patch):
    patch.setattr(Budget, "spend", lambda budget, peer, work: True)


def pass_on_a_flood(patch):
    patch.setattr(gossip, "MAX_RELAYS", math.inf)


CASES = [
    (blame_whoever_has_not_answered, "frames_another_seat", "names honest"),
    (blame_beside_a_cheat, "gives_two_moves", "names honest"),
    (count_every_debt, "stalls_between_regroups", "names honest"),
    (forgive_a_debt_that_its_own_regroups_interrupt, "stalls_between_regroups", "holds up"),
    (fill_the_clock_of_an_absent_seat, "drops_out_now_and_then", "holds up"),
    (fill_clocks_at_any_regroup, "stalls_between_regroups", "holds up"),
    (fill_the_usual_clock_at_every_turn, "takes_all_its_time", "takes too long"),
    (journal_no_entry_with_a_yes, "shows_a_regroup_to_a_seat_that_crashes", "names honest"),
    (let_a_turn_end_a_wish_at_once, "dodges_the_vote", "slips away"),
    (follow_any_count, "drives_up_one_count", "holds up"),
    (answer_repeats_at_once, "opens_endless_attempts", "use up its Yeses"),
    (let_one_seat_open_every_regroup, "makes_endless_regroups", "Regroups are being used up"),
    (let_whoever_answered_open_anew, "makes_others_open", "(made to open|names honest)"),
    (leave_two_yeses_to_the_witness, "gives_two_yeses", "names honest"),
    (let_an_opener_overtake_its_attempt, "collects_regroups", "room for branches"),
    (give_no_peer_a_budget, "floods", "checks and answers"),
    (pass_on_a_flood, "floods", "no time left"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("weaken", "script", "harm"), CASES, ids=[case[0].__name__ for case in CASES])
def test_a_missing_safeguard_is_found(monkeypatch, weaken, script, harm):
    weaken(monkeypatch)
    with pytest.raises(Broken, match=f"G8 is broken: .*{harm}"):
        # One variant in fifty shows that harm, so its search begins near one that does.
        first = 199 if weaken is let_whoever_answered_open_anew else 0
        for variant in range(first, first + 300):
            simulate(seed := spoiler_seed(script, variant))
    monkeypatch.undo()
    simulate(seed)
