"""A laptop that serves the page in this process, and a device that speaks to one without a browser."""

import http.client
import json
import secrets
import threading
from urllib.parse import urlsplit

from speedmade_cli.model.hub import Hub
from speedmade_cli.model.phones import HandOver, OpenPhones, PhoneAction
from speedmade_cli.web.phones import serve_phones
from speedmade_p2p.actions import Action, SetAway
from tests.cli.script import Script, asked, started
from tests.processes import PATIENCE_SECONDS


class Laptop:
    """Without a `session` it follows a script: `tell` says what happens, and `done` is what was asked."""

    def __init__(self, session=None, **settings):
        self.hub = Hub(session or Script(), tasks=[lambda hub: serve_phones(hub, **settings)])
        self.done = []
        self._changed = threading.Condition()
        self.keyboard = self.hub.follow(self._notify)

    def __enter__(self):
        self.hub.start()
        self.hub.do(OpenPhones())
        self.until(lambda state: state.phones)
        return self

    def __exit__(self, *error):
        self.hub.close()

    def _notify(self, state):
        with self._changed:
            if isinstance(state.cause, Action) and not isinstance(state.cause, PhoneAction | SetAway):
                self.done.append(state.cause)
            self._changed.notify_all()

    @property
    def page(self):
        return self.hub.state.phones

    def tell(self, *news):
        for event in news:
            self.hub.tell(event)

    def until(self, condition):
        with self._changed:
            result = self._changed.wait_for(lambda: condition(self.hub.state), PATIENCE_SECONDS)
        assert result, self.hub.state
        return result

    def hand_over(self, who, device="1"):
        self.until(lambda state: device in [each.id for each in state.phones.devices])
        self.keyboard.do(HandOver(device, who=who))
        self.until(lambda state: (holder := state.device_of(who)) and holder.id == device)


class Client:
    """Asks as the page's script does. `heard` is all that came down its stream."""

    def __init__(self, url):
        self.address, self.secret = urlsplit(url).netloc, urlsplit(url).fragment
        self.token = secrets.token_hex(16)
        self.heard = ""
        self._stream = None

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE_SECONDS)
        headers = {"Origin": f"http://{self.address}", "Connection": "close"} | headers
        headers = {name.replace("_", "-"): value for name, value in headers.items() if value is not None}
        connection.request(method, f"{path}?device={self.token}", body, headers)
        return connection.getresponse()

    def ask(self, method, path, body=None, **headers):
        with self.send(method, path, body, **headers) as response:
            return response.status, response.read().decode()

    def post(self, route, **fields):
        return self.ask("POST", f"/{route}", json.dumps(fields))

    def enter(self, **headers):
        assert self.post("enter", secret=self.secret)[0] == 200
        self._stream = self.send("GET", "/events", **headers)
        assert self._stream.status == 200
        return self

    def event(self, kind, condition=lambda data: True):
        """Read on until such an event comes, and answer pings meanwhile."""
        while line := self._stream.readline().decode():
            data = self._stream.readline().decode()
            self._stream.readline()
            self.heard += line + data
            name, value = line.removeprefix("event: ").strip(), json.loads(data.removeprefix("data: "))
            if name == kind and condition(value):
                return value
            if name == "ping":
                self.post("here")
        raise AssertionError(f"the stream ended with no {kind}: {self.heard[-500:]}")

    def table(self, condition=lambda table: True):
        return self.event("table", condition)

    def race(self, condition):
        return self.table(lambda table: table["race"] and condition(table["race"]))["race"]

    def hang_up(self):
        self._stream.close()


def loaded_bytes(board):
    """All that comes over the network before a phone shows a race of six: page, board and table."""
    with Laptop() as laptop:
        laptop.tell(*asked(started(6 * [("home",) * 3], board, local=()), 6))
        client = Client(laptop.page.url).enter()
        laptop.hand_over("Ann")
        client.race(lambda race: race["moves"])
        gzip = {"Accept_Encoding": "gzip"}
        with client.send("GET", "/", **gzip) as page, client.send("POST", "/board", **gzip) as lawn:
            assert page.status == lawn.status == 200
            return len(page.read() + lawn.read() + client.heard.encode())
