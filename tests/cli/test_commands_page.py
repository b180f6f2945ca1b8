"""docs/commands.md names all that the commands take, and nothing that they do not."""

import re
from pathlib import Path

import click
import pytest

from speedmade_cli.main import main, summaries

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
GENERAL, *_sections = re.split(r"^### ", PAGE, flags=re.MULTILINE)
SECTIONS = {section.split()[0]: section.split("\n## ")[0] for section in _sections}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def options_of(name):
    command = main.get_command(click.Context(main), name) if name else main
    return [parameter for parameter in command.params if isinstance(parameter, click.Option)]


def flags_of(name):
    return {flag for option in options_of(name) for flag in option.opts + option.secondary_opts}


def test_every_command_has_a_section():
    assert list(SECTIONS) == list(summaries())


@pytest.mark.parametrize("name", summaries())
def test_a_section_names_its_commands_options(name):
    assert flags_of(name) - flags_in(GENERAL + SECTIONS[name]) == set()
    assert flags_in(SECTIONS[name]) - flags_of(name) == set()
    assert [option.envvar for option in options_of(name) if option.envvar and option.envvar not in PAGE] == []


def test_the_general_options_exist():
    assert flags_of("") <= flags_in(GENERAL) <= flags_of("") | flags_of("join")
