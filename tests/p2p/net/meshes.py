"""Seats of a mesh that a test serves by hand, and a cable between them that it can break."""

import select
import socket
import threading
import time
from contextlib import ExitStack, suppress

import zmq
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from speedmade_p2p.net.mesh.network import Network
from tests.loops import Loop
from tests.processes import PATIENCE_SECONDS

SECRETS = [bytes([seat + 1]) * 32 for seat in range(4)]
ALL_KEYS = [X25519PrivateKey.from_private_bytes(each).public_key().public_bytes_raw() for each in SECRETS]
KEYS = dict(enumerate(ALL_KEYS[:3]))
STRANGER = 3
PULSE = b"pulse"


class Seat:
    """An endpoint in a Network of its own, and what it has received."""

    def __init__(self, network, number, admit):
        self.network, self.number = network, number
        self.endpoint = network.listen(SECRETS[number])
        self.address = f"127.0.0.1:{self.endpoint.port}"
        self.inbox = []
        if admit:
            self.endpoint.admit(number, KEYS)


class Table:
    def __init__(self, stack):
        self.stack, self.loop = stack, stack.enter_context(Loop())
        self.seats = []

    def network(self, bind=None):
        return self.stack.enter_context(self.loop.call(Network, bind))

    def seat(self, number, *, admit=True, bind=None):
        self.seats.append(Seat(self.network(bind), number, admit))
        return self.seats[-1]

    def dead_address(self):
        """A port that is ours, at which nothing listens."""
        held = self.stack.enter_context(socket.socket())
        held.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{held.getsockname()[1]}"

    def leave(self, seat):
        self.seats.remove(seat)
        self.loop.call(seat.network.drain)
        seat.network.close()

    def run_until(self, condition):
        """Serve every seat, each of which keeps speaking to the others as a real one does."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            for seat in self.seats:
                for other in KEYS:
                    seat.endpoint.send(other, PULSE)
                received = self.loop.call(seat.network.wait, 0.02)
                seat.inbox += [(sender, data) for _, sender, data in received]

    def talk(self, one, other):
        """Wait until something newly said has gone each way."""
        word = str(time.monotonic_ns()).encode()

        def exchanged():
            one.endpoint.send(other.number, word)
            other.endpoint.send(one.number, word)
            return (other.number, word) in one.inbox and (one.number, word) in other.inbox

        self.run_until(exchanged)

    def client(self, seat, secret=None, routing_id=None):
        """A bare DEALER, as another program would open it."""
        dealer = self.stack.enter_context(self.stack.enter_context(zmq.Context()).socket(zmq.DEALER))
        dealer.linger = 0
        if secret is not None:
            dealer.curve_secretkey, dealer.curve_publickey = SECRETS[secret], ALL_KEYS[secret]
            dealer.curve_serverkey = seat.endpoint.key
        if routing_id:
            dealer.routing_id = routing_id
        monitor = self.stack.enter_context(dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED))
        dealer.connect(f"tcp://{seat.address}")
        return dealer, lambda: monitor.poll(0)


class Cable:
    """Passes TCP on to a port, and can break the connections that it has."""

    def __init__(self, stack, port):
        self._listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.seen = b""
        self._stack, self._port, self._ends, self._open = stack, port, {}, True
        thread = threading.Thread(target=self._run)
        thread.start()
        stack.callback(lambda: (setattr(self, "_open", False), thread.join()))

    def go_silent(self):
        self._ends = {}

    def hang_up(self):
        ends, self._ends = self._ends, {}
        for end in list(ends):
            end.shutdown(socket.SHUT_RDWR)

    def _run(self):
        with ExitStack() as stack:
            while self._open:
                ends = self._ends
                for ready in select.select([self._listener, *ends], [], [], 0.02)[0]:
                    if ready is self._listener:
                        near = stack.enter_context(ready.accept()[0])
                        far = stack.enter_context(socket.create_connection(("127.0.0.1", self._port)))
                        self._ends |= {near: far, far: near}
                        continue
                    with suppress(OSError):
                        if data := ready.recv(65536):
                            self.seen += data
                            ends[ready].sendall(data)
                            continue
                    del ends[ready]
