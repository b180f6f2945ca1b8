"""Pages are built as trees and never by joining strings, so a name cannot become markup."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from speedmade_cli.paints import CONES
from speedmade_cli.wording.i18n import language

Child = Element | str | None

_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)


def tag(name: str, /, *children: Child, **attributes: str | float | None) -> Element:
    """An element. `class_` gives `class` and `aria_label` gives `aria-label`. None is left out."""
    element = Element(name)
    for key, value in attributes.items():
        if value is not None:
            element.set(key.rstrip("_").replace("_", "-"), value if isinstance(value, str) else number(value))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def html(*elements: Element | None) -> str:
    # Each call of `tostring` is dear, so they are written as the content of one element.
    return tostring(tag("p", *elements), "unicode", method="html").removeprefix("<p>").removesuffix("</p>")


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Page(NamedTuple):
    text: str
    policy: str
    """Its content security policy, which lets only its own script and style run."""


def page(title: str, *body: Element | None, parts: Sequence[str], connect: str = "'none'") -> Page:
    """A whole document that holds these files of `static/`, each listed after those that it imports."""

    def joined(suffix: str) -> str:
        paths = (files(__package__) / "static" / part for part in parts if part.endswith(suffix))
        return "".join(path.read_text("utf-8") for path in paths)

    style = joined(".css") + "".join(f".{name}{{--cone:{colour}}}" for name, colour in CONES.items())
    script = _IMPORT.sub("", joined(".js"))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        f"connect-src {connect}; base-uri 'none'; form-action 'none'"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("link", rel="icon", href="data:,"),  # Or else a browser asks a server for one.
        tag("style", style),
    )
    root = tag("html", head, tag("body", *body, tag("script", script, type="module")), lang=language())
    return Page(f"<!doctype html>\n{html(root)}", policy)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
