"""Entrants files, from their bytes."""

import json

from speedmade_cli.wording.i18n import explain
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league.entrants import competitors, parse_entrants
from speedmade_p2p.text import decode
from tests.fuzz.inputs import as_editors_save, split

LINES = [
    "# Der Klub",
    'ann = "exec:./ann -x=1"',
    "",
    "\"Zoë {0}\" = 'Expert' # ours",
    "bob='exec:.\\bob.exe'",
]


def seeds():
    return as_editors_save(LINES)


def check(data):
    """A file is refused in one line, or gives entrants that a league takes, and the same when saved."""
    text = decode(b"".join(split(data)[1]))
    if text is None:
        return None
    try:
        entrants = parse_entrants(text, "fuzzed")
    except SpeedmadeError as error:
        assert len(explain(error).splitlines()) == 1
        return None
    assert {each.name: each.bot for each in competitors(entrants)} == entrants
    lines = (" = ".join(json.dumps(part, ensure_ascii=False) for part in pair) for pair in entrants.items())
    assert parse_entrants("\n".join(lines), "saved") == entrants
    return entrants
