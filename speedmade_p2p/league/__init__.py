"""Many games between bots, offline and without signatures: leagues, and surveys of a board."""

from speedmade_p2p.league.games import ENGINE_PREFIX, Entrant
from speedmade_p2p.league.season import check_entrants, play_league
from speedmade_p2p.league.standings import Score, Standings, win_interval
from speedmade_p2p.league.survey import Survey, survey_board

__all__ = [
    "ENGINE_PREFIX",
    "Entrant",
    "Score",
    "Standings",
    "Survey",
    "check_entrants",
    "play_league",
    "survey_board",
    "win_interval",
]
