"""Roster files, from their bytes."""

from speedmade_cli.wording.i18n import explain
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.names import is_fit_name
from speedmade_p2p.roster import parse_roster
from speedmade_p2p.text import decode
from tests.fuzz.inputs import as_editors_save, split
from tests.vectors.forge import Forge

KEYS = [row.key.hex() for row in Forge(4).table.rows]
LINES = [
    "# Das Finale",
    f"{KEYS[0]} Ann",
    "",
    f"{KEYS[1].upper()}\tZoë {{0}}",
    f" {KEYS[2]}  Ann ",
    f"{KEYS[0]} Ann",
]


def seeds():
    return as_editors_save(LINES)


def check(data):
    """A roster is refused in one line, or holds only what its file says, and reads the same when saved."""
    text = decode(b"".join(split(data)[1]))
    if text is None:
        return None
    try:
        roster = parse_roster(text, "fuzzed")
    except SpeedmadeError as error:
        assert len(explain(error).splitlines()) == 1
        return None
    for key, name in roster.names.items():
        assert (
            len(bytes.fromhex(key)) == 32 and key in text.replace("\ufeff", "").lower() and is_fit_name(name)
        )
    assert parse_roster("\n".join(map(" ".join, roster.names.items())), "saved") == roster
    return roster
