"""The page as anybody may fetch it: everything but the table itself."""

from functools import cache
from xml.etree.ElementTree import Element

from speedmade_cli.web.board import art
from speedmade_cli.web.markup import Page, page, tag
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, speaking
from speedmade_p2p.rules import COLOURS
from speedmade_protocol.limits import MAX_CODE_CHARACTERS, MAX_NAME_CHARACTERS

_PARTS = (
    *("board.css", "live.css"),
    *("dom.js", "board.js", "link.js", "alerts.js", "taps.js", "choice.js", "sheets.js", "live.js"),
)


@cache
def render(language: str) -> Page:
    with speaking(language):
        header = tag(
            "header",
            tag("p", "Speed Made", id="banner", role="status"),
            art.icon_button("sound", _("Sound"), art.icon("sound"), art.icon("muted")),
            art.icon_button("menu", _("Menu"), data_sheet="menu"),
        )
        parts = [header, _troubles(), _gate(), tag("main", id="room"), _race(), _sit(), _sheet()]
        said = tag("p", id="said", class_="unseen", aria_live="polite")
        toast = tag("p", id="toast", role="alert", hidden="")
        return page("Speed Made", art.shapes(), *parts, toast, said, parts=_PARTS, connect="'self'")


def _troubles() -> Element:
    lines = {
        "lost": _("The laptop cannot be reached. Trying again…"),
        "paused": _("The laptop has left the table. When it resumes, this page goes on by itself."),
        "replaced": _("The game is open in other tabs. Tap here to play in this one."),
        "turned-away": _("The laptop has turned this device away."),
    }
    return tag(
        "div",
        *(tag("p", line, id=name, hidden="") for name, line in lines.items()),
        id="trouble",
        role="alert",
    )


def _parade() -> Element:
    marchers = (
        art.maggot(art.Face("", letter, colour)) for letter, colour in zip("SPEED", COLOURS, strict=False)
    )
    return tag("div", *marchers, class_="parade")


def _gate() -> Element:
    typed = tag(
        "input",
        id="words",
        maxlength=MAX_CODE_CHARACTERS,
        required="",
        autocapitalize="none",
        autocomplete="off",
        autocorrect="off",
        spellcheck="false",
    )
    form = tag(
        "form",
        tag("label", _("Type the three words that the laptop shows beside its QR code."), for_="words"),
        typed,
        tag("p", class_="error", role="alert"),
        tag("button", _("Come in"), class_="main"),
        class_="card",
    )
    return tag("main", tag("h1", "Speed Made"), _parade(), form, id="gate")


def _race() -> Element:
    options = tag("div", id="options", role="group", aria_label=_("Your moves"))
    choice = tag(
        "div",
        tag("p", id="outcome", aria_live="polite"),
        art.icon_button("hint", _("Hint")),
        art.icon_button("undo", _("Choose another cone"), art.icon("back")),
        tag("div", options, tag("button", _("Go!"), id="go", type="button", class_="main"), id="moves"),
        id="choice",
    )
    roll = tag(
        "button", _("Tap to roll!"), tag("small", id="before", aria_hidden="true"), id="roll", type="button"
    )
    return tag(
        "main",
        tag("div", id="seats"),
        tag("div", id="field"),
        tag("div", id="draw", hidden=""),
        tag(
            "section",
            roll,
            art.die(),
            tag("div", tag("p", id="news"), tag("div", id="note"), id="aside"),
            choice,
            id="tray",
        ),
        id="race",
        hidden="",
    )


def _close() -> Element:
    return tag("button", art.icon("close"), type="button", class_="close", aria_label=_("Close"))


def _sit() -> Element:
    colours = (
        tag(
            "label",
            tag("input", type="radio", name="colour", value=colour),
            art.maggot(art.Face("", "", colour)),
            words.colour(colour),
        )
        for colour in COLOURS
    )
    form = tag(
        "form",
        tag("h2", tag("label", _("What is your name?"), for_="name"), id="sit-title"),
        tag(
            "input",
            id="name",
            maxlength=MAX_NAME_CHARACTERS,
            required="",
            autocomplete="off",
            autocapitalize="words",
        ),
        tag("fieldset", tag("legend", _("Pick your maggot")), *colours),
        tag("p", class_="error", role="alert"),
        tag("button", _("Take a seat"), class_="main"),
    )
    return tag("dialog", form, _close(), id="sit", aria_labelledby="sit-title")


def _sheet() -> Element:
    return tag("dialog", _close(), tag("div", id="sheet-body"), id="sheet", aria_labelledby="sheet-title")
