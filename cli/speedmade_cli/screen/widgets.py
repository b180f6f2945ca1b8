"""Small widgets that several screens share.

Text is always handed to Textual as `Content`, never as `str`, so that no name is ever read as markup.
"""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.style import Style
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from speedmade_cli.model.qr import qr_lines
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.canvas import Canvas, style_of
from speedmade_cli.screen.art.palette import Paints, chip

Key = tuple[str, str, str]
"""A key as Textual names it, as people read it, and what it does."""

Entry = tuple[str | Content, Callable[[], object]]
"""A line of a list, and what picking it does."""

SELECTED = "bold reverse $accent"
_REMARK_SECONDS = 1.5


def on_top(widget: Widget) -> bool:
    """A second quick Enter or click may still reach a screen that the first has covered or closed."""
    return widget.is_attached and widget.screen is widget.app.screen


def patch(text: str, colour: str) -> Content:
    """`text` on a patch of `colour`."""
    return Content.assemble((text, Style.from_rich_style(style_of(chip(colour)))))


def tagged(content: Content, **meta: object) -> Content:
    """Content that tells a mouse event what it stands for."""
    return content.stylize(Style.from_meta(meta))


def picture(canvas: Canvas) -> Content:
    return Content.from_rich_text(canvas.text())


def qr_code(state: TableState, paints: Paints) -> list[Content]:
    """The lines of the code for phones. None until the page is served, or where only ASCII can be drawn."""
    if not state.phones or paints.ascii:
        return []
    # The ink is the theme's, so that the code still reads where the colours are dropped.
    style = "#ffffff on #000000" if paints.dark else "#000000 on #ffffff"
    return [Content.styled(line, style) for line in qr_lines(state.phones.url, light_ink=paints.dark)]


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
        self._keys: Sequence[Key] = ()
        self._rows = 1
        self._remark: Timer | None = None

    def show(self, keys: Sequence[Key], rows: int = 1) -> None:
        self._keys, self._rows = keys, rows
        self.set_class(rows > 1, "-double")
        if self._remark is None:
            self.draw(lambda size: _key_lines(keys, size.width, rows))

    def remark(self, text: str) -> None:
        """Answer a key in words, for a moment."""
        if self._remark:
            self._remark.stop()
        self._remark = self.set_timer(_REMARK_SECONDS, self._end_remark)
        self.draw(lambda size: Content.styled(f" {text}", "bold $accent"))

    def _end_remark(self) -> None:
        self._remark = None
        self.show(self._keys, self._rows)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


def _key_lines(keys: Sequence[Key], width: int, rows: int) -> Content:
    if rows > 1:
        return lines(
            [_key_lines(half, width, 1) for half in (keys[: len(keys) // 2], keys[len(keys) // 2 :])]
        )
    parts = [
        tagged(Content.assemble((f" {shown} ", "bold $accent"), f"{meaning} "), key=key)
        for key, shown, meaning in keys
    ]
    while len(parts) > 2 and sum(part.cell_length for part in parts) > width:
        del parts[-3 if len(parts) > 3 else 1]
    return Content().join(parts)


class Choices(OptionList):
    """A list to pick from with arrows and Enter, Space or the mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "select")]

    def __init__(self, entries: Sequence[Entry] = (), id: str | None = None) -> None:
        super().__init__(markup=False, id=id)
        self._entries: Sequence[Entry] = ()
        self._marked: int | None = None
        self.offer(entries)

    def offer(self, entries: Sequence[Entry]) -> None:
        highlighted = self.highlighted or 0
        self._entries, self._marked = entries, None
        self.set_options(Option(self._prompt(index)) for index in range(len(entries)))
        self.highlighted = min(highlighted, len(entries) - 1) if entries else None

    def on_focus(self) -> None:
        self._mark(self.highlighted)

    def on_blur(self) -> None:
        self._mark(None)

    def on_option_list_option_highlighted(self) -> None:
        self._mark(self.highlighted if self.has_focus else None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if on_top(self) and event.option in self.options:
            self._entries[event.option_index][1]()

    def _mark(self, marked: int | None) -> None:
        """An arrow shows the selection where there are no colours."""
        before, self._marked = self._marked, marked
        for index in (before, marked):
            if index is not None:
                self.replace_option_prompt_at_index(index, self._prompt(index))

    def _prompt(self, index: int) -> Content:
        return Content.assemble("► " if index == self._marked else "  ", self._entries[index][0])
