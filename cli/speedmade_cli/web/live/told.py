"""Which of the node's notices and refusals a phone may be told.

The node writes for the person at the laptop, so a message may hold a typed code, an address, a path or a
command. A phone is told only the messages that are listed here, and a new one stays on the laptop.
"""

from collections.abc import Iterator

from speedmade_cli.model.table import TableState
from speedmade_cli.wording.i18n import Message, explain
from speedmade_p2p.events import Event, Moved, Notice, Removed, Started, Waiting

FOR_PHONES = frozenset(
    {
        # On the way to a table.
        "Waiting for the host to offer a seat.",
        "The link to the host was lost. Looking for the table again.",
        "The link to the table was lost. Looking for another way in.",
        "The host has closed the table. Waiting for it to come back.",
        "The game has not begun. You will see it when it does.",
        # In the lobby.
        "The host turned {name} away.",
        "{name} has stood up, and sits again on a yes.",
        "{name} has come, and waits for the next game.",
        "Waiting for {names} to agree to this table.",
        "A guest dropped out as the game was starting.",
        "This game has no seat for {name}.",
        # Why a tap did nothing.
        '"{name}" will not do as a name. Use 1 to {limit} printable characters.',
        "Someone here is called {name} already. Choose another name.",
        "Every seat is taken, so there is none for {name}.",
        "Every seat is taken, so there is none for a bot.",
        "A game needs two players. Wait for a guest, or add a bot.",
        "The host needs a player of its own. Add a person or a bot.",
        "The others did not agree that you are {name}.",
        "That player is no longer in the lobby.",
        "It is not your turn.",
        "That move cannot be made now.",
        "That cannot be done now.",
        "Only someone with a seat in this game can do that.",
        "The game has moved on, so that is no longer possible.",
    }
)


def news(state: TableState) -> Iterator[Event]:
    """Those of the table's news that a phone may be told."""
    for event in state.news:
        # "Everyone is here again" speaks of computers, and a phone may still be missed.
        all_back = isinstance(event, Waiting) and not state.away
        if (
            isinstance(event, Started | Moved | Removed)
            or all_back
            or (isinstance(event, Notice) and for_phones(event))
        ):
            yield event


def for_phones(message: Message) -> str:
    """The message in the present language, or nothing if it is not for phones."""
    return explain(message) if message.template in FOR_PHONES else ""
