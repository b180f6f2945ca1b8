"""Devices come, go and change hands, at a real node and without a browser."""

import re
import socket
from dataclasses import replace

import pytest

from speedmade_cli.model.phones import HandOver, NextAddress, TurnAwayDevice
from speedmade_cli.model.questions import questions
from speedmade_cli.model.texts import away_phones
from speedmade_cli.web.live import limits, routes, server, stored
from speedmade_cli.web.live.stored import had_phones
from speedmade_p2p import actions, node
from speedmade_p2p.net import addresses
from speedmade_p2p.net.interfaces import Interface
from speedmade_p2p.storage import SeatStore
from tests.cli.script import asked, lobby, started
from tests.cli.web.laptop import Client, Laptop
from tests.processes import CODE


@pytest.fixture
def options(data_dir):
    return node.Options(data_dir=data_dir, pace_seconds=0, attended=True)


@pytest.fixture
def home(options):
    with Laptop(node.play(options, board="sprint", bots=0, lobby=True)) as laptop:
        laptop.until(lambda state: state.lobby)
        yield laptop


def seat(laptop, *names):
    client = Client(laptop.page.url).enter()
    for name in names:
        assert client.post("sit", name=name)[0] == 200
        laptop.until(lambda state, name=name: name in state.people and state.device_of(name))
    return client


def begin(laptop):
    laptop.keyboard.do(actions.Begin())
    return laptop.until(lambda state: state.wanted)


def test_a_name_belongs_to_the_device_that_asked_first(home):
    ann, other = seat(home, "Ann"), seat(home)
    assert other.post("sit", name=" ann ") == (
        409,
        "Ann is here already. Say so if that is you, or choose another name.",
    )
    assert "will not do as a name" in other.post("sit", name="\x1b[2J")[1]
    home.keyboard.do(actions.Leave(who="Ann"))
    home.until(lambda state: not state.people)
    home.keyboard.do(actions.AddPerson("Ann"))
    ann.table(lambda table: "at the laptop" in table["room"] and not table["mine"])
    assert home.until(lambda state: state.at_keyboard) == ("Ann",)


def test_a_name_that_the_node_refuses_is_free_again(home):
    tablet = seat(home, *"ABCDEF")
    late = seat(home)
    late.post("sit", name="G")
    assert "seat" in late.event("refusal")
    home.until(lambda state: [each.people for each in state.phones.devices] == [(*"ABCDEF",), ()])
    assert "event: refusal" not in tablet.heard


def test_only_those_who_sit_may_start_or_change_the_table(home):
    ann, onlooker = seat(home, "Ann", "Ben"), seat(home)
    table = ann.table(lambda table: "data-answer" in table["dock"])
    assert {"board", "bot", "rule", "head-start"} <= table["sheets"].keys()
    assert onlooker.table()["sheets"].keys() == {"menu", "rules", "scores"}
    (start,) = re.findall('data-answer="(.+?)"', table["dock"])
    assert [onlooker.post("answer", answer=start)[0], ann.post("answer", answer=start)[0]] == [409, 200]
    home.until(lambda state: state.game)


def test_a_device_that_is_turned_away_cannot_come_back(home):
    pest, ben, before = seat(home, "Pest"), seat(home, "Ben"), home.page
    home.keyboard.do(TurnAwayDevice("1"))
    assert pest.event("farewell") == "turned-away"
    home.until(lambda state: state.people == ("Ben",) and state.phones.url != before.url)
    assert pest.post("enter", secret=pest.secret)[0] == pest.post("enter", words=before.words)[0] == 403
    assert ben.post("enter", secret=ben.secret)[0] == 200


def test_a_silent_phone_is_awaited_and_its_seat_can_go_elsewhere(impatient, home):
    phones = {name: seat(home, name) for name in ("Ann", "Ben")}
    who = begin(home).who
    sleeper, (other,) = phones.pop(who), phones.values()
    other.table(lambda table: table["banner"]["text"] == f"Waiting for {who}, whose phone is away.")

    home.keyboard.do(*home.keyboard.questions()["roll"].answers[0].actions)
    home.until(lambda state: state.rolled and state.wanted)
    sleeper.post("here")
    sleeper.race(lambda race: race["moves"])

    home.keyboard.do(HandOver("1" if who == "Ben" else "2", who=who))
    answer = other.race(lambda race: race["moves"])["moves"]["options"][0]["answer"]
    assert sleeper.post("answer", answer=answer)[0] == 409
    home.keyboard.do(actions.SetAutopilot(True, who=who))
    other.race(lambda race: race["frames"][-1]["entry"] and "autopilot" in race["seats"])


def test_a_move_is_drawn_once_its_seat_has_stored_it_and_before_the_others_have(home, monkeypatch):
    tablet = seat(home, "Ann", "Ben", "Cem")
    begin(home)

    def roll():
        tablet.post("answer", answer=tablet.race(lambda race: race["roll"])["roll"])
        return tablet.race(lambda race: race["moves"])["moves"]

    moves = roll()
    order, store, draw = [], SeatStore.append_log, routes.snapshot
    monkeypatch.setattr(SeatStore, "append_log", lambda *a, **k: order.append("stored") or store(*a, **k))
    monkeypatch.setattr(
        routes, "snapshot", lambda view: order.extend(["drawn"] * view.state.game.rolls) or draw(view)
    )
    tablet.post("answer", answer=moves["options"][0]["answer"])
    roll()
    assert order[:2] == ["stored", "drawn"] and order.count("stored") == 3


def test_a_tap_that_the_node_does_not_answer_is_shown_all_the_same():
    with Laptop() as laptop:
        laptop.tell(*asked(started(), 6))
        ann = Client(laptop.page.url).enter()
        laptop.hand_over("Ann")
        ann.post("answer", answer=ann.race(lambda race: race["moves"])["moves"]["options"][0]["answer"])
        assert ann.race(lambda race: not race["moves"])["rolled"]["die"] == 6


def test_who_comes_late_watches_and_is_seated_at_the_rematch(home):
    seat(home, "Ann", "Ben")
    begin(home)
    late = seat(home, "Cem")
    assert "In the next game: Cem." in late.race(lambda race: "Cem" in race["note"])["note"]
    home.keyboard.do(actions.SetAutopilot(True))
    home.until(lambda state: state.rematch_offered)
    assert "checks out" in late.table(lambda table: table["stage"] == "podium")["room"]
    home.keyboard.do(actions.Rematch())
    late.table(lambda table: table["stage"] == "lobby" and "tap to change" in table["room"])


def test_after_resume_a_device_has_its_seat_at_the_same_address(options, data_dir):
    with Laptop(node.play(options, board="sprint", bots=1, lobby=True)) as laptop:
        laptop.until(lambda state: state.lobby)
        ann, before = seat(laptop, "Ann"), laptop.page
        game = begin(laptop) and laptop.hub.state.game.started.game
        roll = ann.race(lambda race: race["roll"])["roll"]
    assert (ann.event("farewell"), had_phones(data_dir, game)) == ("paused", True)
    with Laptop(node.resume(options), resuming=True) as laptop:
        assert (laptop.page.url, laptop.page.words) == (before.url, before.words)
        ann.secret = ""
        assert ann.enter().race(lambda race: race["roll"])["roll"] == roll


def test_the_page_of_a_watcher_only_shows():
    with Laptop(watching=True) as laptop:
        laptop.tell(lobby("Ann", here=0, hosting=False))
        television = Client(laptop.page.url).enter()
        assert not television.table()["maySit"]
        assert (television.post("sit", name="Eve")[0], laptop.done) == (409, [])


def test_addresses_that_phones_can_open_take_turns_and_advice_follows(impatient, monkeypatch):
    known = ["192.168.1.20", "fe80::1%eth0", "10.8.0.2", "127.0.0.1"]
    monkeypatch.setattr(addresses, "local_addresses", lambda bind: known)
    monkeypatch.setattr(limits, "ADVICE_SECONDS", 0)
    with Laptop() as laptop:
        assert laptop.page.url.startswith("http://192.168.1.20:")
        assert "No phone has come yet" in str(laptop.until(lambda state: state.notices)[0])
        for host in ("10.8.0.2:", "192.168.1.20:"):
            laptop.keyboard.do(NextAddress())
            laptop.until(lambda state, host=host: state.phones.address.startswith(host))
        known[0] = "192.168.7.7"
        laptop.until(lambda state: state.phones.address.startswith("192.168.7.7:"))


def test_after_a_drop_of_the_wifi_the_real_address_comes_back_and_stays_stored(
    impatient, monkeypatch, data_dir
):
    wifi, docker = Interface("wlan0", "192.168.1.20", 24, False), Interface("docker0", "172.17.0.1", 16, True)
    present = [wifi, docker]
    monkeypatch.setattr(server.addresses, "interfaces", lambda: present[:])
    monkeypatch.setattr(server.addresses, "bind_address", lambda bind: None)
    monkeypatch.setattr(server.ports, "listen", lambda *wish: socket.create_server(("127.0.0.1", 0)))
    with Laptop(data_dir=data_dir) as laptop:
        laptop.tell(start := started())
        for now in ([docker], [wifi, docker], [docker]):
            present[:] = now
            laptop.until(lambda state: state.phones.address.startswith(present[0].address))
    assert stored.load(data_dir, start.game).host == wifi.address


def answer(client, sheet, number=0):
    offered = client.table(lambda table: sheet in table["sheets"])["sheets"][sheet]
    assert client.post("answer", answer=re.findall('data-answer="(.*?)"', offered)[number])[0] == 200


def test_a_seat_moves_only_when_another_seated_device_or_the_laptop_agrees(home):
    mia, ben, other, onlooker = seat(home, "Mia"), seat(home, "Ben"), seat(home), seat(home)
    assert other.post("claim", name="Nobody")[0] == 409
    other.post("claim", name="Mia")
    assert other.table(lambda table: table["urgent"])["urgent"] == "claiming"
    assert "claim" not in questions(home.hub.state, ())
    answer(ben, "claim", 1)
    assert other.event("refusal") == "The others did not agree that you are Mia."
    ben.post("claim", name="Mia")
    home.until(lambda state: state.device_of("Ben").claim)
    assert "claim" not in questions(home.hub.state, ["Ben"])
    home.keyboard.do(*home.keyboard.questions()["claim"].answer("yes").actions)
    assert "another device" in mia.table(lambda table: table["urgent"] == "lost")["sheets"]["lost"]
    assert home.hub.state.device_of("Mia").people == ("Ben", "Mia")
    onlooker.table(lambda table: not table["urgent"])


def test_a_latecomer_is_offered_free_colours_or_a_bots_and_can_cancel(home):
    seat(home, "Ann")
    for _bot in range(5):
        home.keyboard.do(actions.AddBot())
    begin(home)
    first, second = seat(home), seat(home)
    assert first.table(lambda table: table["race"])["taken"] == ["red"]
    first.post("sit", name="Cem", colour="green")
    second.table(lambda table: table["taken"] == ["green", "red"])
    answer(first, "leave")
    second.table(lambda table: table["taken"] == ["red"])


def test_after_everyone_has_left_the_table_goes_on_with_a_newcomer(home):
    seat(home, "Papa", "Mama")
    begin(home)
    home.keyboard.do(actions.Leave(who="Papa"), actions.Leave(who="Mama"))
    home.until(lambda state: state.rematch_offered)
    answer_again = re.compile('data-answer="(.+?)"')
    late = seat(home, "Cem")
    dock = late.table(lambda table: answer_again.search(table["dock"]))["dock"]
    late.post("answer", answer=answer_again.search(dock)[1])
    assert [each.name for each in home.until(lambda state: state.lobby).members] == ["Cem"]


def test_another_laptop_sees_that_a_phone_is_away_and_back(options, tmp_path):
    with Laptop(node.host(replace(options, name="Dad"), code=CODE, port=0)) as host:
        address = f"127.0.0.1:{host.until(lambda state: state.invitation).port}"
        elsewhere = replace(options, name="Mum", data_dir=tmp_path / "guest")
        with Laptop(node.join(elsewhere, CODE, address=address), data_dir=elsewhere.data_dir) as guest:
            mia, television = seat(host, "Mia"), seat(guest)
            host.until(lambda state: len(state.seated) == 3)
            mia.hang_up()
            guest.until(lambda state: len(state.seated) == 3)
            host.keyboard.do(actions.Begin())
            television.race(lambda race: "away" in race["seats"])
            assert away_phones(guest.hub.state) == ["The phone of Mia is not connected."]
            mia.enter()
            television.race(lambda race: "away" not in race["seats"])
