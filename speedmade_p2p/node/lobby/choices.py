"""The house rules and head starts that were last chosen on this computer."""

from dataclasses import dataclass, field
from typing import ClassVar

from speedmade_p2p.events import ChoicesOffered, Notice
from speedmade_p2p.names import is_fit_name
from speedmade_p2p.node.diagnosis import shell_word
from speedmade_p2p.node.options import Options
from speedmade_p2p.rules import HOUSE_RULES
from speedmade_p2p.storage import DataFolder


@dataclass(frozen=True, slots=True)
class _Choices:
    FILE: ClassVar[str] = "choices.json"

    rules: tuple[str, ...] = ()
    head_starts: dict[str, int] = field(default_factory=dict)


def last_choices(options: Options) -> ChoicesOffered | None:
    """The choices of the last table that was set up in this data folder, or None if it was a standard one."""
    stored = DataFolder(options.data_dir).load(_Choices)
    rules = tuple(name for name in HOUSE_RULES if name in stored.rules)
    head_starts = {name: point for name, point in stored.head_starts.items() if point and is_fit_name(name)}
    return ChoicesOffered(rules, head_starts) if rules or head_starts else None


def remember_choices(options: Options, rules: tuple[str, ...], head_starts: dict[str, int]) -> None:
    """Store a table's choices. A standard game that a script plays leaves the family's as they were."""
    folder, choices = DataFolder(options.data_dir), _Choices(rules, head_starts)
    if (rules or head_starts or options.attended) and choices != folder.load(_Choices):
        folder.save(choices)


def as_flags(choices: ChoicesOffered) -> Notice:
    """Offer the choices as command-line flags, for a game that has no lobby."""
    flags = [f"--rule {name}" for name in choices.rules]
    flags += [f"--head-start {shell_word(name)}={point}" for name, point in choices.head_starts.items()]
    return Notice("To play as last time, add: {flags}", {"flags": " ".join(flags)})
