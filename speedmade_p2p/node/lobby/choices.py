"""The table that was last set up on this computer, so that the next evening can begin with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

from speedmade_p2p.bots import LEVELS
from speedmade_p2p.events import ChoicesOffered, LobbyChanged, Notice
from speedmade_p2p.names import is_fit_name
from speedmade_p2p.node.diagnosis import shell_word
from speedmade_p2p.node.options import Options
from speedmade_p2p.rules import HOUSE_RULES
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards, keep_board


@dataclass(frozen=True, slots=True)
class LastTable:
    FILE: ClassVar[str] = "choices.json"

    rules: tuple[str, ...] = ()
    head_starts: dict[str, int] = field(default_factory=dict)
    """By name, also of guests."""
    people: tuple[str, ...] = ()
    """Those who played on this computer and its phones."""
    named: tuple[str, ...] = ()
    """Those of them with whom the table opened. The others sat down in its lobby."""
    bots: dict[str, str] = field(default_factory=dict)
    """The level of each built-in bot of this computer, by its name."""
    board: str = "garden"

    def at_home(self) -> "LastTable":
        """As a game without a lobby: all its people sit from the start, and nobody else has a head start."""
        own = {name: point for name, point in self.head_starts.items() if name in (*self.people, *self.bots)}
        return replace(self, named=self.people, head_starts=own)

    def flags(self) -> list[str]:
        """The options of `play` or `host` that set this table."""
        flags = ["--players", ",".join(self.named)] if self.named else []
        flags += ["--levels", ",".join(self.bots.values())] if self.bots else []
        flags += ["--board", self.board] if self.board != LastTable().board else []
        for rule in self.rules:
            flags += ["--rule", rule]
        for name, point in self.head_starts.items():
            flags += ["--head-start", f"{name}={point}"]
        return flags


def last_table(folder: DataFolder) -> LastTable:
    """What is stored, without anything that no longer fits."""
    stored = folder.load(LastTable)
    return LastTable(
        tuple(name for name in HOUSE_RULES if name in stored.rules),
        {name: point for name, point in stored.head_starts.items() if point and is_fit_name(name)},
        tuple(filter(is_fit_name, stored.people)),
        tuple(filter(is_fit_name, stored.named)),
        {name: level for name, level in stored.bots.items() if level in LEVELS},
        stored.board if stored.board in all_boards(folder.path) else LastTable().board,
    )


def last_choices(options: Options) -> ChoicesOffered | None:
    """The house rules and head starts of this data folder's last table, or None if it had none."""
    last = last_table(DataFolder(options.data_dir))
    return ChoicesOffered(last.rules, last.head_starts) if last.rules or last.head_starts else None


def remember_table(options: Options, lobby: LobbyChanged, named: Sequence[str]) -> None:
    """Store a table as its game begins. A standard game that a script plays leaves the family's as it was."""
    folder, members, board = DataFolder(options.data_dir), lobby.members, lobby.board.with_rules(())
    table = LastTable(
        lobby.board.rules,
        {member.name: member.head_start for member in members if member.head_start},
        tuple(member.name for member in members if member.who),
        tuple(member.name for member in members if member.who in named),
        {member.name: member.level for member in members if member.level},
    )
    if table.rules or table.head_starts or options.attended:
        keep_board(folder.path, board)
        names = (name for name, known in all_boards(folder.path).items() if known == board)
        folder.save(replace(table, board=next(names, table.board)))


def as_flags(folder: DataFolder) -> Notice | None:
    """Offer the last table as command-line flags, for a game that has no lobby. None if it needs none."""
    flags = " ".join(map(shell_word, last_table(folder).at_home().flags()))
    return Notice("To play as last time: speedmade play {flags}", {"flags": flags}) if flags else None
