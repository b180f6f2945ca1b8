"""A home network made of Linux namespaces: computers on one switch, with no route out.

Each namespace is held by a process that ends when its pipe from us closes, so nothing outlives a test
however it ends, and nothing has a name that two tests could share. No root is needed.
"""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.processes import Nodes

MULTICAST = "meta pkttype multicast"

_PATH = os.environ.get("PATH", "") + ":/usr/sbin:/sbin"
# Copies every frame to standard output, until standard input ends.
_SNIFFER = """
import select, socket, sys
tap = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3))
print(file=sys.stderr, flush=True)
while tap in select.select([tap, sys.stdin], [], [])[0]:
    sys.stdout.buffer.write(tap.recv(1 << 17))
"""


class Unavailable(Exception):
    """This system cannot build a Lan."""


class Namespace:
    def __init__(self, stack, *unshare):
        self._holder = stack.enter_context(
            subprocess.Popen(
                [*unshare, "sh", "-c", "echo; exec cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        if not self._holder.stdout.readline():
            raise Unavailable(self._holder.stderr.read().strip())
        self.pid = self._holder.pid
        self.prefix = (
            "nsenter", f"--target={self.pid}", "--user", "--net", "--mount", "--uts",
            "--preserve-credentials", f"--wd={Path.cwd()}",
        )  # fmt: skip

    def shell(self, *lines):
        command = [*self.prefix, "sh", "-ec", "\n".join(lines)]
        done = subprocess.run(command, capture_output=True, text=True, env={"PATH": _PATH})
        assert done.returncode == 0, f"{lines}: {done.stderr}"
        return done.stdout

    def filter(self, family, hook, *rules):
        """Set the rules of a firewall's hook, or with no rules clear it."""
        chain = f"{family} test {hook}"
        self.shell(
            "nft -f - <<END",
            f"add table {family} test",
            f"add chain {chain} {{ type filter hook {hook} priority 0; }}",
            f"flush chain {chain}",
            *(f"add rule {chain} {rule}" for rule in rules),
            "END",
        )


class Computer(Namespace):
    """It has a name, a data folder and loopback. `plug_in` puts it on the network."""

    def __init__(self, lan, name):
        super().__init__(lan.stack, *lan.switch.prefix, "unshare", "--net", "--mount", "--uts")
        self.lan, self.name, self.address = lan, name, None
        self.port = f"port{self.pid}"
        self.folder = lan.folder / name
        self.folder.mkdir(parents=True)
        self.shell(f"echo {name}-laptop > /proc/sys/kernel/hostname || hostname {name}-laptop")
        self.shell("ip link set lo up")

    def plug_in(self, address):
        self.lan.switch.shell(
            f"ip link add name {self.port} type veth peer name eth0 netns {self.pid}",
            f"ip link set {self.port} master switch up",
        )
        if address.startswith("fe80:"):
            self.shell("ip link set eth0 addrgenmode none")
        self.shell("ip link set eth0 up")
        self.set_address(address)
        return self

    def set_address(self, address):
        self.address = address
        prefix = f"{address}/64 nodad" if ":" in address else f"{address}/24"
        self.shell("ip address flush dev eth0 scope global", f"ip address add {prefix} dev eth0")

    def cut_off(self):
        """Lose every frame, without either end being told."""
        self.lan.switch.shell(f"ip link set {self.port} nomaster")

    def reconnect(self):
        self.lan.switch.shell(f"ip link set {self.port} master switch")

    def set_hosts_file(self, text):
        (self.folder / "hosts").write_text(text)
        self.shell(f"mount --bind '{self.folder}/hosts' /etc/hosts")

    def start(self, *args, **settings):
        return self.lan.nodes.start(*args, **self._settings(), **settings)

    def run(self, *args, **settings):
        return self.lan.nodes.run(*args, **self._settings(), **settings)

    def _settings(self):
        defaults = {"SPEEDMADE_BIND": "", "SPEEDMADE_PORTS": ""}
        return {"namespace": self, "env": defaults | {"SPEEDMADE_DATA_DIR": str(self.folder / "data")}}


class Lan:
    """Use it in a `with` block. Its computers keep their files under `folder`."""

    def __init__(self, folder, *, forks=False):
        self.folder, self.forks = Path(folder), forks
        self.computers = []

    def __enter__(self):
        with ExitStack() as self.stack:
            try:
                unshare = ("unshare", "--map-root-user", "--net", "--mount", "--uts")
                self.switch = Namespace(self.stack, *unshare)
                self.switch.shell(
                    "ip link add name switch up type bridge mcast_snooping 0", "nft list tables"
                )
            except (OSError, AssertionError) as error:
                raise Unavailable(error) from error
            self.nodes = Nodes(forks=self.forks)
            self.stack = self.stack.pop_all()
        return self

    def __exit__(self, *error):
        with self.stack, self.nodes:
            pass

    def computer(self, name, *, plugged_in=True):
        """The first is at 192.168.7.11, the next at .12, and so on."""
        self.computers.append(computer := Computer(self, name))
        return computer.plug_in(f"192.168.7.{10 + len(self.computers)}") if plugged_in else computer

    def drop(self, frames):
        """Have the switch drop the frames that an nftables expression matches."""
        self.switch.filter("bridge", "forward", f"{frames} drop")

    @contextmanager
    def capture(self):
        """Record every frame on the switch, in the file that this gives."""
        path = self.folder / "capture"
        command = [*self.switch.prefix, sys.executable, "-c", _SNIFFER]
        with (
            path.open("wb") as file,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file, stderr=subprocess.PIPE) as sniffer,
        ):
            assert sniffer.stderr.readline() == b"\n"
            yield path
