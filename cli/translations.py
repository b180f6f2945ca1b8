"""Bring the translations up to date: `python cli/translations.py`.

It gathers every message, merges them into each language's `.po` file, compiles that to the `.mo` file which
the product reads, and lists what is still to be translated. Both files are committed.
"""

import ast
import importlib
import pkgutil
import string
from collections.abc import Container, Iterator
from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import speedmade_cli
import speedmade_p2p
from speedmade_cli.main import main as group
from speedmade_cli.wording.i18n import DOMAIN, LANGUAGES, LOCALE_DIR
from speedmade_p2p.errors import SpeedmadeError

MessageId = str | tuple[str, ...]

_GETTEXT = {"_", "N_", "ngettext"}
# Those of click's own messages that a user of our commands can meet, by a part of each.
_FROM_CLICK = (
    "Usage:", "Options", "default: ", "Invalid value", "Missing argument", "Missing option",
    "No such option", "No such command", "Did you mean {", "extra argument", "requires an argument",
    "does not take a value", "is not one of", "Choose from", "is not a valid {number_type}",
    "is not in the range",
)  # fmt: skip
# What the system commonly gives as the cause of trouble with a file.
_FROM_SYSTEM = (
    "No such file or directory", "Permission denied", "Is a directory", "Not a directory", "File exists",
    "Read-only file system", "No space left on device",
)  # fmt: skip


def messages() -> dict[MessageId, str]:
    """Every message that people can see, with the file that first has it."""
    found: dict[MessageId, str] = {}
    markers = {*_GETTEXT, "Notice", *_error_names()}
    for package in (speedmade_cli, speedmade_p2p):
        for file, message in _marked(Path(package.__path__[0]), markers):
            found.setdefault(message, file)
    for name, text in _help_texts():
        found.setdefault(text, f"{name}--help")
    for _file, message in _marked(Path(click.__path__[0]), _GETTEXT):
        if any(part in form for part in _FROM_CLICK for form in _forms(message)):
            found.setdefault(message, "click")
    return found | dict.fromkeys(_FROM_SYSTEM, "system")


def catalogue_path(language: str) -> Path:
    return Path(LOCALE_DIR, language, "LC_MESSAGES", f"{DOMAIN}.po")


def read_catalogue(language: str) -> Catalog:
    with catalogue_path(language).open("rb") as file:
        return read_po(file, locale=language)


def faults(catalogue: Catalog) -> Iterator[str]:
    """The translations that are missing, or would fail to fill."""
    for message in filter(lambda message: message.id, catalogue):
        english, translated = _forms(message.id), _forms(message.string or "")
        if message.fuzzy or not all(translated):
            yield f"not translated: {english[0]!r}"
        elif _fields(translated) != _fields(english):
            yield f"other {{fields}} than the English: {translated[0]!r}"


def update(language: str, wanted: dict[MessageId, str]) -> Catalog:
    catalogue = read_catalogue(language)
    template = Catalog(creation_date=catalogue.creation_date)
    for message, source in wanted.items():
        template.add(message, locations=[(source, 0)])
    catalogue.update(template, no_fuzzy_matching=True)
    path = catalogue_path(language)
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, include_lineno=False, ignore_obsolete=True)
    with path.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)
    return catalogue


def _marked(package: Path, markers: Container[str]) -> Iterator[tuple[str, MessageId]]:
    """The literal texts in calls of `markers`. Babel's own reader misses those inside f-strings."""
    for file in sorted(package.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            name = ast.unparse(call.func).rpartition(".")[2]
            texts = call.args[: 2 if name == "ngettext" else 1]
            if name in markers and texts and all(isinstance(text, ast.Constant) for text in texts):
                forms = tuple(map(ast.literal_eval, texts))
                yield file.relative_to(package.parent).as_posix(), forms if len(forms) > 1 else forms[0]


def _error_names() -> Iterator[str]:
    """The errors whose first argument is a template. Every module is loaded, so that none is missed."""
    for package in (speedmade_cli, speedmade_p2p):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    errors: list[type] = [SpeedmadeError]
    for error in errors:
        errors += error.__subclasses__()
        yield error.__name__


def _help_texts() -> Iterator[tuple[str, str]]:
    ctx = click.Context(group)
    for command in filter(
        None, [group, *(group.get_command(ctx, name) for name in group.list_commands(ctx))]
    ):
        options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
        for text in filter(None, [command.help, *(option.help for option in options)]):
            yield command.name or "", text


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _fields(forms: list[str]) -> set[str]:
    return {name for form in forms for _text, name, *_rest in string.Formatter().parse(form) if name}


if __name__ == "__main__":
    wanted = messages()
    for language in LANGUAGES[1:]:
        todo = list(faults(update(language, wanted)))
        print(*todo, f"{catalogue_path(language)}: {len(wanted)} messages, {len(todo)} to do", sep="\n")
        if todo:
            raise SystemExit(1)
