"""The language that people read. JSON is never translated.

The process's choice is kept in the `LANGUAGE` variable, where click's own gettext calls and worker processes
find it. A view with another language, such as a phone's, uses `speaking`.
"""

import functools
import gettext
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

LANGUAGES = ("en", "de")
_DECIMAL_MARKS = {"en": ".", "de": ","}
DOMAIN = "speedmade"
LOCALE_DIR = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")

_view_language: ContextVar[str] = ContextVar("language", default="")


class Message(Protocol):
    """An error or a notice of the library: an English template, and the values for it."""

    @property
    def template(self) -> str: ...

    @property
    def values(self) -> dict[str, object]: ...


def set_language(code: str | None = None) -> None:
    """Speak `code` from now on, or without it the system's language."""
    os.environ["LANGUAGE"] = code or system_language()
    gettext.bindtextdomain(DOMAIN, LOCALE_DIR)
    gettext.textdomain(DOMAIN)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak `code` within this block, in this thread or task only. An unknown one means English."""
    token = _view_language.set(code if code in LANGUAGES else "en")
    try:
        yield
    finally:
        _view_language.reset(token)


def language() -> str:
    """The language that is spoken now."""
    return _view_language.get() or _first_known(os.environ.get("LANGUAGE", ""))


def system_language() -> str:
    """The user's first choice among our languages, else English."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if wishes := os.environ.get(variable):
            return _first_known(wishes)
    return _first_known(_desktop_languages())


def _(text: str) -> str:
    # The empty message is the key of a catalogue's header.
    return _catalogue(language()).gettext(text) if text else text


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def explain(message: Message) -> str:
    """Translate and fill an error or a notice, and any that is among its values, as one safe line."""
    from speedmade_p2p.text import printable

    values = {
        name: explain(value) if hasattr(value, "template") else value  # type: ignore[arg-type]
        for name, value in message.values.items()
    }
    # The system words its errors in English, and the catalogue has the common ones.
    if isinstance(cause := values.get("cause"), str):
        values["cause"] = _(cause)
    return printable(fill(_(message.template), **values))


def fill(line: str, /, **values: object) -> str:
    """As `line.format`, but a fraction gets the decimal mark of the present language."""
    return line.format(
        **{name: _Fraction(it) if isinstance(it, float) else it for name, it in values.items()}
    )


class _Fraction(float):
    def __format__(self, spec: str) -> str:
        return format(float(self), spec).replace(".", _DECIMAL_MARKS[language()])


@functools.cache
def _first_known(wishes: str) -> str:
    """Pick from a list such as `fr_CH.UTF-8:de-CH`, in which the C locale means English."""
    codes = (wish.replace("-", "_").split(".")[0].split("_")[0].lower() for wish in wishes.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")


@functools.cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE_DIR, [code], fallback=True)


def _desktop_languages() -> str:
    """Ask Windows and macOS, which often set no variable."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows a platform only through an unbroken chain
        import plistlib

        try:
            with open(os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist"), "rb") as file:
                return ":".join(plistlib.load(file).get("AppleLanguages", ()))
        except (OSError, ValueError):
            return ""
    else:
        return ""
