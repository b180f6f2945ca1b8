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
    *("board.css", "live.css", "big.css"),
    *(
        "dom.js",
        "board.js",
        "dialogs.js",
        "link.js",
        "alerts.js",
        "taps.js",
        "choice.js",
        "seating.js",
        "sheets.js",
        "live.js",
    ),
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
        hall = tag("main", tag("div", id="room"), tag("footer", id="dock"), id="hall")
        # The script takes this away. In a browser that cannot run it, it stays and covers the rest.
        too_old = tag(
            "p",
            _("This browser is too old for the game. Please use a newer one, or another device."),
            id="too-old",
        )
        parts = [too_old, header, _troubles(), _gate(), hall, _race(), tag("aside", id="join")]
        parts += [_welcome(), _sit(), _sheet()]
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
        tag("p", tag("span", id="outcome"), " ", tag("b", id="reason"), id="about", aria_live="polite"),
        art.icon_button("hint", _("Hint")),
        art.icon_button("undo", _("Choose another cone"), art.icon("back")),
        options,
        id="choice",
    )
    roll = tag(
        "button", _("Tap to roll!"), tag("small", id="before", aria_hidden="true"), id="roll", type="button"
    )
    return tag(
        "main",
        tag("div", id="seats"),
        tag("div", id="field"),
        tag("div", id="splash", hidden=""),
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


def _welcome() -> Element:
    """What a wide screen is asked first."""
    watch = tag(
        "button",
        _("Just watch"),
        tag("small", _("Show the game large, for everyone")),
        autofocus="",
        class_="main watch",
    )
    answers = tag("div", watch, tag("button", _("Play on this device"), data_sheet="sit"), class_="answers")
    return tag("dialog", tag("h2", "Speed Made"), answers, id="welcome", aria_label="Speed Made")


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
        tag("div", id="regulars", class_="chips"),
        tag(
            "input",
            id="name",
            maxlength=MAX_NAME_CHARACTERS,
            required="",
            autocomplete="off",
            autocapitalize="words",
        ),
        tag("p", class_="error", role="alert"),
        tag("div", id="claims", class_="chips"),
        tag("fieldset", tag("legend", _("Pick your colour")), *colours),
        tag(
            "div",
            tag("button", _("Just watch"), type="button", class_="watch"),
            tag("button", _("Get up"), type="button", id="get-up"),
            tag("button", tag("span", _("Take a seat")), tag("span", _("Save")), class_="main"),
            class_="ends",
        ),
    )
    return tag("dialog", form, _close(), id="sit", aria_labelledby="sit-title")


def _sheet() -> Element:
    return tag("dialog", _close(), tag("div", id="sheet-body"), id="sheet", aria_labelledby="sheet-title")
