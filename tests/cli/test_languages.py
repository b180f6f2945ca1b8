import functools
import gettext
import io
import json
import plistlib
import re
import string
import sys

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from click.testing import CliRunner

from cli import translations
from speedmade_cli.main import main
from speedmade_cli.wording import i18n, words
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice
from speedmade_p2p.rules import Position, load_board
from tests.cli.screen.stage import in_loop, scripted
from tests.cli.script import SHORT_GAME, asked, signed_log, started

QUICK_GAME = "play", "--bots", 1, "--pace", 0, *SHORT_GAME


@pytest.fixture
def no_variables(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def tiny_german(monkeypatch):
    catalogue, compiled = Catalog(locale="de"), io.BytesIO()
    catalogue.add("Show this help.", "Zeigt diese Hilfe.")
    catalogue.add("Bad: {why}", "Schlecht: {why}")
    catalogue.add("no {what}", "kein {what}")
    write_mo(compiled, catalogue)
    german = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    monkeypatch.setattr(i18n, "_catalogue", {"de": german, "en": gettext.NullTranslations()}.get)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANGUAGE": "fr:de:en", "LANG": "fr_FR"}, "de"),
    ],
)
def test_the_systems_language(no_variables, monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert i18n.system_language() == expected


def test_a_mac_without_variables_follows_its_preferences(no_variables, monkeypatch, tmp_path):
    preferences = tmp_path / "Library" / "Preferences" / ".GlobalPreferences.plist"
    preferences.parent.mkdir(parents=True)
    preferences.write_bytes(plistlib.dumps({"AppleLanguages": ["gsw-CH", "de-CH", "en"]}))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert i18n.system_language() == "de"


@pytest.mark.parametrize("args", ["--lang de --help", "--help --lang=de", "host --help --lang de"])
def test_help_follows_the_option_wherever_it_stands(tiny_german, args):
    assert "Zeigt diese Hilfe." in CliRunner().invoke(main, args).output
    assert "Show this help." in CliRunner().invoke(main, "host --help --lang en").output


def test_an_error_is_translated_with_what_it_holds(tiny_german):
    i18n.set_language("de")
    assert (
        i18n.explain(SpeedmadeError("Bad: {why}", why=Notice("no {what}", {"what": "{x}"})))
        == "Schlecht: kein {x}"
    )


@pytest.fixture(scope="module")
def found():
    return translations.messages()


def test_every_kind_of_message_is_gathered(found):
    assert {"Stopped.", "Show this help.", "Usage:", ("{count} second", "{count} seconds")} <= set(found)
    for source in (
        "speedmade_p2p/rules/board.py",
        "speedmade_p2p/bots/hints.py",
        "speedmade_p2p/net/addresses.py",
    ):
        assert source in found.values()


def test_the_compiled_german_is_that_of_the_source():
    compiled = io.BytesIO()
    write_mo(compiled, translations.read_catalogue("de"))
    assert translations.catalogue_path("de").with_suffix(".mo").read_bytes() == compiled.getvalue()


def test_a_translation_that_would_not_fill_is_found():
    catalogue = Catalog(locale="de")
    catalogue.add("{name} rolls", "{Name} würfelt")
    catalogue.add("missing", "")
    catalogue.add(("a pip", "{count} pips"), ("ein Auge", "{count} Augen"))
    assert len(list(translations.faults(catalogue))) == 2


@functools.cache
def german_pairs():
    """Every English form with its German."""
    pairs = []
    for message in translations.read_catalogue("de"):
        if message.pluralizable:
            pairs += zip(message.id, message.string, strict=True)
        elif message.id:
            pairs.append((message.id, message.string))
    return pairs


def test_the_german_is_complete_and_current(found):
    catalogue = translations.read_catalogue("de")
    assert {message.id for message in catalogue if message.id} == set(found), (
        "run: python cli/translations.py"
    )
    assert list(translations.faults(catalogue)) == []


def test_each_german_form_keeps_the_placeholders_with_their_formats():
    def placeholders(text):
        return {tuple(field) for _text, *field in string.Formatter().parse(text) if field[0]}

    for english, german in german_pairs():
        assert placeholders(german) == placeholders(english), german


def test_the_german_keeps_what_is_to_be_typed():
    typed = re.compile(r"--[a-z-]+|SPEEDMADE_\w+|`[^`]+`|(?<!\w)'[^']+'(?!\w)|(?<=: )speedmade [a-z]+")
    for english, german in german_pairs():
        assert set(typed.findall(english)) <= set(typed.findall(german)), german


def test_a_german_move_is_put_together_from_its_parts():
    i18n.set_language("de")
    position = Position(load_board("garden"), [[46, 30, "bay:teal"], [19, "home", "home"]], seat=0)
    assert words.move(position, 6, (46, "bay:teal"), started().players) == (
        "Von Feld 46 ins ZIEL. Mit den übrigen Augen zieht eine Made aus der Bucht Türkis auf Feld 19. "
        "Das schubst eine Made von Ben zurück in die Bucht Türkis. Du würfelst noch einmal."
    )


@pytest.mark.parametrize("args", ["audit missing/game", "replay game.smlog --html missing/game.html"])
def test_the_systems_own_cause_is_german_too(tmp_path, monkeypatch, args):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.smlog").write_bytes(signed_log(2))
    assert "Datei oder Ordner nicht gefunden" in CliRunner().invoke(main, f"{args} --lang de").output


@pytest.mark.parametrize(("option", "system"), [(("--lang", "de"), "en_GB.UTF-8"), ((), "de_DE.UTF-8")])
def test_the_plain_view_speaks_german(no_variables, monkeypatch, nodes, option, system):
    monkeypatch.setenv("LANG", system)
    game = nodes.run(*QUICK_GAME, *option, typed=["1"] * 600)
    assert game.code == 0
    assert {"Ann, drück Enter zum Würfeln.", "Das Spiel ist zu Ende."} <= set(game.out)
    assert not re.search(r"\b(rolls?|point|cones?|the|you)\b", " ".join(game.out))


def test_the_full_screen_speaks_german(no_variables, monkeypatch, terminal):
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    person = terminal(*QUICK_GAME)
    person.expect_exact("Würfle mit der Leertaste")
    person.send("q")
    person.expect_exact("Pause machen und gehen")


@in_loop
async def test_a_german_turn_of_six_players_fits_the_screen():
    i18n.set_language("de")
    async with scripted(*asked(started(), 6)) as stage:
        assert "Ann, eine 6! Wähle deinen Zug." in stage.lines[0]
        assert "schubst Ben, noch ein Wurf" in stage.text
        assert all(key in stage.lines[-1] for key in ("Ziehen", "Tipp", "Autopilot", "Regeln", "q Ende"))


@pytest.mark.parametrize("args", ["replay game.smlog", "audit game.smlog", "audit junk", "board --games 0"])
def test_json_is_the_same_in_every_language(tmp_path, monkeypatch, args):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.smlog").write_bytes(signed_log(2))
    (tmp_path / "junk").write_bytes(b"junk")
    english, german = (
        CliRunner().invoke(main, f"{args} --json --lang {code}").stdout for code in ("en", "de")
    )
    assert json.loads(english.splitlines()[0])
    assert german == english
