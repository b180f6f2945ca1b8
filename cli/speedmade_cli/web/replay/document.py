"""The replay page. Without its script, as in a mail preview, it still shows the board, result and moves."""

import base64
import shlex
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from speedmade_cli.model.game import Game
from speedmade_cli.model.steps import Steps
from speedmade_cli.web.board import art, players
from speedmade_cli.web.board.frames import frame, opening_frame
from speedmade_cli.web.board.picture import pictures
from speedmade_cli.web.board.rules import rules
from speedmade_cli.web.markup import Child, compact, page, tag
from speedmade_cli.web.replay.chart import chart
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.audit import Report
from speedmade_p2p.events import Event, Moved
from speedmade_p2p.replay import Replay

_PARTS = ("board.css", "replay.css", "dom.js", "board.js", "replay.js")


def render_page(replay: Replay, file_name: str) -> str:
    steps = Steps(replay)
    game, pushes = steps.game, steps.pushes
    start, report = game.started.position, replay.report
    frames = [opening_frame(game), *(frame(step) | {"check": _check(game, step)} for step in game.steps)]
    fate = _("The result") if report.over else _("Not finished")
    theatre = tag(
        "main",
        tag("header", tag("h1", "Speed Made"), tag("a", f"{fate} ↓", href="#result")),
        players.seats(game, medals=False),
        tag("div", *pictures(start.board, art.faces(game.players)), class_="lawn"),
        _controls(steps.last, pushes),
        data_frames=compact(frames),
        data_pushes=compact(pushes),
        data_winner=next(iter(report.places), None),
        data_ending=_ending(report),
    )
    verdict_line = tag("p", verdict.sentence(report), id="verdict")
    cards = tag(
        "aside",
        _card(
            "result",
            _("The result") if report.over else _("Where the race stood"),
            verdict_line,
            players.ranking(game, entries=True),
        ),
        _card("race", _("The race"), chart(game)),
        _proof(report, file_name) if report.signed else None,
        _folded("every", _("Every move"), _moves(game, pushes)),
        _folded("rules", _("The rules"), *rules(start.board)),
        tag(
            "small", _("Speed Made is a game by HR Deml. This board and page are not endorsed by the author.")
        ),
    )
    log = (
        tag("script", base64.b64encode(replay.log).decode(), type="application/x-smlog")
        if replay.log
        else None
    )
    title = _("Speed Made: {names}").format(names=words.listed(player.name for player in game.players))
    return page(title, art.shapes(), theatre, cards, log, parts=_PARTS).text


def _ending(report: Report) -> str | None:
    """What the caption says after the last step, which as a rule is not the winner's."""
    if not report.places:
        return None
    wins = _("{name} wins!").format(name=report.players[report.places[0]].name)
    return f"{wins} {words.places(report.places, report.players)}"


def _card(name: str, title: str, *content: Child) -> Element:
    return tag("section", tag("h2", title), *content, id=name, class_="card")


def _folded(name: str, title: str, *content: Child) -> Element:
    return tag("details", tag("summary", title), *content, id=name, class_="card")


def _check(game: Game, event: Event) -> list[str]:
    return verdict.die_check(game.started.game, event) if isinstance(event, Moved) and event.reveals else []


def _controls(last: int, pushes: Sequence[int]) -> Element:
    marks = tag("path", d="".join(f"M{index} 0v1" for index in pushes))
    slider = tag(
        "div",
        tag("svg", marks, viewBox=f"0 0 {last or 1} 1", preserveAspectRatio="none", aria_hidden="true"),
        tag("input", id="slider", type="range", min=0, max=last, value=0, aria_label=_("Entry")),
        class_="slider",
    )
    return tag(
        "section",
        tag("div", art.die(), tag("p", id="caption", aria_live="polite"), class_="told"),
        tag(
            "div",
            art.icon_button("earlier-push", _("The push before"), art.icon("back"), art.sign("bump")),
            slider,
            tag("small", id="counter"),
            art.icon_button("later-push", _("The next push"), art.sign("bump"), art.icon("forward")),
        ),
        tag(
            "div",
            art.icon_button("first", _("To the start")),
            art.icon_button("back", _("Step back")),
            art.icon_button("play", _("Play")),
            art.icon_button("pause", _("Pause")),
            art.icon_button("forward", _("Step forward")),
            art.icon_button("last", _("To the end")),
            tag(
                "select",
                *(
                    tag("option", label, value=speed, selected="" if speed == 1 else None)
                    for label, speed in (("½×", 0.5), ("1×", 1), ("2×", 2), ("4×", 4))
                ),
                id="speed",
                aria_label=_("Speed"),
            ),
            class_="transport",
        ),
        id="controls",
        hidden="",
    )


def _moves(game: Game, pushes: Sequence[int]) -> Element:
    rows = []
    for step, event in enumerate((game.started, *game.steps)):
        line = tag(
            "button",
            tag("b", str(getattr(event, "entry", 0))),
            tag("span", " ".join(words.sentences(event, game.players))),
            art.sign("bump") if step in pushes else None,
            type="button",
        )
        rows.append(tag("li", line))
    return tag("ol", *rows, id="moves")


def _proof(report: Report, file_name: str) -> Element:
    why = _(
        "Before each roll, a secret number was sealed with the key of every player in the race, and the die "
        "was made from all of them together. If your own computer held your key, nobody could choose a die "
        "or know it early while you raced. The log cannot show who held the keys: one computer that held "
        "them all made the dice alone."
    )
    what = _(
        "Anyone could edit this page, so what it shows is no proof. The signed log is inside this file, and "
        "only checking that is proof. On a computer with speedmade, run:"
    )
    # A name that begins with a hyphen would be taken for an option.
    typed = f"./{file_name}" if file_name.startswith("-") else file_name
    return _card(
        "fair",
        _("Who made the dice?"),
        tag("p", why),
        tag("p", what),
        tag("code", shlex.join(["speedmade", "audit", typed])),
        tag(
            "details",
            tag("summary", _("Work out this roll yourself")),
            tag("p", _("Step to a roll first."), id="no-roll"),
            tag("div", tag("p"), tag("code"), tag("p"), tag("code"), id="check"),
            id="recipe",
        ),
        tag(
            "details",
            tag("summary", _("What the audit found")),
            *(tag("p", line) for line in verdict.details(report)),
            id="audit",
        ),
    )
