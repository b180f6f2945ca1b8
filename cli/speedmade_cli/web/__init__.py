"""A game as one web page that needs no network."""

from speedmade_cli.web.document import render_page

__all__ = ["render_page"]
