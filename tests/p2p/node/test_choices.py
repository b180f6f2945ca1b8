"""What a host chooses for its table: house rules, head starts, levels, an engine and a roster."""

from dataclasses import replace

import pytest

from speedmade_p2p import node
from speedmade_p2p.actions import (
    AddPerson,
    Begin,
    Rematch,
    SetAutopilot,
    SetHeadStart,
    SetRules,
    TurnAway,
    UseChoices,
    UseCode,
)
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import (
    ActionRefused,
    ChoicesOffered,
    CodeSuggested,
    LobbyChanged,
    Notice,
    RematchOffered,
    Started,
    TableOpened,
)
from speedmade_p2p.net.door.wordlist import WORDS
from speedmade_p2p.node import Options
from speedmade_p2p.node.lobby.choices import LastTable
from speedmade_p2p.records import to_json
from speedmade_p2p.roster import roster_line
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards
from tests.p2p.node.parties import ANN, AUTOPILOT, CODE, SCOTLAND, TINY

ATTENDED = replace(ANN, attended=True)


def beginnings(started):
    return {
        player.name: cones[0] for player, cones in zip(started.players, started.position.cones, strict=True)
    }


def test_choices_are_shown_to_guests_signed_kept_for_the_rematch_and_offered_next_time(party, tmp_path):
    host, ben = party.host(), party.join("Ben", data_dir=tmp_path / "ben")
    member = host.lobby("Ann", "Ben").members[1]
    host.do(SetRules(("stop-short",)))
    host.do(SetHeadStart(member.id, 7))
    shown = ben.until(LobbyChanged, lambda lobby: lobby.members[-1].head_start)
    assert (shown.board.rules, [it.head_start for it in shown.members]) == (("stop-short",), [0, 7])
    for _ in range(2):
        host.do(Begin())
        started = ben.until(Started)
        assert beginnings(started) == {"Ann": "home", "Ben": 7} and to_json(started)["rules"] == [
            "stop-short"
        ]
        host.until(Started)
        for each in host, ben:
            each.do(SetAutopilot(True))
        for each in host, ben:
            each.until(RematchOffered)
            each.do(Rematch())
        host.lobby("Ann", "Ben")
    assert node.last_choices(Options(data_dir=tmp_path / "ben")) is None

    again = party.start(node.play(ATTENDED, players=["Ann", "Ben"], lobby=True, board=TINY))
    assert again.until(ChoicesOffered) == ChoicesOffered(("stop-short",), {"Ben": 7})
    again.do(UseChoices())
    assert [member.head_start for member in again.until(LobbyChanged).members] == [0, 7]
    again.do(Begin())
    again.until(Started)
    party.start(node.play(ATTENDED, board=TINY)).notice(
        'speedmade play --players "Ann,Ben" --board tiny --rule stop-short --head-start "Ben=7"'
    )


@pytest.mark.parametrize(
    ("action", "cause"),
    [(SetRules(("fly",)), "fly"), (SetHeadStart(0, 20), "1 to 19"), (SetHeadStart(9, 3), "no longer")],
)
def test_a_bad_choice_in_the_lobby_is_refused(party, action, cause):
    host = party.host()
    host.do(action)
    assert cause in str(host.until(ActionRefused).reason)


def test_single_items_and_names_do_for_lists_and_boards(party, data_dir):
    options = Options(data_dir=str(data_dir))
    choices = {"board": "sprint", "rules": "one-spare", "head_starts": {"ann": 1}}
    started = party.start(node.play(options, players="Ann", levels="random", **choices)).until(Started)
    assert beginnings(started) == {"Ann": 1, "Zippy": "home"}
    assert (started.position.board.name, started.position.board.rules) == ("sprint", ("one-spare",))
    with pytest.raises(SpeedmadeError, match="no:port"):
        node.resume(options, addresses="no:port")


def test_each_bot_has_its_own_level(party):
    game = party.start(node.play(Options(level="easy"), bots=3, levels=["random", "normal"], board=TINY))
    levels = {player.name: player.level for player in game.until(Started).players if not player.who}
    assert levels == {"Zippy": "random", "Wuzzy": "normal", "Quirky": "easy"}


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"head_starts": {"Max": 3}}, "Nobody is called Max.*Ann, Zippy, Wuzzy"),
        ({"head_starts": {"Ann": 20}}, "1 to 19"),
        ({"rules": ["fly"]}, "fly"),
        ({"levels": ["grand"]}, "grand"),
        ({"levels": ["random", "random"], "bots": 1}, "more levels"),
    ],
)
def test_bad_choices_are_refused_at_once(choices, cause):
    with pytest.raises(SpeedmadeError, match=cause):
        node.play(ANN, board=TINY, **choices)


def test_a_head_start_for_someone_who_never_came_is_pointed_out(party):
    host = party.host(seats=2, bots=1, head_starts={"Max": 3})
    host.until(Started)
    host.notice("Nobody at the table is called Max")


def test_a_roster_seats_only_its_keys_under_their_names(party, tmp_path):
    roster, bens_line = tmp_path / "roster.txt", roster_line("Ben")
    roster.write_text(f"{roster_line('Ann')}\n{bens_line}\n", encoding="utf-8")
    host = party.host(roster=str(roster))
    assert "only the keys on its roster" in party.join("Ben", data_dir=tmp_path / "impostor").error()
    host.notice(f"lacks this line: {roster_line('Ben', data_dir=tmp_path / 'impostor')}")
    assert "under another name" in party.join("BEN").error()
    ben = party.join("Ben")
    host.lobby("Ann", "Ben")
    assert len(host.all(LobbyChanged)) == 2
    ben.do(AddPerson("Kim"))
    ben.notice("Kim gets no seat. That table seats only")
    host.do(Begin())
    ben.until(Started)


def test_a_german_table_has_german_codes(party):
    host = party.host(language="de")
    party.join("Eve")
    host.do(TurnAway(host.lobby("Ann", "Eve").members[1].id))
    assert {*party.code.split(), *host.until(TableOpened).code.split()} <= set(WORDS["de"])


def test_a_misspelt_code_waits_for_its_hint_to_be_taken(party):
    party.host(code=CODE)
    party.code = "maple oter river"
    ben = party.join("Ben", attended=True)
    suggested = ben.until(CodeSuggested).code
    ben.notice("Wrong code")
    ben.do(UseCode(suggested))
    ben.lobby("Ann", "Ben")


def test_a_name_may_have_the_scottish_flag(party):
    party.host(AUTOPILOT, seats=3, players=[f"Isla {SCOTLAND}"] * 2)
    names = {player.name for player in party.join(SCOTLAND).until(Started).players}
    assert names == {SCOTLAND, f"Isla {SCOTLAND}", f"Isla {SCOTLAND} 2"}
    with pytest.raises(SpeedmadeError, match="will not do"):
        Options(name="Isla" + SCOTLAND[1:])


def test_a_guest_keeps_the_board_of_anothers_table(party, tmp_path):
    party.host(seats=2)
    party.join("Ben", data_dir=tmp_path / "ben").until(Started)
    assert all_boards(tmp_path / "ben")["tiny"] == TINY
    assert (
        party.start(node.play(Options(data_dir=tmp_path / "ben"), board="Tiny")).until(Started).position.board
        == TINY
    )


def test_a_head_start_whose_player_is_forgotten_brings_no_empty_advice(party):
    DataFolder().save(LastTable(head_starts={"Mia": 10}))
    game = party.start(node.play(ATTENDED, board=TINY))
    game.until(Started)
    assert game.all(Notice) == []
