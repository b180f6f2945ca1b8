"""Many games between bots, offline and without signatures: leagues, and surveys of a board."""

from speedmade_p2p.league.engines import EngineFault
from speedmade_p2p.league.entrants import ENGINE_PREFIX, Entrant, check_entrants, load_entrants
from speedmade_p2p.league.season import play_league
from speedmade_p2p.league.sprt import Estimate
from speedmade_p2p.league.standings import Score, Standings, Thinking, win_interval
from speedmade_p2p.league.survey import Survey, survey_board

__all__ = [
    "ENGINE_PREFIX",
    "EngineFault",
    "Entrant",
    "Estimate",
    "Score",
    "Standings",
    "Survey",
    "Thinking",
    "check_entrants",
    "load_entrants",
    "play_league",
    "survey_board",
    "win_interval",
]
