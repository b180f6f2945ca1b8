"""Why a guest is not at its table, and the words that people type to get there."""

import errno
import sys
from enum import IntEnum

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net.door.messages import Why
from speedmade_p2p.net.reach import local_network_denied
from speedmade_p2p.text import N_


class Insight(IntEnum):
    """How much a trouble explains. Of several at once, people are told the highest."""

    SILENCE = 0
    NOBODY = 1
    BUSY = 2
    GONE = 3
    REFUSAL = 4
    BEGUN = 5


class Trouble(SpeedmadeError):
    """One reason why a search has not succeeded. The constants below are shared, so raise only a copy."""

    def __init__(self, template: str, insight: Insight, /, **values: object) -> None:
        super().__init__(template, **values)
        self.insight = insight

    def about(self, **values: object) -> "Trouble":
        """A copy, with these blanks of its sentence filled."""
        return Trouble(self.template, self.insight, **self.values, **values)


NOTHING_HEARD = Trouble(
    "No table has been heard of yet. If the host's is open, this network may block multicast: "
    "type the line with --address that the host shows. A guest Wi-Fi may keep devices apart altogether.",
    Insight.SILENCE,
)
_TIMED_OUT = Trouble(
    "No answer from {address}: the connection timed out. Likely causes are a guest Wi-Fi that keeps "
    "devices apart, a firewall on the host, or a wrong address. Try another network or a phone's "
    "hotspot, or run `speedmade doctor`.",
    Insight.SILENCE,
)
NOBODY_THERE = Trouble(
    "Nobody has a table open at {address}. Check that the host is running, and the address and port "
    "that it shows.",
    Insight.NOBODY,
)
DOOR_BUSY = Trouble(
    "The table at {address} is slow to answer, as happens after many wrong codes. Give it a minute.",
    Insight.BUSY,
)
TABLE_GONE = Trouble("The table can no longer be reached. Its host may have closed it.", Insight.GONE)
HOST_ASLEEP = Trouble(
    "The host's computer does not answer. It may be asleep, and the table is back when it wakes.",
    Insight.GONE,
)
GAME_PAUSED = Trouble(
    "The players can no longer be reached, so the game is paused until they type `speedmade resume`.",
    Insight.GONE,
)
CROWDED = Trouble(
    "The computer at {address} has {most} spectators, which is all that it takes. Wait for one to "
    "leave, or watch at another player's: give its --address, or none.",
    Insight.REFUSAL,
)
WRONG_CODE_NEARBY = Trouble(
    'Wrong code: no table nearby has the code "{code}". Ask the host to read it out again.', Insight.REFUSAL
)
WRONG_CODE_THERE = Trouble(
    'Wrong code: the table at {address} does not have the code "{code}". Ask the host to read it out again.',
    Insight.REFUSAL,
)
NEWER_TABLE = Trouble(
    "The table at {address} speaks protocol version {theirs}, and this program version {ours}. "
    "Update speedmade on this computer.",
    Insight.REFUSAL,
)
OLDER_TABLE = Trouble(
    "The table at {address} speaks protocol version {theirs}, and this program version {ours}. "
    "Ask its host to update speedmade.",
    Insight.REFUSAL,
)
GAME_BEGUN = Trouble(
    "That table is full: its game has begun. To look on, type `{line}`. "
    "If one of its seats is yours, type `speedmade resume`.",
    Insight.BEGUN,
)

_REFUSALS = {
    Why.FULL: N_("That table is full. Ask the host to free a seat, or look on with `{line}`."),
    Why.KEY_SEATED: N_(
        "A copy of this data folder sits at that table already. Choose another --name or --data-dir."
    ),
    Why.TURNED_AWAY: N_("The host turned you away. To come back, ask for the table's new code."),
    Why.UNLISTED: N_(
        "That table seats only the keys on its roster. Give the host the line that "
        "`speedmade key` prints with your --name, and for a bot with --bot."
    ),
    Why.MISNAMED: N_(
        "That table's roster lists your key under another name, or your name is seated already. "
        "Join with the --name that the roster has."
    ),
    Why.BUSY: N_("That table has no room for another visitor. Try again in a minute."),
    Why.CLOSED: N_("The host has closed the table. Join again when there is a new one."),
}


def command_line(command: str, code: str, address: str | None = None) -> str:
    line = f"speedmade {command} {' '.join(map(shell_word, code.split()))}"
    return line if address is None else f"{line} --address {shell_word(address)}"


def shell_word(word: str) -> str:
    """Double quotes work in every shell, and zsh would take the brackets of IPv6 for a pattern."""
    if all(character.isalnum() or character in ".:-_" for character in word):
        return word
    return f'"{word}"' if not set(word) & set('"$`\\!') else "'" + word.replace("'", "'\\''") + "'"


def no_answer(address: str, error: OSError | None = None) -> Trouble:
    if sys.platform == "darwin" and error and error.errno == errno.EHOSTUNREACH:
        denied = local_network_denied(address)
        return Trouble(denied.template, Insight.NOBODY, **denied.values)
    return _TIMED_OUT.about(address=address)


def refusal(why: Why, code: str, address: str | None) -> SpeedmadeError:
    if why is Why.BEGUN:
        return GAME_BEGUN.about(line=command_line("watch", code, address))
    if why is Why.FULL:
        return SpeedmadeError(_REFUSALS[why], line=command_line("watch", code, address))
    return SpeedmadeError(_REFUSALS.get(why, _REFUSALS[Why.CLOSED]))
