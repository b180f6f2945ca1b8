from contextlib import ExitStack

import pytest

from speedmade_p2p.errors import SpeedmadeError
from speedmade_p2p.net import ports


@pytest.mark.parametrize("use", ["door", "page", "mesh"])
def test_every_use_tries_its_wish_then_the_range_but_the_hosts_door_then_any_port(use, monkeypatch):
    monkeypatch.delenv("SPEEDMADE_PORTS")
    wish, *in_range, last = ports.candidates(use, 4000)
    assert (wish, sorted(in_range), last) == (4000, list(range(27471, 27490)), 0)
    assert ports.candidates(use, 70_000) == ports.candidates(use)


def test_a_full_range_gives_way_to_any_port_unless_one_was_asked_for(monkeypatch):
    first = ports.port_range()[0]
    monkeypatch.setenv("SPEEDMADE_PORTS", f"{first}-{first + 1}")
    with ExitStack() as stack:
        taken = [stack.enter_context(ports.listen("door", None)).getsockname()[1] for _ in range(3)]
        assert taken[:2] == [first + 1, first] and taken[2] not in ports.port_range()
        with pytest.raises(SpeedmadeError, match=f"Port {first} is in use"):
            ports.listen("door", None, first, insist=True)


@pytest.mark.parametrize("text", ["27470", "9-8", "0-9", "1-70000", "a-b"])
def test_a_bad_range_is_explained(text, monkeypatch):
    monkeypatch.setenv("SPEEDMADE_PORTS", text)
    with pytest.raises(SpeedmadeError, match="no range of ports"):
        ports.listen("door", None)
