"""Why a guest is not at its table, and the words that people type to get there."""

import errno
import math
import sys
import time
from collections.abc import Callable
from enum import IntEnum

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.net.door.handshake import VERSION
from speedmade_p2p.net.door.messages import Why
from speedmade_p2p.net.reach import local_network_denied
from speedmade_p2p.text import N_
from speedmade_protocol.limits import MAX_SPECTATORS

_EXPLAIN_AFTER_SECONDS = 5.0


class Insight(IntEnum):
    """How much a trouble explains. Of several at once, people are told the highest."""

    SILENCE = 0
    NOBODY = 1
    BUSY = 2
    GONE = 3
    REFUSAL = 4
    BEGUN = 5


class Trouble(SpeedmadeError):
    """One reason why a search has not succeeded."""

    def __init__(self, template: str, insight: Insight, /, **values: object) -> None:
        super().__init__(template, **values)
        self.insight = insight


class CutOff(SpeedmadeError):
    """A guest has signed a Table, and does not know whether its game began."""


class Outlook:
    """The best explanation so far of a search that has not succeeded, and when to give up with it."""

    def __init__(self, emit: Callable[[Notice], None]) -> None:
        self.began = time.monotonic()
        self.give_up_at = math.inf
        self._emit = emit
        self.trouble = _nothing_heard()
        self._told: set[str] = set()

    def note(self, trouble: Trouble, give_up_seconds: float = math.inf) -> None:
        self.give_up_at = min(self.give_up_at, time.monotonic() + give_up_seconds)
        if trouble.insight >= self.trouble.insight:
            self.trouble = trouble
        if trouble.insight is Insight.REFUSAL and give_up_seconds:
            self._tell(trouble)

    def explain(self, present: Trouble | None) -> None:
        """Say once why the wait is long: for the `present` trouble, or else for the best so far."""
        now = time.monotonic()
        about_to_give_up = not present and self.give_up_at <= now + _EXPLAIN_AFTER_SECONDS
        if now >= self.began + _EXPLAIN_AFTER_SECONDS and not (self._told or about_to_give_up):
            self._tell(present or self.trouble)

    def _tell(self, error: SpeedmadeError) -> None:
        if error.template not in self._told:
            self._told.add(error.template)
            self._emit(Notice("{trouble} Still trying.", {"trouble": error}, warning=True))


def command_line(command: str, code: str, address: str | None = None) -> str:
    line = f"speedmade {command} {' '.join(map(shell_word, code.split()))}"
    return line if address is None else f"{line} --address {shell_word(address)}"


def shell_word(word: str) -> str:
    """Double quotes work in every shell, and zsh would take the brackets of IPv6 for a pattern."""
    if all(character.isalnum() or character in ".:-_" for character in word):
        return word
    return f'"{word}"' if not set(word) & set('"$`\\!') else "'" + word.replace("'", "'\\''") + "'"


def _nothing_heard() -> Trouble:
    return Trouble(
        "No table has been heard of yet. If the host's is open, this network may block multicast: "
        "type the line with --address that the host shows. A guest Wi-Fi may keep devices apart altogether.",
        Insight.SILENCE,
    )


def no_answer(address: str, error: OSError | None = None) -> Trouble:
    if sys.platform == "darwin" and error and error.errno == errno.EHOSTUNREACH:
        denied = local_network_denied(address)
        return Trouble(denied.template, Insight.NOBODY, **denied.values)
    return Trouble(
        "No answer from {address}: the connection timed out. Likely causes are a guest Wi-Fi that keeps "
        "devices apart, a firewall on the host, or a wrong address. Try another network or a phone's "
        "hotspot, or run `speedmade doctor`.",
        Insight.SILENCE,
        address=address,
    )


def nobody_there(address: str) -> Trouble:
    return Trouble(
        "Nobody has a table open at {address}. Check that the host is running, and the address and port "
        "that it shows.",
        Insight.NOBODY,
        address=address,
    )


def door_busy(address: str) -> Trouble:
    return Trouble(
        "The table at {address} is slow to answer, as happens after many wrong codes. Give it a minute.",
        Insight.BUSY,
        address=address,
    )


def table_gone() -> Trouble:
    return Trouble("The table can no longer be reached. Its host may have closed it.", Insight.GONE)


def host_asleep() -> Trouble:
    return Trouble(
        "The host's computer does not answer. It may be asleep, and the table is back when it wakes.",
        Insight.GONE,
    )


def game_paused() -> Trouble:
    return Trouble(
        "The players can no longer be reached, so the game is paused until they type `speedmade resume`.",
        Insight.GONE,
    )


def too_many_spectators(address: str) -> Trouble:
    return Trouble(
        "The computer at {address} has {most} spectators, which is all that it takes. Wait for one to "
        "leave, or watch at another player's: give its --address, or none.",
        Insight.REFUSAL,
        address=address,
        most=MAX_SPECTATORS,
    )


def wrong_code(code: str, address: str | None) -> Trouble:
    nearby = N_('Wrong code: no table nearby has the code "{code}". Ask the host to read it out again.')
    there = N_(
        'Wrong code: the table at {address} does not have the code "{code}". '
        "Ask the host to read it out again."
    )
    return Trouble(there if address else nearby, Insight.REFUSAL, address=address, code=code)


def other_version(address: str, theirs: int) -> Trouble:
    newer = N_(
        "The table at {address} speaks protocol version {theirs}, and this program version {ours}. "
        "Update speedmade on this computer."
    )
    older = N_(
        "The table at {address} speaks protocol version {theirs}, and this program version {ours}. "
        "Ask its host to update speedmade."
    )
    values = {"address": address, "theirs": theirs, "ours": VERSION}
    return Trouble(newer if theirs > VERSION else older, Insight.REFUSAL, **values)


def game_begun(code: str, address: str | None) -> Trouble:
    return Trouble(
        "That table is full: its game has begun. To look on, type `{line}`. "
        "If one of its seats is yours, type `speedmade resume`.",
        Insight.BEGUN,
        line=command_line("watch", code, address),
    )


def refusal(why: Why, code: str, address: str | None) -> SpeedmadeError:
    match why:
        case Why.BEGUN:
            return game_begun(code, address)
        case Why.FULL:
            return SpeedmadeError(
                "That table is full. Ask the host to free a seat, or look on with `{line}`.",
                line=command_line("watch", code, address),
            )
        case Why.KEY_SEATED:
            return SpeedmadeError(
                "A copy of this data folder sits at that table already. Choose another --name or --data-dir."
            )
        case Why.TURNED_AWAY:
            return SpeedmadeError("The host turned you away. To come back, ask for the table's new code.")
        case Why.UNLISTED:
            return SpeedmadeError(
                "That table seats only the keys on its roster. Give the host the line that "
                "`speedmade key` prints with your --name, and for a bot with --bot."
            )
        case Why.MISNAMED:
            return SpeedmadeError(
                "That table's roster lists your key under another name, or your name is seated already. "
                "Join with the --name that the roster has."
            )
        case Why.BUSY:
            return SpeedmadeError("That table has no room for another visitor. Try again in a minute.")
    return SpeedmadeError("The host has closed the table. Join again when there is a new one.")


def cut_off_at_the_start(game: bytes) -> CutOff:
    return CutOff(
        "The link to the host was lost just as the game began. "
        "If the others are playing, type `speedmade resume {game}`; if not, join again.",
        game=game.hex()[:8],
    )
