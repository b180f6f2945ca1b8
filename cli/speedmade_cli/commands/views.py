"""Chooses between the full screen, plain lines and JSON, and hands a session or a replay to that view."""

import contextlib
import os
import shlex
import signal
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from speedmade_cli import output
from speedmade_cli.command_line import given
from speedmade_cli.commands import options
from speedmade_cli.signals import INTERRUPTED, TERMINATED, on_hangup, on_signals
from speedmade_cli.wording.i18n import _, explain

if TYPE_CHECKING:
    from speedmade_cli.model.game import Game
    from speedmade_cli.model.hub import Hub
    from speedmade_cli.model.table import TableState
    from speedmade_cli.screen.appearance import Appearance
    from speedmade_p2p.node import Options, Session
    from speedmade_p2p.replay import Replay

# Long enough to read a bot's move, short enough that five bots do not bore a child.
PACE_SECONDS = 0.8
# More games than an evening has. Each takes about 0.4 MB, and a series on autopilot may have no end.
_GAMES_SUMMED_UP = 30


def node_options(*, resuming: bool = False, phones: bool = False, **settings: Any) -> "Options":
    """The node's options from a command's. A resumed seat keeps its earlier pace, except for a script."""
    from speedmade_p2p.net.addresses import bind_address
    from speedmade_p2p.node import Options

    if phones:
        bind_address(settings["bind"])
    if settings.get("pace_seconds") is None:
        settings["pace_seconds"] = 0.0 if options.wants_json() else None if resuming else PACE_SECONDS
    settings.setdefault("attended", phones or (output.on_terminal() and not settings.get("autopilot")))
    return Options(data_dir=options.data_dir(), **settings)


def show_session(session: "Session", settings: Mapping[str, Any], **page: Any) -> None:
    """Run a session in the view that fits, with a command's `settings`. On autopilot nothing is asked."""
    autopilot = settings.get("autopilot", False)
    page |= {"phones": settings["phones"], "bind": settings["bind"]}
    if _has_screen():
        from speedmade_cli.screen.table import TableScreen

        with _hubs(summing_up=True) as make_hub:
            hub = make_hub(session, **page)
            _show_screen(partial(TableScreen, hub, linger=not autopilot))
        if hub.state.closed and hub.state.closed.error:
            raise hub.state.closed.error
    else:
        show_lines(session, asking=not autopilot, **page)


def show_lines(session: "Session", *, asking: bool, as_service: bool = False, **page: Any) -> None:
    """Run a session in the plain or JSON view. A service keeps a log, and SIGTERM is its ordinary end."""
    from speedmade_cli.plain.keyboard import Keyboard
    from speedmade_cli.plain.live import follow
    from speedmade_cli.plain.reporter import Reporter

    reporter = Reporter(as_json=options.wants_json(), as_log=as_service)
    signals: list[int] = []
    with _hubs(as_service=as_service) as make_hub, on_signals(signals.append):
        hub = make_hub(session, auditing=reporter.for_a_reader, **page)
        error = follow(hub, reporter, Keyboard() if asking else None, signals, bell=bool(given("bell")))
    if signal.SIGINT in signals:
        raise KeyboardInterrupt
    if error:
        raise error
    if signals:
        reporter.tell(_("Stopped."), trouble=True)
        raise SystemExit(0 if as_service else TERMINATED)


def show_replay(replay: "Replay") -> None:
    if _has_screen():
        from speedmade_cli.screen.replay import ReplayScreen
        from speedmade_cli.wording import verdict

        with on_hangup(lambda: None):
            _show_screen(partial(ReplayScreen, replay))
        output.say(verdict.sentence(replay.report))
    else:
        from speedmade_cli.plain.replay import show_replay

        show_replay(replay, as_json=options.wants_json())


def show_menu(ctx: click.Context) -> None:
    if _has_screen():
        from speedmade_cli.screen.menu.main import MenuScreen

        with _hubs(summing_up=True) as make_hub:
            _show_screen(partial(MenuScreen, node_options(), make_hub=make_hub))
    elif output.on_terminal() and not options.wants_json():
        _show_plain_menu(ctx)
    else:
        options.tell(ctx.get_help())


def _show_plain_menu(ctx: click.Context) -> None:
    from speedmade_cli.plain.menu import choose_command
    from speedmade_p2p.storage import DataFolder
    from speedmade_p2p.text import printable

    while (words := choose_command(DataFolder(options.data_dir()))) and isinstance(ctx.command, click.Group):
        command = ctx.command.get_command(ctx, words[0]) or ctx.command
        output.say(_("That is: speedmade {command}").format(command=shlex.join(words)))
        try:
            with command.make_context(words[0], words[1:], parent=ctx) as chosen:
                command.invoke(chosen)
            return
        except click.UsageError as error:
            output.warn(printable(error.format_message()))


@contextlib.contextmanager
def _hubs(*, summing_up: bool = False, as_service: bool = False) -> "Iterator[Callable[..., Hub]]":
    """Give a function that makes a session's hub, and close every hub at the end.

    `summing_up` then prints the results and the last news, which would vanish with the full screen.
    A service does not depend on its terminal, so it does not watch that.
    """
    from speedmade_cli.plain.reporter import Reporter

    hubs: list[Hub] = []
    ended: deque[Game] = deque(maxlen=_GAMES_SUMMED_UP if summing_up else 0)

    def keep(state: "TableState") -> None:
        if state.game and state.cause is state.game.ended:
            ended.append(state.game)

    def make(session: "Session", **settings: Any) -> "Hub":
        hubs.append(_hub(session, **settings))
        hubs[-1].follow(keep, ())
        return hubs[-1]

    def close() -> None:
        for hub in hubs:
            hub.close()

    try:
        with contextlib.nullcontext() if as_service else on_hangup(close):
            yield make
    finally:
        close()
        for game in {game.started.game: game for game in ended}.values():
            Reporter().sum_up(game)
        for state in (hub.state for hub in hubs if summing_up):
            if state.stage == "podium" or not (state.leaving or (state.closed and state.closed.error)):
                Reporter().tell(*map(explain, state.notices[-1:]))


def _hub(session: "Session", *, auditing: bool = True, phones: bool = False, **page: Any) -> "Hub":
    """The page is served with `phones`, once someone asks, or when a person resumes a game that had it."""
    from speedmade_cli.model.awake import stay_awake
    from speedmade_cli.model.hub import Hub
    from speedmade_cli.model.phones import OpenBigScreen, OpenPhones
    from speedmade_cli.web.live.stored import had_phones
    from speedmade_cli.web.phones import serve_phones

    data_dir = options.data_dir()

    def reopens(game: str) -> bool:
        return session.options.attended and had_phones(data_dir, game)

    serve = partial(serve_phones, data_dir=data_dir, **page)
    # A bot's computer is left to its own settings, since staying awake also holds off the screen's lock.
    tasks = (serve, stay_awake) if session.options.attended else (serve,)
    hub = Hub(session, auditing=auditing or phones, data_dir=data_dir, tasks=tasks, had_phones=reopens)
    if phones:
        hub.do(OpenBigScreen() if given("big_screen") else OpenPhones())
    return hub


def _has_screen() -> bool:
    wants_lines = options.wants_plain() or options.wants_json()
    return output.on_terminal() and not wants_lines and os.environ.get("TERM") != "dumb"


def _show_screen(first: "Callable[[Appearance], Any]") -> None:
    from speedmade_cli.screen.app import run
    from speedmade_cli.screen.appearance import Appearance

    code = run(first, Appearance(given("bell"), given("animation"), given("ascii") or None, given("theme")))
    if code == INTERRUPTED:
        raise KeyboardInterrupt
    if code:
        raise SystemExit(code)
