"""What a host tells people and the network about its open table."""

import asyncio
from collections.abc import Collection
from typing import NoReturn

from speedmade_p2p.events import Notice, TableOpened
from speedmade_p2p.net.addresses import LOOPBACK, format_address, is_loopback, local_addresses, shown_address
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.codes import new_code
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.node.finding.diagnosis import command_line
from speedmade_p2p.node.node import Node
from speedmade_p2p.node.race.peers import OWN_ADDRESSES_SECONDS
from speedmade_p2p.node.serving.router import Reception


class Placard:
    def __init__(self, node: Node, reception: Reception) -> None:
        self.port = reception.door.port
        self._node = node
        self._reception = reception
        self._hosts: list[str] = []

    @property
    def code(self) -> str:
        return self._reception.door.code

    def show(self) -> None:
        self._hosts = hosts = local_addresses(self._node.options.bind)
        shown, warning = shown_address(self._node.options.bind)
        best = shown or (hosts[0] if is_loopback(hosts[0]) else LOOPBACK)
        if self.port != DEFAULT_PORT:
            best = format_address(best, self.port)
        reachable = tuple(host for host in hosts if shown and not is_loopback(host))
        lines = command_line("join", self.code), command_line("join", self.code, best)
        self._node.discovery.announce_table(self._reception.table_name, self.port)
        self._node.emit(TableOpened(self.code, self.port, reachable, *lines))
        if warning:
            self._node.emit(warning)

    async def keep_current(self) -> NoReturn:
        """Show the table again when this computer joins a network, or gets another address."""
        while True:
            await asyncio.sleep(OWN_ADDRESSES_SECONDS)
            if local_addresses(self._node.options.bind)[0] != self._hosts[0]:
                self.show()

    def change_code(self, keep: Collection[Channel]) -> None:
        self._reception.door.change_code(new_code().text, keep)
        self._node.emit(Notice("The table has a new code, so that guest cannot come back.", {}))
        self.show()
