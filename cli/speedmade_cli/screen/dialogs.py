"""Questions and the rules, shown on top of whatever goes on."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

from textual import events
from textual.content import Content
from textual.geometry import clamp
from textual.screen import ModalScreen

from speedmade_cli.model import texts
from speedmade_cli.model.questions import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.paints import BLACK, GOLD, bay_colour
from speedmade_cli.screen.art.palette import CONES, Paints
from speedmade_cli.screen.art.race import STAR
from speedmade_cli.screen.art.track import BOOSTER, OBSTACLE
from speedmade_cli.screen.widgets import SELECTED, Key, lines, on_top, patch, qr_code, tagged
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.rules import Board

Part = Content | tuple[Content, str]
"""A paragraph, or a sign with its meaning beside it."""

_FAR = 1000
_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -_FAR, "end": _FAR}


class Dialog(ModalScreen[None]):
    """A framed text that draws itself. Made of widgets, it would take twice as long to open."""

    # It looks the same in any window. Classes for the size would have it styled and drawn twice.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012
    WIDTH = 64

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading, self.footing, self.beside = heading, "", list[Content]()
        self.top = 0
        """The first row that is in sight."""
        self._withdrawn = False

    def rows(self, width: int, height: int) -> list[Content]:
        """All rows, of which `height` will be shown."""
        raise NotImplementedError

    def step(self, by: int) -> None:
        self.top += by

    def press(self, event: events.Key) -> None:
        if event.key in ("enter", "space", "q", "question_mark"):
            self.withdraw()

    def render(self) -> Content:
        left = self.beside[0].cell_length if self.beside else 0
        width, height = max(min(self.size.width - left, self.WIDTH) - 4, 2), max(self.size.height - 2, 1)
        rows = self.rows(width, height)
        self.top = max(min(self.top, len(rows) - height), 0)
        edge, shown = Content.styled("┃", "$accent"), rows[self.top : self.top + height]
        box = [
            _rule("┏━", self.heading, "▲┓" if self.top else "━┓", width),
            *(Content.assemble(edge, " ", row.truncate(width, pad=True), " ", edge) for row in shown),
            _rule("┗━", self.footing, "▼┛" if self.top + height < len(rows) else "━┛", width),
        ]
        box = [row.stylize_before("on $surface") for row in box]
        pairs = zip_longest(self.beside, box, fillvalue=Content())
        return lines([side.truncate(left, pad=True) + row for side, row in pairs])

    def on_key(self, event: events.Key) -> None:
        # Otherwise the key that closes the dialog would also reach the screen below.
        event.stop()
        if event.key == "escape":
            self.withdraw()
        elif event.key in _STEPS:
            self.step(_STEPS[event.key])
        elif on_top(self):
            self.press(event)
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self.app.simulate_key("up")

    def on_mouse_scroll_down(self) -> None:
        self.app.simulate_key("down")

    def withdraw(self) -> None:
        """Close now, or as soon as no other dialog is on top."""
        self._withdrawn = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        if self._withdrawn and on_top(self):
            self.dismiss()


def _rule(start: str, text: str, end: str, width: int) -> Content:
    label = Content.styled(f" {text} " if text else "", "bold").truncate(width, ellipsis=True)
    return Content.assemble(start, label, "━" * (width - label.cell_length), end).stylize_before("$accent")


def _wrap(part: Part, width: int) -> list[Content]:
    if isinstance(part, Content):
        return part.wrap(width)
    sign, meaning = part
    first, *rest = Content(meaning).wrap(max(width - sign.cell_length - 1, 2))
    return [sign + " " + first, *(row.pad_left(sign.cell_length + 1) for row in rest)]


class Ask(Dialog):
    """One of the model's questions. It begins with a harmless answer, which a stray Space would pick."""

    def __init__(self, root: Question, state: TableState, do: Callable[..., None], paints: Paints) -> None:
        super().__init__(root.title)
        self._root, self._state, self._do, self._paints = root, state, do, paints
        self.beside = qr_code(state, paints) if root.kind == "phones" else []
        self._marked = 0
        self._put(root)

    def follow(self, asked: Mapping[str, Question], state: TableState) -> None:
        """Keep the text up to date, and close once the question is no longer the same."""
        now, before, self._state = asked.get(self._root.kind), self._state, state
        if now and now.kind == "phones":
            self._renew(now)
        elif not (now and now.answers == self._root.answers and now.text == self._root.text):
            self.withdraw()
        elif (state.waiting, state.seconds_left) != (before.waiting, before.seconds_left):
            self.refresh()

    def _renew(self, root: Question) -> None:
        """The dialog of the phones stays while they come and go, with its mark on the same answer."""
        if root == self._root:
            return
        marked, shown = self._answers[self._marked], self._question
        self._root, self.beside = root, qr_code(self._state, self._paints)
        inner = (each.then for each in root.answers if each.then and each.then.title == shown.title)
        self._put(next(inner, root))
        same = (
            at
            for at, each in enumerate(self._answers)
            if (each.word, each.actions) == (marked.word, marked.actions)
        )
        self._marked = next(same, 0)

    def rows(self, width: int, height: int) -> list[Content]:
        waits = " ".join(texts.waits(self._state)) if self._question.kind == "vote" else ""
        rows = [Content()]
        # A dialog hides the top line, which has the seconds.
        warnings = (texts.time_left(self._state, who) for who in self._state.at_keyboard)
        for text in filter(None, (*warnings, waits, self._question.text)):
            rows += [*Content(text).wrap(width), Content()]
        for index, answer in enumerate(self._answers):
            marked = index == self._marked
            for row in _wrap((Content("►" if marked else " "), answer.label), width):
                rows.append(tagged(row.truncate(width, pad=True).stylize(SELECTED * marked), answer=index))
            if marked:
                self.top = len(rows) + 1 - height
        return [*rows, Content()]

    def step(self, by: int) -> None:
        count, wanted = len(self._answers), self._marked + by
        self._marked = wanted % count if abs(by) == 1 else clamp(wanted, 0, count - 1)

    def press(self, event: events.Key) -> None:
        if event.key in ("enter", "space"):
            self._give(self._answers[self._marked])

    def on_click(self, event: events.Click) -> None:
        if "answer" in event.style.meta and on_top(self):
            self._give(self._answers[event.style.meta["answer"]])

    def _put(self, question: Question) -> None:
        answers = sorted(question.answers, key=lambda answer: not answer.harmless)
        self._answers = answers if answers[0].harmless else [Answer("", _("Back")), *answers]
        self._question, self.heading, self._marked = question, question.title, 0
        self.refresh()

    def _give(self, answer: Answer) -> None:
        if answer.then:
            self._put(answer.then)
        else:
            self.withdraw()
            self._do(*answer.actions)


class Prompt(Dialog):
    """Asks for one short line of text, which `only` must match."""

    def __init__(self, title: str, example: str, take: Callable[[str], None], only: str = ".{0,56}") -> None:
        super().__init__(title)
        self._example, self._take, self._only, self._typed = example, take, only, ""

    def rows(self, width: int, height: int) -> list[Content]:
        example = "" if self._typed else self._example
        return [Content(), Content.assemble(self._typed, (" ", "reverse"), (example, "$muted")), Content()]

    def press(self, event: events.Key) -> None:
        if event.key == "enter":
            self.withdraw()
            if self._typed.strip():
                self._take(self._typed.strip())
        elif event.key == "backspace":
            self._typed = self._typed[:-1]
        else:
            self.on_paste(events.Paste(event.character or ""))

    def on_paste(self, event: events.Paste) -> None:
        if event.text.isprintable() and re.fullmatch(self._only, self._typed + event.text):
            self._typed += event.text
            self.refresh()


class Page(Dialog):
    """Something to read."""

    WIDTH = 96

    def __init__(self, title: str, parts: Sequence[Part]) -> None:
        super().__init__(title)
        self.footing, self._parts = _("↑↓ scrolls, Esc closes"), parts

    def rows(self, width: int, height: int) -> list[Content]:
        return [row for part in self._parts for row in _wrap(part, width)]

    def on_click(self) -> None:
        if not self.selections:
            self.withdraw()


def rules_page(keys: Sequence[Key], board: Board | None = None) -> Page:
    orange = bay_colour("orange", 0)
    signs = [
        (patch(" A: ", CONES["red"]), _("A cone, with its player's letter. A2 means two of them.")),
        (Content.styled(f" {BOOSTER} ", f"bold {GOLD} on {BLACK}"), _("A booster")),
        (patch(f" {OBSTACLE}o ", orange), _("An obstacle, with the letter of its bay")),
        (patch(" ↑6 ", orange), _("A bay, with the point where it rejoins the track")),
        (Content.styled(f" {STAR}  ", "$accent"), _("A parked cone")),
    ]
    widest = max((len(shown) for _key, shown, _meaning in keys))
    parts: list[Part] = [
        *((Content.styled("•", "$accent"), rule) for rule in words.rules(board)),
        Content(),
        *signs,
        Content(),
        *((Content.styled(shown.rjust(widest), "bold $accent"), meaning) for _key, shown, meaning in keys),
    ]
    return Page(_("How to play"), parts)
