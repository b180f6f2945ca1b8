"""Keeps the traceback of an unexpected error for a bug report."""

import time
import traceback
from contextlib import suppress

from speedmade_p2p.disk import write_file
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.storage.folder import DataFolder


def unexpected(error: BaseException, folder: DataFolder) -> SpeedmadeError:
    """What people are told when this error has stopped the program."""
    if isinstance(error, SpeedmadeError):
        return error
    failure = SpeedmadeError(
        "Speedmade stopped on an unexpected error ({error}). "
        "If a game was under way, `speedmade resume` goes on with it.",
        error=repr(error),
    )
    failure = with_details(failure, error, folder)
    failure.__cause__ = error
    return failure


def with_details(failure: SpeedmadeError, error: BaseException, folder: DataFolder) -> SpeedmadeError:
    """Store the traceback of `error`, and add to `failure` where it is, if that worked."""
    path = folder.path / time.strftime("error-%Y%m%d-%H%M%S.txt")
    with suppress(SpeedmadeError):
        write_file(path, "".join(traceback.format_exception(error)).encode(errors="replace"))
        return SpeedmadeError("{trouble} The details are in {path}.", trouble=failure, path=path)
    return failure
