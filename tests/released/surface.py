"""The public API and the commands as lines, such that an addition adds lines and a break takes one away.

At a release: `python -m tests.released.surface >> tests/released/surface.txt`.
"""

import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import click

from speedmade_cli.main import main

RELEASED = Path(__file__).with_name("surface.txt")
# Without names listed here, a module's `__all__` is public, or else each class that it defines.
MODULES = {
    **dict.fromkeys(["rules", "bots", "league", "audit", "analysis", "node", "events", "actions"]),
    **dict.fromkeys(["learning", "standings"]),
    "engine": ["Engine", "try_engine", "Trial"],
    "replay": ["load_replay", "Replay", "hashed_for_die"],
    "roster": ["load_roster", "Roster", "roster_line"],
    "storage": ["forget"],
    "records": ["to_json"],
    "errors": ["SpeedmadeError"],
}
# Programs make these. Results and events they only read, so those may gain fields anywhere.
MADE_BY_PROGRAMS = {"Bay", "Board", "Engine", "Options", "PolicyBot", "Position"}
# Members of public classes that docs/api.md keeps private.
PRIVATE = re.compile(
    r"node\.Session\.(?!(start|do|next_event|close)$).*"
    r"|node\.Options\.settings|events\.Notice\.of|engine\.Engine\.ask|rules\.BoardError\.(at|where)"
)


def surface():
    return [*_library(), *_commands()]


def _library():
    for name, listed in MODULES.items():
        module = importlib.import_module(f"speedmade_p2p.{name}")
        own = [
            key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__
        ]
        for key in listed or getattr(module, "__all__", own):
            yield from _member(f"{name}.{key}", getattr(module, key))


def _member(name, value):
    yield name
    if inspect.isclass(value):
        if value.__name__ in MADE_BY_PROGRAMS or name.startswith("actions."):
            yield from _parameters(name, value)
        fields = (
            [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        for key in dict.fromkeys([*fields, *vars(value)]):
            if not key.startswith("_") and not PRIVATE.fullmatch(f"{name}.{key}"):
                yield from _member(f"{name}.{key}", getattr(value, key, None))
    elif inspect.isfunction(value) or inspect.ismethod(value):
        yield from _parameters(name, value)


def _parameters(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"{name} needs ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for position, each in enumerate(parameters):
        yield f"{name} takes {each.name}" + ("" if each.kind is each.KEYWORD_ONLY else f" at {position}")


def _commands():
    context = click.Context(main)
    yield from _flags("speedmade", main)
    for name in main.list_commands(context):
        yield f"speedmade {name}"
        yield from _flags(f"speedmade {name}", main.get_command(context, name))


def _flags(name, command):
    for option in command.params:
        if isinstance(option, click.Option):
            yield from (f"{name} {flag}" for flag in option.opts + option.secondary_opts)


if __name__ == "__main__":
    known = RELEASED.read_text(encoding="utf-8").splitlines() if RELEASED.exists() else []
    print(*(line for line in surface() if line not in known), sep="\n")
