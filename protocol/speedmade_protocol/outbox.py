"""What one step of a seat asks of the world: things to store, in order, and only then things to send."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from speedmade_protocol.chain import Link
from speedmade_protocol.codec import Value
from speedmade_protocol.entries import Entry, TurnEntry
from speedmade_protocol.limits import MAX_BATCH_ENTRIES
from speedmade_protocol.messages import Message, News
from speedmade_protocol.statements import Share, Statement
from speedmade_protocol.witness import Proof


@dataclass
class WriteLog:
    links: list[Link]
    replace: bool
    journalled: bool
    """The journal holds these entries too, and restores them after a power cut. Nothing waits for them."""


@dataclass
class WriteJournal:
    items: list[Value]


@dataclass
class WriteProof:
    name: str
    data: bytes


Item: TypeAlias = Entry | Statement | Proof
Write: TypeAlias = WriteLog | WriteJournal | WriteProof


@dataclass
class Outbox:
    writes: list[Write] = field(default_factory=list)
    _messages: list[tuple[int, Message]] = field(default_factory=list)
    _news: dict[int, list[Item]] = field(default_factory=dict)

    def journal(self, *items: Value) -> None:
        """Each write waits for the disk, so join the last one unless it is full or the order matters."""
        for write in reversed(self.writes):
            if isinstance(write, WriteJournal) and len(write.items) < MAX_BATCH_ENTRIES:
                write.items += items
                return
            if isinstance(write, WriteJournal) or (isinstance(write, WriteLog) and not write.journalled):
                break
        self.writes.append(WriteJournal(list(items)))

    def send(self, peer: int, message: Message) -> None:
        self._messages.append((peer, message))

    def tell(self, peer: int, item: Item) -> None:
        items = self._news.setdefault(peer, [])
        if isinstance(item, TurnEntry):
            # A Turn holds its Shares.
            items[:] = [told for told in items if not (isinstance(told, Share) and told.head == item.parent)]
        items.append(item)

    def clear(self) -> None:
        self.writes, self._messages, self._news = [], [], {}

    def messages(self) -> Iterator[tuple[int, Message]]:
        """Peers that are told the same get the same objects, which then need encoding only once."""
        told: list[Item] = []
        news: list[News] = []
        for peer, items in self._news.items():
            if items != told:
                told = items
                news = [
                    _news(items[at : at + MAX_BATCH_ENTRIES])
                    for at in range(0, len(items), MAX_BATCH_ENTRIES)
                ]
            for message in news:
                yield peer, message
        yield from self._messages


def _news(items: list[Item]) -> News:
    return News(
        tuple([item for item in items if isinstance(item, Entry)]),
        tuple([item for item in items if isinstance(item, Statement)]),
        tuple([item for item in items if isinstance(item, Proof)]),
    )
