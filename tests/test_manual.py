"""The README and the manual, held against the product: their examples run and their links lead somewhere."""

import doctest
import importlib
import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from speedmade_cli.main import main
from speedmade_p2p import actions, events

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("protocol/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


def pages_with(language, slow=()):
    pages = [page for page in PAGES if blocks(page, language)]
    return [pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page in slow)) for page in pages]


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", pages_with("console", slow=PAGES[1:]))
def test_shell_examples_succeed(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^\$ (.*?)(?: >> (.*))?$", "".join(blocks(page, "console")), re.MULTILINE)
    assert commands
    # A command starts a process for each core, and the tests of `--jobs` show that this changes no result.
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0}, raising=False)
    for command, appended_to in commands:
        program, *words = shlex.split(command)
        done = CliRunner().invoke(main, words, catch_exceptions=False)
        assert (program, done.exit_code) == ("speedmade", 0), f"{command}\n{done.output}"
        if appended_to:
            with open(appended_to, "a", encoding="utf-8") as file:
                file.write(done.stdout)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https://)([^)#\s]*)#?([^)\s]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text(PAGES[0])] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = (block for block in blocks(PAGES[0], "sh") if "pytest" in block)
    assert command in text(ROOT / ".ci" / "quick")


def test_the_api_page_names_all_that_is_public():
    page = text(ROOT / "docs" / "api.md")
    public = []
    offline = "rules", "bots", "engine", "league", "learning", "audit", "standings", "analysis", "storage"
    for name in *offline, "node":
        public += importlib.import_module(f"speedmade_p2p.{name}").__all__
    for module in events, actions:
        public += [
            name for name, it in vars(module).items() if getattr(it, "__module__", "") == module.__name__
        ]
    assert {name for name in public if f"`{name}`" not in page} == {"Event", "Action"}


@pytest.mark.parametrize("name", ["start", "rules", "trouble"])
def test_a_familys_page_has_a_picture_and_no_term_of_the_protocol(name):
    page = text(ROOT / "docs" / f"{name}.md")
    terms = r"\b(?:nodes?|journal|commitment|Regroup|Yes|signature|hash|mesh|door|multicast|proof|-m tests)\b"
    assert "![" in page and re.findall(terms, page) == []
