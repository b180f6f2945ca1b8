"""The host's clock reaches the guests."""

from dataclasses import replace

from speedmade_p2p.events import Ended, LobbyChanged, Removed, TimeLeft
from tests.p2p.node.parties import AUTOPILOT


def test_a_guest_is_shown_the_hosts_clock_and_her_seconds_before_she_is_put_out(party):
    host, ben = party.host(replace(AUTOPILOT, clock_seconds=10), seats=3, bots=1), party.join("Ben")
    assert ben.until(LobbyChanged).clock_seconds == 10
    ben.until(Removed)
    seconds = [event.seconds for event in ben.all(TimeLeft) if event.seconds is not None]
    assert seconds[0] >= 9 and seconds[-1] <= 1 and seconds == sorted(seconds, reverse=True)
    assert host.until(Ended).verdict == "finished"
