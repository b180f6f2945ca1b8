"""The log inside a replay's page, read in pieces of every small size."""

import base64
import io
import re
from functools import cache
from unittest.mock import patch

from speedmade_p2p.log import pages
from speedmade_p2p.log.reader import Trusting, read
from speedmade_protocol.faults import Fault
from tests.fuzz.inputs import join, split
from tests.vectors.forge import Forge, log_file

OPENING = b'<script type="application/x-smlog">'


@cache
def seeds():
    log = log_file(Forge(2).play(2))
    forms = [base64.b64encode(log)], base64.encodebytes(log).splitlines(keepends=True)
    return [
        join(size, [b"<!doctype html><p>Ann won</p>", OPENING, *digits, b"</script>", b"</html>"])
        for digits in forms
        for size in (0, 6, 34, 255)
    ]


def check(data):
    """Whatever is taken from a page is what one look at the whole of it finds, and nothing else is raised."""
    size, parts = split(data)
    page = b"".join(parts)
    with patch.object(pages, "_CHUNK_BYTES", size + 1):
        found = read(io.BytesIO(page), Trusting())
        try:
            log = b"".join(pages.carried_log(io.BytesIO(page)))
        except Fault:
            assert not (found.in_page and found.link)
            return found
    (digits,) = re.findall(re.escape(OPENING) + b"([^<]*)", page.replace(b"\0", b""))
    digits = b"".join(digits.split())
    assert log == base64.b64decode(digits[: len(digits) // 4 * 4])
    return found
