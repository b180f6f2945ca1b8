"""Takes the log out of a web page, which carries it in Base64 in one script element."""

import binascii
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from speedmade_protocol.faults import Fault, Reason
from speedmade_protocol.limits import MAX_FILE_BYTES

_OPENING = b'<script type="application/x-smlog">'
_MARKUP = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*<")
_CHUNK_BYTES = 64 * 1024


def is_page(start: bytes) -> bool:
    """Whether a file begins with markup, after any byte order mark."""
    return bool(_MARKUP.match(start))


def carries_log(page: IO[bytes]) -> bool:
    return _after_opening(b"", _chunks(page)) is not None


def carried_log(page: IO[bytes]) -> Iterator[bytes]:
    """The page's log, piece by piece. Raises a Fault if it has none or several, or the Base64 is damaged."""
    chunks = _chunks(page)
    text = _after_opening(b"", chunks)
    if text is None:
        raise Fault(Reason.NOT_A_LOG, "the page carries no log")
    while True:
        digits, end, rest = text.partition(b"<")
        digits = b"".join(digits.split())
        if end or (more := next(chunks, None)) is None:
            break
        # The last group waits for the next piece, since only the very last one may be padded.
        whole = max(len(digits) - 1, 0) // 4 * 4
        yield _decode(digits[:whole], last=False)
        text = digits[whole:] + more
    # A page that was cut off holds a log that was cut off.
    yield _decode(digits if end else digits[: len(digits) // 4 * 4], last=True)
    # A browser and we might otherwise look at different logs.
    if _after_opening(end + rest, chunks) is not None:
        raise Fault(Reason.DAMAGED, "the page carries several logs")


def _decode(digits: bytes, *, last: bool) -> bytes:
    with suppress(binascii.Error):
        if last or b"=" not in digits:
            return binascii.a2b_base64(digits, strict_mode=True)
    raise Fault(Reason.DAMAGED, "the page's log is not Base64")


def _chunks(page: IO[bytes]) -> Iterator[bytes]:
    """The page's bytes. One that is larger than any file of ours counts as empty."""
    too_large = page.seek(0, io.SEEK_END) > MAX_FILE_BYTES
    page.seek(0)
    while not too_large and (chunk := page.read(_CHUNK_BYTES)):
        # All that we look for is ASCII, which UTF-16 and UTF-32 only pad with zeros.
        yield chunk.replace(b"\0", b"")


def _after_opening(text: bytes, chunks: Iterator[bytes]) -> bytes | None:
    while _OPENING not in text:
        if (more := next(chunks, None)) is None:
            return None
        text = text[-len(_OPENING) :] + more
    return text.partition(_OPENING)[2]
