"""Luck and skill in games that were played, by the expert's evaluation."""

from speedmade_p2p.analysis.odds import Streak
from speedmade_p2p.analysis.record import Record, records
from speedmade_p2p.analysis.review import GameReview, RollReview, review_game

__all__ = ["GameReview", "Record", "RollReview", "Streak", "records", "review_game"]
