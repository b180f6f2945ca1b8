import gettext
import io
import plistlib
import sys

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from click.testing import CliRunner

from cli import translations
from speedmade_cli import i18n
from speedmade_cli.main import main
from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.events import Notice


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


def test_every_kind_of_message_is_gathered():
    found = translations.messages()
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
