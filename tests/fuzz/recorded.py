"""Recorded games, through the replay and its words."""

import json
import tempfile
from functools import cache
from pathlib import Path
from random import Random

from speedmade_cli.wording import verdict, words
from speedmade_cli.wording.i18n import explain
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.league import play_league
from speedmade_p2p.records import to_json
from speedmade_p2p.replay import recorded_replay
from speedmade_p2p.text import decode
from tests.fuzz.inputs import ODD_VALUES, join, split

ODD_JSON = [value for value in ODD_VALUES if not isinstance(value, bytes)] + [
    [],
    [[]],
    [0, 0],
    "removal",
    "end",
]


@cache
def seeds():
    with tempfile.TemporaryDirectory() as folder:
        settings = {"board": "sprint", "rules": "stop-short", "head_starts": dict.fromkeys("abc", 16)}
        play_league(dict.fromkeys("abc", "easy"), 1, seed=1, record=folder, **settings)
        (lines,) = (path.read_bytes().splitlines(keepends=True) for path in Path(folder).iterdir())
    removal = b'{"event": "removal", "entry": 9, "seats": [1], "resigned": [1]}\n'
    return [join(0, lines), join(0, [*lines[:3], removal])]


def check(data):
    """A mode other than 0 seeds the change of one JSON value, which changes to bytes would seldom manage."""
    mode, lines = split(data)
    text = decode(b"".join(_with_an_odd_value(lines, Random(data)) if mode and lines else lines))
    try:
        replay = recorded_replay(text or "", Path("fuzzed"))
    except SpeedmadeError as error:
        assert len(explain(error).splitlines()) == 1
        return None
    told = [line for event in replay.events for line in words.sentences(event, replay.report.players)]
    assert not any(ord(character) < 32 for character in "".join([verdict.sentence(replay.report), *told]))
    saved = "\n".join(json.dumps(to_json(event)) for event in replay.events)
    assert recorded_replay(saved, Path("fuzzed")) == replay
    assert not replay.report.signed
    return replay


def _with_an_odd_value(lines, random):
    at = random.choice([0, random.randrange(len(lines))])
    try:
        holder, key = (root := [json.loads(lines[at])]), 0
    except (ValueError, RecursionError):
        return lines
    while isinstance(inner := holder[key], dict | list) and inner and random.random() < 0.85:
        holder, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    holder[key] = random.choice(ODD_JSON)
    return [*lines[:at], json.dumps(root[0]).encode() + b"\n", *lines[at + 1 :]]
