"""What the page's server refuses, and what it never tells."""

import gettext
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from speedmade_cli.model.questions import questions, token
from speedmade_cli.web.live import limits, race, stored
from speedmade_cli.web.live.told import FOR_PHONES
from speedmade_cli.wording import i18n
from speedmade_p2p import actions, events, node
from speedmade_p2p.events import Notice
from speedmade_p2p.net import ports
from speedmade_protocol.limits import ADDRESS_TRIES_AT_ONCE
from tests.cli.script import GARDEN, asked, lobby, moved, opened, started
from tests.cli.web.laptop import Client, Laptop, loaded_bytes
from tests.p2p.rules.boards import LARGEST


def listening(process):
    found = psutil.Process(process.process.pid).net_connections("tcp")
    return [tuple(each.laddr) for each in found if each.status == psutil.CONN_LISTEN]


def connect(laptop):
    return socket.create_connection(("127.0.0.1", urlsplit(laptop.page.url).port), timeout=60)


def test_the_page_is_off_and_not_even_imported_unless_asked_for(nodes):
    alone = nodes.start("play", "--json", "--name", "Ann", "--pace", 0, env={"PYTHONPROFILEIMPORTTIME": "1"})
    alone.event("start")
    assert listening(alone) == []
    assert not [line for line in alone.err if re.search(r"\| +(aiohttp|segno)$", line)]
    assert [line for line in alone.err if re.search(r"\| +click$", line)]


def test_it_listens_on_the_bound_address_in_the_range_of_ports(nodes):
    serving = nodes.start("play", "--phones", "--json", "--bind", "127.0.0.2")
    url = urlsplit(serving.event("phones")["url"])
    assert listening(serving) == [("127.0.0.2", url.port)] == [(url.hostname, url.port)]
    assert url.port in ports.port_range()


def test_a_stranger_learns_no_name_and_cannot_act(laptop):
    laptop.tell(opened(), lobby("Rosalind", "Thaddeus"))
    stranger = Client(laptop.page.url)
    replies = [
        stranger.ask("GET", "/"),
        stranger.ask("GET", "/events"),
        stranger.post("enter"),
        stranger.post("enter", secret=stranger.secret[:-1]),
        stranger.post("enter", words=opened().code),
        *(stranger.post(route, name="Eve") for route in ("sit", "claim", "answer", "hint", "here", "board")),
    ]
    assert [status for status, _ in replies] == [200] + [403] * 10
    hidden = ("Rosalind", "Thaddeus", laptop.page.words, stranger.secret)
    assert not [word for word in hidden for _, text in replies if word in text]
    assert (laptop.done, laptop.page.devices) == ([], ())


def test_wrong_words_are_slowed_and_the_right_ones_get_in_however_they_are_typed(laptop, monkeypatch):
    typist = Client(laptop.page.url)
    assert typist.post("enter", words=f" {laptop.page.words.title().replace(' ', '-')}. ")[0] == 200
    monkeypatch.setattr(limits, "WORDS_QUEUE_SECONDS", 0.01)
    with ThreadPoolExecutor(20) as pool:
        tries = list(pool.map(lambda n: Client(laptop.page.url).post("enter", words=f"a b {n}"), range(20)))
    assert {status for status, _ in tries} == {403, 429}
    assert [status for status, _ in tries].count(429) > 20 - 3 * ADDRESS_TRIES_AT_ONCE
    assert (429, "Too many wrong words were tried. Wait a moment.") in tries


def test_a_device_acts_only_for_its_own_seats(laptop):
    ann, ben, guest = (Client(laptop.page.url).enter() for _ in range(3))
    laptop.tell(*asked(started(local=(0, 1, 2), people=(0, 1, 2)), 6))
    laptop.hand_over("Ann", "1")
    laptop.hand_over("Ben", "2")
    state = laptop.hub.state
    offered = [*questions(state, ["Ann"]).values(), *questions(state).values()]
    answers = [answer for question in offered for answer in question.all_answers() if answer.actions]
    answers = [answer for answer in answers if answer.actions[0].who != "Ben"]
    for other in (ben, guest):
        assert {other.post("answer", answer=token(state, answer))[0] for answer in answers} == {409}
        assert (
            other.post("hint")[0]
            == other.post("sit", name="Ann")[0]
            == other.post("sit", name="Cem")[0]
            == 409
        )
    assert laptop.done == []
    move = ann.race(lambda race: race["moves"])["moves"]["options"][0]
    assert ann.post("answer", answer=move["answer"])[0] == 200
    assert laptop.done == [actions.Play(2, ("home",), who="Ann")]


def test_no_key_seed_secret_or_code_reaches_the_page(data_dir):
    options = node.Options(data_dir=data_dir, pace_seconds=0, attended=True, name="Host")
    with Laptop(node.host(options, board="sprint", bots=1, port=0), data_dir=data_dir) as laptop:
        laptop.until(lambda state: state.lobby and state.invitation)
        laptop.keyboard.do(actions.Leave(who="Host"))
        ann = Client(laptop.page.url).enter()
        ann.post("sit", name="Ann")
        laptop.until(lambda state: state.people == ("Ann",))
        laptop.keyboard.do(actions.Begin())
        ann.post("answer", answer=ann.race(lambda race: race["roll"])["roll"])
        ann.race(lambda race: race["moves"])
        ann.heard += ann.post("board")[1]
        files = [json.loads(path.read_text("utf-8")) for path in data_dir.glob("private/games/*/*/seat.json")]
        hidden = [file[name] for file in files for name in ("seed", "signing_secret")]
        assert len(hidden) == 4
        state = laptop.hub.state
    # The game's id is the only long number that a page gets.
    assert set(re.findall("[0-9a-f]{17,}", ann.heard)) == {state.game.started.game}
    assert not [each for each in (*hidden, state.invitation.code) if each in ann.heard]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "speedmade.example"},
        {"Host": "speedmade.example:{port}", "Origin": "http://speedmade.example:{port}"},
        {"Host": "127.0.0.1:1", "Origin": "http://127.0.0.1:1"},
        {"Origin": "http://speedmade.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused(laptop, headers):
    client = Client(laptop.page.url).enter()
    headers = {name: value.format(port=urlsplit(laptop.page.url).port) for name, value in headers.items()}
    for method, path in (("GET", "/"), ("GET", "/events"), ("POST", "/here")):
        assert client.ask(method, path, **headers)[0] == 403
    assert [client.ask("POST", "/here", Origin=None)[0], client.ask("POST", "/here")[0]] == [403, 200]


def test_the_policy_lets_only_the_page_itself_run(laptop):
    client = Client(laptop.page.url)
    with client.send("GET", "/") as page, client.send("GET", "/nothing") as missing:
        policy = dict(part.split(" ", 1) for part in page.headers["Content-Security-Policy"].split("; "))
        assert missing.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert page.headers["X-Content-Type-Options"] == "nosniff"
        assert "Set-Cookie" not in page.headers
        assert re.findall(r"https?://[\w.]+", page.read().decode()) == ["http://www.w3.org"]
    assert all(re.fullmatch(r"'sha256-\S+'", policy.pop(kind)) for kind in ("script-src", "style-src"))
    closed = dict.fromkeys(["default-src", "base-uri", "form-action", "frame-ancestors"], "'none'")
    assert policy == closed | {"connect-src": "'self'", "img-src": "data:"}


def test_large_and_malformed_bodies_are_refused_in_the_devices_language(laptop):
    client = Client(laptop.page.url).enter()
    status, text = client.post("sit", name="x" * limits.MAX_BODY_BYTES)
    assert (status, str(limits.MAX_BODY_BYTES) in text) == (413, True)
    for body in (b"", b"[]", b"\xff", b'{"name": 1}', b"[" * 1000, b'{"name": "Ann", "colour": "pink"}'):
        assert client.ask("POST", "/sit", body) == (
            400,
            "The laptop did not understand that. Reload the page.",
        )
    assert 'lang="de"' in client.ask("GET", "/", Accept_Language="fr-CH, de;q=0.8, en;q=0.5")[1]
    assert laptop.done == []


def test_a_flood_of_requests_is_refused_and_costs_other_devices_nothing(laptop, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_GAP_SECONDS", 3600)
    hasty, calm = Client(laptop.page.url).enter(), Client(laptop.page.url).enter()
    replies = [hasty.post("here") for _ in range(limits.REQUESTS_AT_ONCE)]
    assert replies[-2:] == [(200, "{}"), (429, "Too many requests. Wait a moment.")]
    assert [Client(laptop.page.url).post("here")[0] for _ in range(limits.REQUESTS_AT_ONCE)][-1] == 429
    assert calm.post("here")[0] == 200


@pytest.mark.parametrize("limit", ["MAX_CONNECTIONS", "MAX_CONNECTIONS_PER_ADDRESS"])
def test_connections_are_limited(laptop, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 3600)
    with ExitStack() as held:
        *_idle, last = [held.enter_context(connect(laptop)) for _ in range(5)]
        assert last.makefile().read().startswith("HTTP/1.1 503 Service Unavailable")


@pytest.mark.parametrize(
    "sent",
    [b"", b"GET / HT", b"POST /enter HTTP/1.1\r\n%sContent-Length: 9\r\n\r\n{"],
    ids=["mute", "head", "body"],
)
def test_a_connection_that_gets_nowhere_is_closed(impatient, laptop, sent):
    address = laptop.page.address.encode()
    with connect(laptop) as slow:
        slow.sendall(sent.replace(b"%s", b"Host: %s\r\nOrigin: http://%s\r\n" % (address, address)))
        assert slow.recv(1) == b""


def test_devices_and_their_tabs_are_limited(laptop, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DEVICES", 2)
    first, second, third = (Client(laptop.page.url) for _ in range(3))
    first.enter().table()
    second.enter().table()
    refusal = "This laptop serves at most 2 devices. Close the page on another one."
    assert third.post("enter", secret=third.secret) == (409, refusal)
    second.hang_up()
    laptop.until(lambda state: [each.connected for each in state.phones.devices] == [True, False])
    third.enter()
    with ExitStack() as tabs:
        for _ in range(limits.MAX_STREAMS_PER_DEVICE):
            tabs.enter_context(first.send("GET", "/events"))
        assert first.event("farewell") == "replaced"


@pytest.mark.slow
def test_a_device_that_reads_nothing_holds_up_nobody(laptop, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 3600)  # Or a slow computer would hang up on it.
    stalled, reader = Client(laptop.page.url).enter(), Client(laptop.page.url).enter()
    names = ["Ann", "Ben", "Cem", "Dot", "Eve"]
    laptop.tell(lobby(*names, "0", here=2))
    laptop.hand_over("Ann", "1")
    laptop.hand_over("Ben", "2")
    for number in range(600):  # Far more than the system holds for a socket.
        laptop.tell(lobby(*names, f"Number {number}", here=2))
        reader.table(lambda table, number=number: f"Number {number}<" in table["room"])
    stalled.table(lambda table: "Number 599<" in table["room"])
    assert stalled.heard.count("event: table") < 500


@pytest.mark.parametrize("board", [GARDEN, LARGEST], ids=lambda board: board.name)
def test_the_page_is_under_150_kilobytes(board):
    assert loaded_bytes(board) < 150_000


def test_an_error_of_ours_is_told_once_on_the_laptop_and_the_page_lives_on(laptop, monkeypatch, data_dir):
    monkeypatch.setattr(race, "lawn", lambda game: 1 / 0)
    laptop.tell(started())
    client = Client(laptop.page.url).enter()
    assert [client.post(route)[0] for route in ("board", "board", "here")] == [500, 500, 200]
    (notice,), (details,) = laptop.hub.state.notices, data_dir.glob("error-*.txt")
    assert str(details) in str(notice) and "ZeroDivisionError" in details.read_text("utf-8")


def test_a_proved_cheat_stays_in_sight_without_the_laptops_path(laptop):
    start = started()
    laptop.tell(start, events.CheatProved(1, "Ben", "C4", Path("home", "proof")), moved(start.position, 1))
    client = Client(laptop.page.url).enter()
    assert "Cheating is proved against Ben" in client.table()["race"]["note"]
    assert str(Path("home", "proof")) not in client.heard


def test_a_phone_is_told_only_what_is_on_the_list(laptop):
    typed = Notice('"{word}" is not one of the usual code words.', {"word": "rivver"})
    waiting = Notice("Waiting for the host to offer a seat.", {})
    laptop.tell(waiting, Notice("{trouble} Still trying.", {"trouble": typed}), typed)
    room = Client(laptop.page.url).enter().table()["room"]
    assert (str(waiting) in room, "rivver" in room, "Still trying" in room) == (True, False, False)


def test_the_list_has_only_messages_that_exist_and_none_with_a_command_a_code_or_a_path():
    catalogue = gettext.translation(i18n.DOMAIN, i18n.LOCALE_DIR, ["de"])
    for english in FOR_PHONES:
        german = catalogue.gettext(english)
        assert german != english and not re.search("`|--|speedmade", english + german)
        assert set(re.findall("{(.*?)}", english)) <= {"name", "names", "limit"}


@pytest.mark.parametrize(
    "fields",
    [
        {"format": 2},
        {"secret": "\ud800", "words": "\ud800 b c"},
        {"secret": "x" * 5000, "words": "one", "port": 70000},
        {"devices": [{"token": "0" * 32, "kind": "\ud800", "people": ["Ann"]}]},
    ],
    ids=["newer", "surrogates", "out of range", "device"],
)
def test_bad_values_in_the_stored_page_give_a_new_one(data_dir, fields):
    game = started().game
    stored.save(data_dir, game, stored.StoredPage())
    (file,) = data_dir.rglob("phones.json")
    file.write_text(json.dumps({"format": 1} | fields))
    assert (stored.load(data_dir, game), stored.had_phones(data_dir, game)) == (stored.StoredPage(), True)
