"""`speedmade` in a process that is forked from one which has loaded its modules already.

Loading them takes most of the time of a short game. The process is as real as any other: it has its own
pipes, sockets, signals and exit code.
"""

import ctypes
import gc
import multiprocessing
import os
import sys
from contextlib import ExitStack

_COMMANDS = "play", "host", "join", "bot", "watch", "resume", "audit", "replay", "doctor"
_LOADED = [
    *(f"speedmade_cli.commands.{name}" for name in _COMMANDS),
    *(f"speedmade_cli.{name}" for name in ("main", "plain.live", "web.phones")),
    *(f"speedmade_p2p.node.{name}" for name in ("hosting", "joining", "resuming", "watching")),
    *("speedmade_p2p.net.discovery.mdns", "filelock", "ctypes"),
]


class Forked:
    """The part of `subprocess.Popen` that `Node` uses. It enters the namespaces of the process `beside`."""

    def __init__(self, args, env, beside=None):
        (its_in, ours_in), (ours_out, its_out), (ours_err, its_err) = map(multiprocessing.Pipe, [False] * 3)
        self._process = fork(args, env, [its_in, its_out, its_err], beside)
        self.pid = self._process.pid
        self.stdin, self.stdout, self.stderr = _file(ours_in, "w"), _file(ours_out, "r"), _file(ours_err, "r")

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


def fork(args, env, pipes, beside=None):
    """Start a `multiprocessing.Process` and hand it these connections as its three standard streams."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LOADED)
    process = context.Process(target=_run, args=(args, env, beside, pipes))
    with pipes[0], pipes[1], pipes[2]:
        process.start()
    return process


def _file(pipe, mode):
    with pipe:
        return open(os.dup(pipe.fileno()), mode, encoding="utf-8", errors="replace")


def _run(args, env, beside, pipes):
    # Or the first collection would copy every page that the two processes share.
    gc.freeze()
    for number, (name, pipe) in enumerate(zip(("stdin", "stdout", "stderr"), pipes, strict=True)):
        with pipe:
            os.dup2(pipe.fileno(), number)
        stream = os.fdopen(
            number, "w" if number else "r", 1 if name == "stderr" else -1, "utf-8", closefd=False
        )
        vars(sys).update({name: stream, f"__{name}__": stream})
    if os.isatty(0):
        os.login_tty(os.dup(0))
    os.environ.clear()
    os.environ.update(env)
    if beside:
        _enter_namespaces(beside)
    sys.argv = ["speedmade", *args]

    from speedmade_cli.main import main

    main(prog_name="speedmade")


def _enter_namespaces(pid):
    folder, libc = os.getcwd(), ctypes.CDLL(None, use_errno=True)
    with ExitStack() as stack:
        kinds = [
            stack.enter_context(open(f"/proc/{pid}/ns/{kind}")) for kind in ("user", "net", "mnt", "uts")
        ]
        for namespace in kinds:
            if libc.setns(namespace.fileno(), 0):
                raise OSError(ctypes.get_errno(), "setns failed", namespace.name)
    os.chdir(folder)
