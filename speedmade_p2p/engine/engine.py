"""Outside engines: programs in any language that read a position as a JSON line and answer with a move."""

import json
import os
import shlex
import shutil
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Self

from speedmade_p2p.bots import Bot, make_bot
from speedmade_p2p.engine.program import MAX_SKIPPED_LINES, Program
from speedmade_p2p.engine.requests import request_line
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.rules import IllegalMove, MalformedMove, Move, Position
from speedmade_p2p.text import printable
from speedmade_protocol.limits import ENGINE_EXIT_SECONDS

DEFAULT_THINK_SECONDS = 5.0
DEFAULT_START_SECONDS = 60.0
_SHOWN_CHARACTERS = 120

Command = str | os.PathLike[str] | Sequence[str]
"""A command line, the path of a program, or a program and its arguments."""

Trace = Callable[[str, str], None]
"""Told each line with its mark: > a request, < an answer, ? other output, and ! standard error."""


class SlowStart(SpeedmadeError):
    """A new program has not answered its first request in time."""


class Engine:
    """A bot that asks a program. After a fault, `fallback` makes that move and the program starts anew.

    `fallback` is a bot or a level. `trace` may be called from another thread. A command that cannot be
    started at all is an error and not a fault: making the engine raises `SpeedmadeError`.
    """

    def __init__(
        self,
        command: Command,
        think_seconds: float = DEFAULT_THINK_SECONDS,
        fallback: Bot | str = "random",
        on_fault: Callable[[SpeedmadeError], None] = lambda fault: None,
        *,
        start_seconds: float = DEFAULT_START_SECONDS,
        trace: Trace | None = None,
    ) -> None:
        self.fallback = make_bot(fallback) if isinstance(fallback, str) else fallback
        self.seconds = 0.0
        """How long the last answer took, or was waited for."""
        self._words = split_command(command)
        self._think_seconds = think_seconds
        self._start_seconds = max(start_seconds, think_seconds)
        self._on_fault = on_fault
        self._trace = trace
        self._lock = threading.RLock()  # A signal handler may close the engine.
        self._closed = False
        self._program: Program | None = self._start()
        self._warm: Program | None = None

    def choose(self, position: Position, die: int) -> Move:
        try:
            return self.ask(position, die)
        except SpeedmadeError as fault:
            if not self._closed:
                self._on_fault(fault)
            return self.fallback.choose(position, die)

    def close(self) -> None:
        """Stop the program and its children. Another thread may do so while `choose` waits."""
        self._closed = True
        self._stop(ENGINE_EXIT_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def ask(self, position: Position, die: int) -> Move:
        """The program's own move. A fault is raised as a `SpeedmadeError`."""
        self.seconds = 0.0
        program = self.warm_up(position)
        began = time.perf_counter()
        try:
            return self._exchange(program, position, die, self._think_seconds)
        finally:
            self.seconds = time.perf_counter() - began

    def warm_up(self, position: Position) -> Program:
        """Give a new program the first roll of such a game, so that its start takes no move's time."""
        with self._lock:
            if self._closed:
                raise SpeedmadeError("The engine is closed.")
            program = self._program = self._program or self._start()
        if program is not self._warm:
            self._exchange(
                program, Position.start(position.board, len(position.cones)), 1, self._start_seconds
            )
            self._warm = program
        return program

    def _exchange(self, program: Program, position: Position, die: int, seconds: float) -> Move:
        line = request_line(position, die).encode() + b"\n"
        self._note(">", line)
        answer = program.ask(line, seconds)
        self._note("<", answer)
        if answer == b"":
            raise _exited(self._stop(ENGINE_EXIT_SECONDS), program.last_words())
        try:
            if answer is None:
                raise _unanswered(program, seconds, starting=program is not self._warm)
            return _checked_move(answer, position, die)
        except SpeedmadeError:
            self._stop()
            raise

    def _note(self, mark: str, line: bytes | None) -> None:
        if self._trace and line:
            self._trace(mark, line.decode(errors="replace").rstrip("\r\n"))

    def _start(self) -> Program:
        try:
            return Program(self._words, self._trace and self._note)
        except OSError as error:
            raise SpeedmadeError(
                "Cannot start the engine {program} ({cause}): for a script, put its interpreter first.",
                program=_shown(self._words[0]),
                cause=error.strerror,
            ) from None

    def _stop(self, patience_seconds: float = 0) -> int | None:
        with self._lock:
            program, self._program = self._program, None
        return program.stop(patience_seconds) if program else None


def split_command(command: Command) -> list[str]:
    """The words of an engine's command, or `SpeedmadeError` if they name no program. No shell sees them."""
    if isinstance(command, os.PathLike):
        command = [os.path.abspath(command)]
    if not isinstance(command, str):
        command = shlex.join(map(str, command))
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""  # There a backslash separates folders.
    try:
        words = [os.path.expanduser(word) for word in lexer]
    except ValueError:
        words = []
    if not words or "\0" in command:
        raise SpeedmadeError(
            "The engine's command {command} is empty or has an open quote: write it like 'python engine.py'.",
            command=repr(command),
        )
    if (program := shutil.which(words[0])) is None:
        raise SpeedmadeError(
            "There is no program {program} to run: check the engine's path, or put its interpreter first.",
            program=repr(words[0]),
        )
    return [program, *words[1:]]  # On Windows only `which` knows that eng means eng.bat.


def _exited(code: int | None, last_words: str) -> SpeedmadeError:
    if last_words:
        text = _shown(last_words)
        return SpeedmadeError(
            "The engine exited with code {code}. It last said: {text}", code=code, text=text
        )
    return SpeedmadeError(
        "The engine exited with code {code}: it must answer every line until its input ends.", code=code
    )


def _unanswered(program: Program, seconds: float, *, starting: bool) -> SpeedmadeError:
    fault: SpeedmadeError
    if program.skipped_lines >= MAX_SKIPPED_LINES:
        fault = SpeedmadeError("The engine wrote {count} lines, and no answer.", count=MAX_SKIPPED_LINES)
    elif starting:
        fault = SlowStart(
            "The engine gave no first answer in {seconds:g} s: flush each line, or allow more with --start.",
            seconds=seconds,
        )
    else:
        fault = SpeedmadeError(
            "The engine gave no answer in {seconds:g} s: flush each line, or allow more with --think.",
            seconds=seconds,
        )
    if text := _shown(program.last_skipped.decode(errors="replace").strip()):
        hint = SpeedmadeError("{fault} Its last line is no JSON object: {text}", fault=fault, text=text)
        return type(fault)(hint.template, **hint.values)
    return fault


def _checked_move(answer: bytes, position: Position, die: int) -> Move:
    try:
        move = json.loads(answer)["move"]
        position.play(die, move)
    except IllegalMove:
        raise SpeedmadeError(
            "The engine chose {move}, which is not among the moves for that roll: {moves}.",
            move=_shown(json.dumps(move)),
            moves=json.dumps(position.moves(die)),
        ) from None
    except (MalformedMove, LookupError):
        raise SpeedmadeError(
            "The engine answered '{text}': answer each request with one line such as {example}.",
            text=_shown(answer.decode(errors="replace").strip()),
            example=json.dumps({"move": position.moves(die)[0]}),
        ) from None
    return tuple(move)


def _shown(text: str) -> str:
    return printable(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")
