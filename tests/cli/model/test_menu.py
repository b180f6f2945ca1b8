import pytest

from speedmade_cli.model import menu, texts
from speedmade_cli.model.table import TableState
from speedmade_p2p import node
from speedmade_p2p.actions import AddBot, AddPerson, Begin, SetHeadStart
from speedmade_p2p.events import LobbyChanged, Member, Started
from speedmade_p2p.rules import load_board
from speedmade_p2p.storage import DataFolder
from tests.p2p.node.parties import TINY, Party


def test_the_last_table_is_offered_whole_and_no_head_start_without_its_player():
    with Party() as party:
        terms = {"rules": "one-spare", "head_starts": {"Tom": 3}}
        host = party.host(node.Options(name="Ann", attended=True), **terms)
        host.do(AddPerson("Mia"))
        host.do(AddBot("easy"))
        host.lobby("Ann", "Mia", "Zippy")
        party.join("Ben")
        _, mia, _, ben = host.lobby("Ann", "Mia", "Zippy", "Ben").members
        for action in SetHeadStart(mia.id, 10), SetHeadStart(ben.id, 5), Begin():
            host.do(action)
        host.until(Started)
    shared = "--levels easy --board tiny --rule one-spare --head-start Mia=10"
    at_home, hosting = (" ".join(menu.offered_table(DataFolder(), way).flags()) for way in ("here", "host"))
    assert (at_home, hosting) == (f"--players Ann,Mia {shared}", f"--players Ann {shared} --head-start Ben=5")


def test_a_game_takes_longer_on_a_longer_board_and_with_people_than_with_bots():
    def minutes(board, people, bots):
        return int(menu.duration(load_board(board), people, bots).split()[-2])

    assert minutes("sprint", 4, 0) < minutes("garden", 4, 0) > minutes("garden", 1, 3)


@pytest.mark.parametrize(
    ("computers", "said"),
    [
        ("001", "for A and B: it cannot steer the dice, but it can vote anyone else out"),
        ("0112", "for B and C: it cannot steer the dice, but the rest cannot go on without it"),
        ("0011", "neither can go on without the other"),
        ("00112", None),
        ("01", None),
        ("000", None),
    ],
)
def test_the_lobby_says_once_if_a_computer_could_outvote_or_stop_the_rest(computers, said):
    members = tuple(
        Member(number, "ABCDE"[number], "red", False, False, "", computer=int(computer))
        for number, computer in enumerate(computers)
    )
    state = TableState().after(LobbyChanged(members, None, False, TINY))
    assert [said in line for line in texts.shared_computer(state)] == [True] * bool(said)
