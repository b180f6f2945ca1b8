"""Listing, ordering, finding and forgetting the stored games."""

import os

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage import DataFolder, SeatInUse, catalogue
from tests.p2p.storage.samples import ENTRIES, FORGE, LINK, create, names, reopen, snapshot
from tests.vectors.forge import ANN, BEN, CEM, Forge, log_file, records


def test_the_copies_of_a_game_are_one_game_whose_log_is_the_highest_ranked():
    voted = FORGE.vote(LINK.ancestor(3), [BEN, CEM])
    longer = FORGE.add(LINK.ancestor(3), LINK.entry)
    for seat, link in enumerate([longer, voted, LINK.ancestor(2)]):
        create(seat, entries=records(link)).close()
    (game,) = DataFolder().games()
    assert (game.log.name, len(game.copies), game.local, game.finished) == (
        "seat-1.smlog",
        3,
        (0, 1, 2),
        False,
    )
    assert DataFolder().find_log(FORGE.game.hex()[:5].upper()) == game.log


def test_a_copy_with_a_forged_vote_ranks_below_the_true_one():
    won = FORGE.play(link=LINK)
    create(0, entries=records(FORGE.vote(LINK, [BEN, CEM]))).close()
    create(1, entries=records(won)).close()
    (game,) = DataFolder().games()
    assert (game.log.name, game.finished) == ("seat-1.smlog", True)
    assert [game.players[seat].name for seat in game.places] == [
        won.table.rows[row].name for row in won.standing.places
    ]


def test_games_are_read_again_only_once_changed(stored, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(catalogue, "read_file", None)
        (game,) = DataFolder().games()
    game.log.write_bytes(log_file(FORGE.play(5)))
    assert (game.entries, DataFolder().find_game(game.game).entries) == (5, 6)


def test_the_clock_orders_only_games_that_the_history_lacks(stored):
    def entries():
        return [game.entries for game in DataFolder().games()]

    other = Forge(label="other")
    create(forge=other, entries=records(other.play(2))).close()
    for path in stored.glob(f"**/{other.game.hex()[:16]}/**/*"):
        os.utime(path, (0, 1e9))
    assert entries() == [3, 5]
    reopen().close()
    assert entries() == [3, 5]
    with reopen() as store:
        store.append_journal([b"start"])
        assert entries() == [5, 3]
        with DataFolder().open_seat(other.game, 0) as meanwhile:
            meanwhile.append_journal([b"start"])
        assert entries() == [3, 5]
    assert entries() == [5, 3]
    (stored / "private/played.txt").unlink()
    assert entries() == [5, 3]


def test_only_unfinished_games_and_the_last_finished_one_are_resumable(stored, monkeypatch):
    early, late, watched = (Forge(2, label).play() for label in "abc")
    for label, link in zip("ab", (early, late), strict=True):
        create(forge=Forge(2, label), entries=records(link)).close()
    with DataFolder().spectator_log(watched.table.game) as log:
        log.append_log(records(watched))
    assert [game.game for game in DataFolder().resumable()] == [late.table.game.hex(), FORGE.game.hex()]
    DataFolder().find_game(early.table.game.hex()).log.write_bytes(log_file(early.parent))
    assert [game.finished for game in DataFolder().resumable()] == [True, False, False]


def test_a_stored_game_counts_every_seat_in_turn_order():
    left = FORGE.vote(LINK, [ANN, BEN], resigns=[FORGE.resign(LINK, CEM)])
    create(CEM, entries=records(left)).close()
    (game,) = DataFolder().games()
    assert LINK.order.index(CEM) != CEM and game.local == game.resigned == (LINK.order.index(CEM),)
    assert (game.voted_out, game.racing, game.behind) == ((), False, False)
    create(BEN, entries=ENTRIES).close()
    (game,) = DataFolder().games()
    assert (sorted(names(game)), game.racing, game.behind) == (["Ben", "Cem"], True, True)


def test_a_forgotten_game_is_in_no_list_and_its_seat_can_never_be_taken_anew(stored):
    with reopen(), pytest.raises(SeatInUse):
        DataFolder().forget(FORGE.game.hex())
    assert len(DataFolder().games()) == 1
    before = snapshot(stored)
    DataFolder().forget(FORGE.game.hex()[:4])
    assert DataFolder().games() == DataFolder().resumable() == []
    assert before.items() <= snapshot(stored).items()
    with pytest.raises(SpeedmadeError, match="No stored game"):
        DataFolder().find_game(FORGE.game.hex())
    with pytest.raises(SpeedmadeError, match="taken before"):
        create()


def test_an_id_must_fit_exactly_one_game():
    forges = [Forge(2, label) for label in range(17)]
    starts = [forge.game.hex()[0] for forge in forges]
    shared = max(starts, key=starts.count)
    for forge in forges:
        if forge.game.hex().startswith(shared):
            create(forge=forge).close()
    with pytest.raises(SpeedmadeError, match="Give more of it"):
        DataFolder().find_log(shared)
    game = forges[starts.index(shared)].game.hex()
    with pytest.raises(SpeedmadeError, match="No readable log"):
        DataFolder().find_log(game)
    for wrong in (game[:16] + "x", "", "nothing.smlog"):
        with pytest.raises(SpeedmadeError, match="neither a file nor"):
            DataFolder().find_log(wrong)
