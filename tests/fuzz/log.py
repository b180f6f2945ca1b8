"""Logs and proofs, through the reader, the report and the replay."""

import io
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from speedmade_cli.wording import verdict
from speedmade_p2p.audit.report import report_on
from speedmade_p2p.log.narrator import Narrator
from speedmade_p2p.log.reader import Trusting, read
from speedmade_protocol import files
from speedmade_protocol.crypto import Verifier
from speedmade_protocol.entries import decode_entry, encode_entry
from speedmade_protocol.faults import Fault
from tests.fuzz.inputs import join, split
from tests.vectors.make import FOLDER

PROOF, ANY_SIGNATURE, UNFRAMED = 1, 2, 4
LONGEST_SEED_BYTES = 8000


@cache
def _vectors():
    found = []
    for path in sorted(FOLDER.glob("*/*")):
        with suppress(Fault):
            found.append((data := path.read_bytes(), files.parse(data)))
    return found


@cache
def _signed_heads():
    heads = set()
    for _, contents in _vectors():
        for record in contents.records:
            with suppress(Fault):
                heads.add(decode_entry(record).made)
    return heads


@cache
def seeds():
    return [
        seed
        for data, contents in _vectors()
        if len(data) <= LONGEST_SEED_BYTES
        for seed in (
            join(PROOF * (contents.kind == "proof"), contents.records),
            join(PROOF * (contents.kind == "proof") | ANY_SIGNATURE, contents.records),
            join(UNFRAMED | ANY_SIGNATURE, [data]),
        )
    ]


def check(data):
    """The checksums are made right, and with ANY_SIGNATURE the players sign whatever the fuzzer writes."""
    mode, records = split(data)
    framed = files.header("proof" if mode & PROOF else "log") + files.frame(records)
    file = data[1:] if mode & UNFRAMED else framed
    found = read(io.BytesIO(file), Trusting() if mode & ANY_SIGNATURE else Verifier())
    report = report_on(Path("fuzzed"), found, 0)
    json.dumps(report.to_json())
    shown = "".join([verdict.sentence(report), *verdict.details(report)])
    assert not any(ord(character) < 32 for character in shown)
    if found.link is None:
        assert report.verdict == "invalid"
        return
    Narrator().tell(found.link, last=True)
    assert mode & ANY_SIGNATURE or found.link.head in _signed_heads()
    if not found.is_proof:
        again = files.frame(encode_entry(link.entry) for link in found.link.since())
        assert file.startswith(files.header("log") + again)
