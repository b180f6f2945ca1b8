from speedmade_cli.model.steps import Steps
from speedmade_cli.model.table import NEWS_KEPT, TableState
from speedmade_p2p.replay import load_replay
from tests.vectors.make import FOLDER


def test_each_step_has_the_state_that_a_live_view_had():
    replay = load_replay(FOLDER / "logs/two-seats.smlog")
    steps, live = Steps(replay), TableState()
    assert steps.last > NEWS_KEPT
    for step, event in enumerate(replay.events[:-1]):
        steps.go_to(step)
        assert steps.state == (live := live.after(event))
    assert steps.game == live.game
