"""Small widgets that several screens share.

Text is always handed to Textual as `Content`, never as `str`, so that no name is ever read as markup.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.style import Style
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from speedmade_cli.model.qr import qr_lines
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.appearance import wants_no_colour
from speedmade_cli.screen.art.canvas import Canvas, style_of
from speedmade_cli.screen.art.palette import Paints, chip

Key = tuple[str, str, str]
"""A key as Textual names it, as people read it, and what it does."""

Entry = tuple[str | Content, Callable[[], object] | None]
"""A line of a list, and what picking it does. With None it is only there to be read."""

SELECTED = "bold reverse $accent"
_REMARK_SECONDS = 1.5
_EDITING_KEYS = {
    "backspace": "delete_left",
    "delete": "delete_right",
    "left": "cursor_left",
    "right": "cursor_right",
    "home": "home",
    "end": "end",
}


def on_top(widget: Widget) -> bool:
    """A second quick Enter or click may still reach a screen that the first has covered or closed."""
    return widget.is_attached and widget.screen is widget.app.screen


def patch(text: str, colour: str) -> Content:
    """`text` on a patch of `colour`."""
    return Content.assemble((text, Style.from_rich_style(style_of(chip(colour)))))


def tagged(content: Content, **meta: object) -> Content:
    """Content that tells a mouse event what it stands for. A click on a `key` presses that key."""
    return content.stylize(Style.from_meta(meta))


def picture(canvas: Canvas) -> Content:
    return Content.from_rich_text(canvas.text())


def qr_code(state: TableState, paints: Paints) -> list[Content]:
    """The lines of the code for phones. None until the page is served, or where only ASCII can be drawn."""
    if not state.phones or paints.ascii:
        return []
    code = qr_lines(state.phones.url, coloured=not wants_no_colour(), dark_terminal=paints.dark)
    return [Content.assemble(*cells) for cells in code]


def lines(parts: Sequence[Content]) -> Content:
    return Content("\n").join(parts)


class Drawn(Widget):
    """Shows what a function makes for its size, and repaints only if that has changed."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[Size], Content] | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._content = Content()

    def draw(self, draw: Callable[[Size], Content]) -> None:
        self._draw = draw
        self.on_resize()

    def on_resize(self) -> None:
        if self._draw and self.size and not (content := self._draw(self.size)).is_same(self._content):
            self._content = content
            self.refresh(layout=self.styles.auto_dimensions)

    def render(self) -> Content:
        return self._content


class KeyBar(Drawn):
    """The keys that work now. Each can be clicked too. In a narrow window the middle ones give way."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: Sequence[Sequence[Key]] = ()
        self._remark: Timer | None = None

    def show(self, *rows: Sequence[Key]) -> None:
        self._rows = rows
        self.styles.height = len(rows)
        if self._remark is None:
            self.draw(lambda size: lines([_key_line(keys, size.width) for keys in rows]))

    def remark(self, text: str) -> None:
        """Answer a key in words, for a moment."""
        if self._remark:
            self._remark.stop()
        self._remark = self.set_timer(_REMARK_SECONDS, self._end_remark)
        self.draw(lambda size: Content.styled(f" {text}", "bold $accent"))

    def _end_remark(self) -> None:
        self._remark = None
        self.show(*self._rows)


def _key_line(keys: Sequence[Key], width: int) -> Content:
    parts = [
        tagged(Content.assemble((f" {shown} ", "bold $accent"), f"{meaning} "), key=key)
        for key, shown, meaning in keys
    ]
    while len(parts) > 2 and sum(part.cell_length for part in parts) > width:
        del parts[-3 if len(parts) > 3 else 1]
    return Content().join(parts)


class TextField(Input):
    """Textual runs a key's binding only after the letters that came with it, as they do over a slow link."""

    async def on_key(self, event: events.Key) -> None:
        if action := _EDITING_KEYS.get(event.key):
            event.stop()
            await self.run_action(action)


class Choices(OptionList):
    """A list to pick from with arrows and Enter, Space or the mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "select")]

    def __init__(self, entries: Iterable[Entry] = (), id: str | None = None) -> None:
        super().__init__(id=id)
        self.offer(entries)

    def offer(self, entries: Iterable[Entry]) -> None:
        """The mark stays on the entry with the same text. If that is gone, it goes to the first."""
        marked, self._entries = self.highlighted_option, list(entries)
        self.set_options(Option(Content.assemble(text), disabled=not deed) for text, deed in self._entries)
        self.action_first()
        for index, option in enumerate(self.options):
            if marked and option.prompt == marked.prompt:
                self.highlighted = index

    def action_page_up(self) -> None:
        """Textual drops the mark if a page ends on a line of text."""
        super().action_page_up()  # type: ignore[no-untyped-call]
        if self.highlighted is None:
            self.action_first()

    def scroll_to_highlight(self, top: bool = False) -> None:
        """With the first entry that can be picked, the text above it comes into sight too."""
        if self.is_mounted and all(option.disabled for option in self.options[: self.highlighted]):
            self.scroll_home(animate=False, immediate=True)
        super().scroll_to_highlight(top)

    def on_resize(self) -> None:
        self.scroll_to_highlight()

    def render_line(self, y: int) -> Strip:
        """An arrow shows the mark where there are no colours."""
        line = super().render_line(y)
        if self.has_focus and self._is_marked(y) and not (y and self._is_marked(y - 1)):
            return Strip([*(Segment("►", first.style) for first in line.crop(0, 1)), *line.crop(1)])
        return line

    def _is_marked(self, y: int) -> bool:
        styles = (part.style for part in super().render_line(y).crop(0, 1))
        return any(style and style.meta.get("option", -1) == self.highlighted for style in styles)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if on_top(self) and event.option in self.options and (deed := self._entries[event.option_index][1]):
            deed()
