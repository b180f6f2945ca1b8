"""The scoreboard: who is ahead, over verified games."""

from speedmade_p2p.standings.scoreboard import LeftOut, Score, Scoreboard, evening, standings

__all__ = ["LeftOut", "Score", "Scoreboard", "evening", "standings"]
