"""The page is built as a tree and never by joining strings, so a name cannot become markup."""

from xml.etree.ElementTree import Element


def tag(name: str, /, *children: Element | str, **attributes: str | float) -> Element:
    """An element with its children and text. `class_` gives `class`, and `aria_label` gives `aria-label`."""
    element = Element(name)
    for key, value in attributes.items():
        element.set(key.rstrip("_").replace("_", "-"), value if isinstance(value, str) else number(value))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
