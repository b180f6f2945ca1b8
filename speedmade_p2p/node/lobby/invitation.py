"""What a host tells people and the network about its open table."""

import asyncio
from collections.abc import Collection
from typing import NoReturn

from speedmade_p2p.events import Notice, TableOpened
from speedmade_p2p.net.addresses import LOOPBACK, format_address, is_loopback, local_addresses, shown_address
from speedmade_p2p.net.door.channel import Channel
from speedmade_p2p.net.door.server import DEFAULT_PORT
from speedmade_p2p.node.finding.diagnosis import command_line
from speedmade_p2p.node.race.peers import OWN_ADDRESSES_SECONDS
from speedmade_p2p.node.serving.router import Router
from speedmade_p2p.node.session import Session


class Invitation:
    """The table's announcement, its code, and the lines that a guest types."""

    def __init__(self, session: Session, router: Router) -> None:
        self._session, self._router, self._door = session, router, router.door

    def keep_showing(self) -> asyncio.Task[NoReturn]:
        """Show the table now, and again whenever this computer gets another address, until cancelled."""
        return asyncio.create_task(self._keep_current(self.show()))

    def show(self) -> str:
        """Tell the view and the network, and return this computer's best address."""
        hosts, code, port = local_addresses(self._session.options.bind), self._door.code, self._door.port
        shown, warning = shown_address(self._session.options.bind)
        best = shown or (hosts[0] if is_loopback(hosts[0]) else LOOPBACK)
        if port != DEFAULT_PORT:
            best = format_address(best, port)
        reachable = tuple(host for host in hosts if shown and not is_loopback(host))
        lines = command_line("join", code), command_line("join", code, best)
        self._session.discovery.announce_table(self._router.table_name, port)
        self._session.emit(TableOpened(code, port, reachable, *lines))
        if warning:
            self._session.emit(warning)
        return hosts[0]

    async def _keep_current(self, best: str) -> NoReturn:
        while True:
            await asyncio.sleep(OWN_ADDRESSES_SECONDS)
            if local_addresses(self._session.options.bind)[0] != best:
                best = self.show()

    def change_code(self, code: str, keep: Collection[Channel]) -> None:
        self._door.change_code(code, keep)
        self._session.emit(Notice("The table has a new code, so that guest cannot come back.", {}))
        self.show()
