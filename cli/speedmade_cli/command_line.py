"""What was given on the command line, and how to write it into a command that the user can type."""

import os
from typing import Any

import click


def given(name: str) -> Any:
    """The value of an option that may stand before or after the command's name, or None."""
    ctx = click.get_current_context(silent=True)
    return ctx.meta.get(f"speedmade.{name}") if ctx else None


def as_typed(words: list[str]) -> str:
    """The words as this system's shell needs them."""
    # Imported here, since `--help` loads this module.
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def data_dir_as_typed() -> str:
    """What a suggested command needs after it, if this one's data folder was not the usual one."""
    folder = given("data_dir")
    if not folder or folder == os.environ.get("SPEEDMADE_DATA_DIR"):
        return ""
    return " --data-dir " + as_typed([folder])
