import pytest


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    """What is drawn must not depend on the terminal that runs the tests."""
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("NO_COLOR", "COLORFGBG", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)
