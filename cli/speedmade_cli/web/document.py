"""The whole page. Without its script, as in a mail preview, it still shows the board, chart and moves."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from speedmade_cli.screen.art.palette import CONES, initials
from speedmade_cli.web import race
from speedmade_cli.web.markup import tag
from speedmade_cli.web.picture import maggot, picture, shapes
from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import _, language
from speedmade_p2p.audit import Report
from speedmade_p2p.events import Player, Started
from speedmade_p2p.replay import Replay

_PICTURE_WIDTHS = {"wide": 920, "narrow": 580}


def render_page(replay: Replay) -> str:
    started = next(event for event in replay.events if isinstance(event, Started))
    happenings = [event for event in replay.events if isinstance(event, race.Happening)]
    board, players = started.position.board, started.players
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    title = _("Speed Made: {names}").format(names=words.listed(player.name for player in players))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag(
            "meta",
            http_equiv="Content-Security-Policy",
            content=f"{policy}; base-uri 'none'; form-action 'none'",
        ),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("link", rel="icon", href="data:,"),  # Or else a browser asks a server for one.
        tag("style", style),
    )
    moves = (tag("li", " ".join(words.sentences(event, players))) for event in happenings)
    game = tag(
        "div",
        tag("div", *(picture(board, players, width, kind) for kind, width in _PICTURE_WIDTHS.items())),
        _controls(len(happenings) - 1),
        id="game",
        data_frames=json.dumps(race.frames(happenings), separators=(",", ":")),
    )
    body = tag(
        "body",
        shapes(),
        _header(replay.report),
        tag("main", game, _chart(happenings, players)),
        tag(
            "aside",
            _standings(replay.report.places, players),
            _audit(replay.report),
            tag("details", tag("summary", _("The rules")), *(tag("p", rule) for rule in words.rules())),
            tag("details", tag("summary", _("Every move")), tag("ol", *moves, id="moves", start=0)),
        ),
        tag(
            "footer",
            _("Speed Made is a game by HR Deml. This board and page are not endorsed by the author."),
        ),
        tag("script", script),
    )
    return "<!doctype html>\n" + tostring(tag("html", head, body, lang=language()), "unicode", method="html")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _header(report: Report) -> Element:
    sign = tag("span", "✓" if report.over else "…", aria_hidden="true")
    return tag(
        "header",
        tag("h1", "Speed Made"),
        tag("p", sign, tag("strong", verdict.sentence(report)), id="verdict", class_=report.verdict),
    )


def _controls(last: int) -> Element:
    def button(name: str, label: str, outline: str) -> Element:
        icon = tag("svg", tag("path", d=outline), viewBox="0 0 24 24", aria_hidden="true")
        return tag("button", icon, id=name, type="button", aria_label=label, title=label)

    pips = (tag("circle", cx=x, cy=y, r=4.5) for y in (13, 25, 37) for x in (13, 25, 37))
    return tag(
        "section",
        tag(
            "div",
            tag(
                "svg",
                tag("rect", width=50, height=50, rx=11),
                *pips,
                id="die",
                viewBox="0 0 50 50",
                aria_hidden="true",
            ),
            tag("p", id="caption", aria_live="polite"),
        ),
        tag(
            "div",
            button("back", _("Step back"), "M6 5h2.5v14H6zM19 5v14L9 12z"),
            button("play", _("Play"), "M8 4.5v15L20 12z"),
            button("pause", _("Pause"), "M6 5h4.5v14H6zM13.5 5H18v14h-4.5z"),
            button("forward", _("Step forward"), "M15.5 5H18v14h-2.5zM5 5v14l10-7z"),
            tag("input", id="slider", type="range", min=0, max=last, value=0, aria_label=_("Step")),
            tag("span", id="counter"),
        ),
        id="controls",
        hidden="",
    )


def _standings(places: Sequence[int], players: Sequence[Player]) -> Element:
    letters = initials(player.name for player in players)
    rows = (
        tag(
            "li",
            tag("b", str(rank), class_=f"medal medal-{rank}") if seat in places else tag("b", class_="medal"),
            tag("svg", *maggot(players[seat], letters[seat]), viewBox="-25 -22 52 34", aria_hidden="true"),
            tag("bdi", players[seat].name),
            data_seat=seat,
            data_colour=CONES[players[seat].colour],
        )
        for rank, seat in enumerate(dict.fromkeys([*places, *range(len(players))]), 1)
    )
    return tag("section", tag("h2", _("The result")), tag("ul", *rows, id="players"))


def _chart(happenings: Sequence[race.Happening], players: Sequence[Player]) -> Element:
    key = (
        tag("li", race.line_sample(seat, player), tag("bdi", player.name))
        for seat, player in enumerate(players)
    )
    return tag(
        "section",
        tag("h2", _("The race")),
        tag(
            "figure",
            tag("small", _("FINISH")),
            race.chart(happenings, players),
            tag("small", _("START")),
            tag("ul", *key),
        ),
    )


def _audit(report: Report) -> Element:
    caveat = _(
        "The audit ran when this page was made. To check it yourself, run 'speedmade audit' on the log."
    )
    lines = (tag("p", line) for line in [*verdict.details(report), caveat])
    return tag("details", tag("summary", _("What the audit found")), *lines, id="audit", open="")
