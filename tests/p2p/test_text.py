import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.text import printable, read_text


def test_what_could_steer_a_terminal_is_spelt_out():
    assert printable("a\x1b[2J\n\x9b\u202eb\udc80") == r"a\x1b[2J\n\x9b\u202eb\udc80"


def test_names_in_any_script_stay_as_they_are():
    for name in ("Zoë", "李雷", "👩\u200d👧", "علی\u200cرضا", "[red]Jo\u00a0Ann"):
        assert printable(name) == name


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        'name = "ÄÖÜ"',
        'name = "аα"',
        'name = "×÷"',
        "# ═══╗\nname = '🐛'",
        "# coding: cp1252\nZoë",
        "# €\nИван",
    ],
)
def test_a_short_or_odd_text_is_never_misread(tmp_path, text, encoding):
    saved = text.replace("\n", "\r\n").encode(encoding, "replace")
    (tmp_path / "file").write_bytes(saved)
    assert read_text(tmp_path / "file", 1024) == saved.decode(encoding).replace("\r", "")


def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path):
    (tmp_path / "letter.rtf").write_bytes(rb"{\rtf1\ansi Ann}")
    with pytest.raises(SpeedmadeError, match=r"letter\.rtf is not plain text"):
        read_text(tmp_path / "letter.rtf", 1024)
    with pytest.raises(SpeedmadeError, match=r"Cannot read .*lost\.txt \((No such file|File not found)"):
        read_text(tmp_path / "lost.txt", 1024)
