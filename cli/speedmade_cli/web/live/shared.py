"""Makes once what all devices are shown alike."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from speedmade_cli.wording.i18n import language

_Subject = TypeVar("_Subject")
_Made = TypeVar("_Made")


def shared(make: Callable[[_Subject], _Made]) -> Callable[[_Subject], _Made]:
    """Keep each language's last result for as long as the immutable argument is the same object.

    `lru_cache` would hash every step of a game, and keep old games alive.
    """
    kept: dict[str, tuple[_Subject, _Made]] = {}

    @wraps(make)
    def recall(subject: _Subject) -> _Made:
        last = kept.get(language())
        if last is None or last[0] is not subject:
            last = kept[language()] = subject, make(subject)
        return last[1]

    return recall
