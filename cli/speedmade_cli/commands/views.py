"""Chooses between the full screen, plain lines and JSON, and hands a session or a replay to that view."""

import os
from typing import TYPE_CHECKING, Any

import click

from speedmade_cli import output
from speedmade_cli.commands import options
from speedmade_cli.commands.command import given

if TYPE_CHECKING:
    from speedmade_cli.screen import Look
    from speedmade_p2p.node import Options, Session
    from speedmade_p2p.replay import Replay

# Long enough to read a bot's move, short enough that five bots do not bore a child.
PACE_SECONDS = 0.8
TERMINATED = 143


def node_options(*, resuming: bool = False, **settings: Any) -> "Options":
    """The node's options from a command's. A resumed seat keeps its earlier pace, except for a script."""
    from speedmade_p2p.node import Options

    if settings.get("pace_seconds") is None:
        settings["pace_seconds"] = 0.0 if options.wants_json() else None if resuming else PACE_SECONDS
    return Options(data_dir=options.data_dir(), **settings)


def show_session(session: "Session", *, autopilot: bool = False, watching: bool = False) -> None:
    """Run a session in the view that fits. On `autopilot` it never waits for a key."""
    if _has_screen():
        from speedmade_cli.screen import run_session

        if error := run_session(session, _look(), linger=not autopilot):
            raise error
    else:
        show_lines(session, asking=not (autopilot or watching))


def show_lines(session: "Session", *, asking: bool, as_service: bool = False) -> None:
    """Run a session in the plain or JSON view. A service keeps a log, and SIGTERM is its ordinary end."""
    from speedmade_cli.plain.dialogue import Dialogue
    from speedmade_cli.plain.keyboard import Keyboard
    from speedmade_cli.plain.live import follow
    from speedmade_cli.plain.reporter import Reporter

    as_json = options.wants_json()
    reporter = Reporter(as_json=as_json, as_log=as_service, moves=not (as_json or as_service))
    dialogue = Dialogue(session.do, reporter, Keyboard(), bell=bool(given("bell"))) if asking else None
    if follow(session, reporter, dialogue) and not as_service:
        raise SystemExit(TERMINATED)


def show_replay(replay: "Replay") -> None:
    if _has_screen():
        from speedmade_cli.screen import run_replay

        run_replay(replay, _look())
    else:
        from speedmade_cli.plain.replay import show_replay

        show_replay(replay, as_json=options.wants_json())


def show_menu(ctx: click.Context) -> None:
    if _has_screen():
        from speedmade_cli.screen import run_menu

        run_menu(node_options(), _look())
    else:
        (output.warn if options.wants_json() else output.say)(ctx.get_help())


def _has_screen() -> bool:
    wants_lines = options.wants_plain() or options.wants_json()
    return output.on_terminal() and not wants_lines and os.environ.get("TERM") != "dumb"


def _look() -> "Look":
    from speedmade_cli.screen import Look

    return Look(
        bell=given("bell"), animate=given("animation"), ascii=given("ascii") or None, theme=given("theme")
    )
