"""The QR code that lets a phone in."""

from textual.content import Content
from textual.widgets import Static

from speedmade_cli.model.qr import qr_lines
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.art.palette import Paints


class QrCode(Static):
    """It takes no room until the page is served, and none where only ASCII can be drawn."""

    def __init__(self, paints: Paints) -> None:
        super().__init__()
        self._paints = paints
        self.display = False

    def show(self, state: TableState) -> None:
        if state.phones and not self._paints.ascii:
            # The ink is the theme's, so that the code still reads where the colours are dropped.
            dark = self._paints.dark
            code = "\n".join(qr_lines(state.phones.url, light_ink=dark))
            self.update(Content.styled(code, "#ffffff on #000000" if dark else "#000000 on #ffffff"))
            self.display = True
