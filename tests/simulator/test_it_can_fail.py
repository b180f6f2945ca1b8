"""With a safeguard taken out, the simulator must find the harm and say how to see it again."""

import pytest

from speedmade_protocol import debts, vote, voter
from speedmade_protocol.driver import Driver
from speedmade_protocol.journal import Journal
from speedmade_protocol.recall import Recall
from speedmade_protocol.seat import Seat
from speedmade_protocol.voter import Voter
from tests.simulator.oracle import Broken
from tests.simulator.runs import Failed, mishap_seed, run, simulate

HONEST_SEEDS = [seed for seed in range(1000) if seed % 10 < 6 and seed % 20 != 5]


def never_wait(patch):
    patch.setattr(Seat, "may_act", property(lambda seat: seat.held is seat.best and seat._may_sign()))


def let_any_seats_stay(patch):
    for module in vote, voter:
        patch.setattr(module, "enough_stay", lambda link, stay, resigned: True)


def let_half_stay(patch):
    enough_stay = vote.enough_stay
    for module in vote, voter:
        patch.setattr(
            module, "enough_stay", lambda link, *rest: enough_stay(link, *rest) or half(link, *rest)
        )

    def half(link, stay, resigned):
        return 2 * len(stay) == len(link.voters) - len(resigned)


def send_before_storing(patch):
    write_all = Driver._write_all

    def send_and_write(driver, writes):
        driver._send_all(list(driver.seat.outbox.messages()))
        write_all(driver, writes)

    patch.setattr(Driver, "_write_all", send_and_write)


def journal_no_entry(patch):
    patch.setattr(Journal, "hold", lambda journal, entries: [])


def reveal_first(patch):
    patch.setattr(Seat, "_share_is_due", lambda seat, others: True)


def carry_no_secrets(patch):
    patch.setattr(Voter, "_secrets_to_carry", lambda voter, out: ())


def never_try_again(patch):
    patch.setattr(Voter, "_may_succeed", lambda voter, own: True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weaken", "guarantee"),
    [
        (never_wait, "G6"),
        (let_any_seats_stay, "G4"),
        (let_half_stay, "G4"),
        (send_before_storing, "G6"),
        (journal_no_entry, "G7"),
        (reveal_first, "G3"),
        (carry_no_secrets, "G3"),
        (never_try_again, "G7"),
    ],
)
def test_a_missing_safeguard_is_found(monkeypatch, weaken, guarantee):
    weaken(monkeypatch)
    for seed in HONEST_SEEDS:
        try:
            simulate(seed)
        except Broken as broken:
            if broken.guarantee == guarantee:
                break
    else:
        pytest.fail(f"no seed breaks {guarantee}")
    with pytest.raises(Failed) as failure:
        run([seed])
    first, *trace, again, command = str(failure.value).splitlines()
    assert first.startswith(f"seed {seed}: {guarantee} is broken")
    assert first.endswith(again.removeprefix("Broken:"))
    assert any("seat " in line for line in trace)
    assert command.endswith(f"python -m tests.simulator --first {seed} --seeds 1 --trace")
    monkeypatch.undo()
    simulate(seed)


def trust_a_restored_journal(patch):
    patch.setattr(Recall, "awaited", lambda recall, racers: [])


def let_a_seat_ignore_the_majority(patch):
    patch.setattr(debts, "_to_the_majority", lambda voter: {})


@pytest.mark.parametrize(
    ("weaken", "restores", "harm"),
    [
        (trust_a_restored_journal, True, "G6"),
        (let_a_seat_ignore_the_majority, False, "ignores the vote"),
    ],
)
def test_a_missing_safeguard_against_a_mishap_is_found(monkeypatch, weaken, restores, harm):
    weaken(monkeypatch)
    with pytest.raises(Broken, match=harm):
        for variant in range(400):
            simulate(seed := mishap_seed(variant, restores=restores))
    monkeypatch.undo()
    simulate(seed)
