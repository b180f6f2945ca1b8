"""What the views say of the host's clock, of time that runs out, and of missing votes."""

import json
from dataclasses import replace

from speedmade_cli.model import texts
from speedmade_cli.model.banner import banner
from speedmade_cli.model.table import TableState
from speedmade_cli.plain.reporter import Reporter
from speedmade_p2p import events
from tests.cli.script import lobby, started


def test_a_guest_always_sees_the_hosts_clock_and_the_host_one_that_she_chose():
    def shown(hosting, seconds):
        event = replace(lobby("Ann", "Ben", hosting=hosting), clock_seconds=seconds)
        return texts.clock(TableState().after(event))

    assert shown(True, 0) == shown(False, 0) == ["The host's clock: 0 seconds for each roll."]
    assert shown(False, None) == ["The host's clock: 6 minutes each, and every turn adds 90 seconds."]
    assert shown(True, None) == []


def test_the_top_line_counts_down_for_the_person_whose_time_it_is():
    start = started(local=(0, 1), people=(0, 1))
    state = TableState().after(start, events.RollWanted(2, 0, "Ann"), events.TimeLeft("Ann", 12))
    assert (
        banner(state, ["Ann"]).text == banner(state).text == "Ann has 12 seconds left. Ann, it is your turn!"
    )
    assert banner(state, ["Ben"]).text == "It is Ann's turn."
    assert banner(state.after(events.TimeLeft("Ann", None))).text == "Ann, it is your turn!"


def test_lines_warn_four_times_and_json_has_every_second_and_each_change_of_a_vote(capsys):
    reporter = Reporter(as_json=True)
    waiting = events.Waiting((events.Absence(1, "Ben", 20),), True, ("Cem",), ("Ann", "Dot"))
    counting = (events.TimeLeft("Ann", seconds) for seconds in [*range(60, -1, -1), None])
    for event in started(), waiting, waiting, *counting:
        reporter.report(event)
    out, err = capsys.readouterr()
    _, wait, *clock = map(json.loads, out.splitlines())
    assert (wait["absent"], wait["wishing"], wait["undecided"]) == (["Ben"], ["Cem"], ["Ann", "Dot"])
    assert [record["seconds"] for record in clock] == [*range(60, -1, -1), None]
    assert err.splitlines()[-5:] == [
        "The votes of Ann and Dot are missing.",
        *(f"Ann has {seconds} seconds left." for seconds in (60, 30, 15, 5)),
    ]
