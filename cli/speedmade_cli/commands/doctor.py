"""`speedmade doctor`: what this computer sees of the network, and what to try."""

from collections.abc import Iterator
from dataclasses import asdict

from speedmade_cli.commands import options
from speedmade_cli.output import on_terminal, say, say_json, warn
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.net.addresses import resolve
from speedmade_p2p.net.doctor import CheckedTable, Diagnosis, diagnose
from speedmade_p2p.net.ports import HOST_PORT
from speedmade_p2p.text import printable


@options.command("doctor", examples=["doctor", "doctor --address 192.168.1.20"])
@options.address
@options.bind
def command(address: str | None, bind: str | None) -> None:
    """Explain why tables cannot be found or reached.

    Run it on a guest's computer while the host's table is open. It takes a few seconds.
    """
    addresses = resolve(address, HOST_PORT, bind) if address is not None else []
    if on_terminal():
        warn(_("Looking at the network..."))
    diagnosis = diagnose(bind, addresses)
    if options.wants_json():
        tables = [{**asdict(table), "reachable": table.reachable} for table in diagnosis.tables]
        say_json({**asdict(diagnosis), "tables": tables, "advice": list(map(str, diagnosis.advice))})
    else:
        say(*map(printable, _lines(diagnosis)))


def _lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield _("Interfaces:") if diagnosis.interfaces else _("Interfaces: none but loopback.")
    for interface in diagnosis.interfaces:
        line = f"  {interface.name}: {interface.address}/{interface.prefix_bits}"
        yield f"{line} ({_('VPN or virtual')})" if interface.virtual else line
    yield _("A table here would announce: {addresses}").format(addresses=", ".join(diagnosis.announced))
    yield {
        "works": _("Multicast works: another device on the network was heard."),
        "unconfirmed": _("Multicast works on this computer, but no other device was heard."),
        "blocked": _("Multicast is blocked: this computer does not even hear itself."),
        "unavailable": _("Multicast cannot start."),
        "local": _("Multicast was tried only inside this computer."),
    }[diagnosis.multicast]
    yield _("Tables:") if diagnosis.tables else _("Tables: none found.")
    for table in diagnosis.tables:
        yield from _table_lines(table)
    yield ""
    yield from map(explain, diagnosis.advice)


def _table_lines(table: CheckedTable) -> Iterator[str]:
    if not table.announced:
        yield "  " + _("The address that you gave")
    else:
        title = _("{name}, playing") if table.started else _("{name}, open")
        yield "  " + title.format(name=table.name or _("A table without a name"))
    sentences = {
        "open": _("{address} answers."),
        "refused": _("{address} refuses the connection."),
        "silent": _("{address} does not answer."),
        "no-route": _("{address} cannot be reached from here."),
        "other-version": _("{address} runs another version of speedmade."),
        "other-program": _("{address} answers, but is no table."),
    }
    for address, reach in table.addresses.items():
        yield "    " + sentences[reach].format(address=address)
    for address in table.blocked:
        yield "    " + _("{address}, a port for the game, lets nothing in.").format(address=address)
