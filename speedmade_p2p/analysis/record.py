"""What a player's rolls add up to, over one game or many."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from speedmade_p2p.analysis.odds import Streak, longest_streak, luck_chance, unevenness_chance
from speedmade_p2p.analysis.review import JSON_DIGITS, GameReview, RollReview
from speedmade_p2p.bots.hints import NOTICEABLE_TURNS
from speedmade_p2p.events import Player
from speedmade_p2p.rules import DICE

NO_SIX = (1, 2, 3, 4, 5)
LOW = (1, 2)
COSTLIEST_MOVES = 3


@dataclass(frozen=True, slots=True)
class Record:
    """One player's totals. Every chance is that of one player with fair dice and as many rolls."""

    player: Player
    games: int
    wins: int
    dice: tuple[int, ...]
    """How often each face came up, from one to six."""
    dice_chance: float | None
    no_six: Streak
    low: Streak
    luck_turns: float
    luck_chance: float
    skill_turns: float
    """Never above zero, which is the expert's play."""
    random_skill_turns: float
    """The skill that moving at random would have shown in the same positions."""
    choices: int
    """The rolls that allowed more than one move."""
    costliest: tuple[RollReview, ...]
    finished_games: int
    finished_wins: int
    """`wins` also counts a first place in a game whose other places are still open."""

    @property
    def rolls(self) -> int:
        return sum(self.dice)

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.player.name,
            "key": self.player.key,
            "games": self.games,
            "wins": self.wins,
            "rolls": self.rolls,
            "dice": list(self.dice),
            "dice_chance": self.dice_chance,
            "no_six": asdict(self.no_six),
            "low": asdict(self.low),
            "luck": round(self.luck_turns, JSON_DIGITS),
            "luck_chance": self.luck_chance,
            "skill": round(self.skill_turns, JSON_DIGITS),
            "random_skill": round(self.random_skill_turns, JSON_DIGITS),
            "choices": self.choices,
            "costliest": [roll.to_json() for roll in self.costliest],
        }


def records(reviews: GameReview | Iterable[GameReview]) -> list[Record]:
    """One record for each key, under its name in the last game. Keyless players go by their names."""
    seats: defaultdict[object, list[tuple[GameReview, int]]] = defaultdict(list)
    for review in [reviews] if isinstance(reviews, GameReview) else reviews:
        for seat, player in enumerate(review.players):
            namesakes = sorted(each.colour for each in review.players if each.name == player.name)
            seats[player.key or (player.name, namesakes.index(player.colour))].append((review, seat))
    return [_record(taken) for taken in seats.values()]


def _record(seats: list[tuple[GameReview, int]]) -> Record:
    games = [[roll for roll in review.rolls if roll.moved.seat == seat] for review, seat in seats]
    rolls = [roll for game in games for roll in game]
    dice = [[roll.moved.die for roll in game] for game in games]
    counts = tuple(sum(game.count(face) for game in dice) for face in DICE)
    luck = sum(roll.luck_turns for roll in rolls)
    mistakes = [roll for roll in rolls if roll.cost_turns >= NOTICEABLE_TURNS]
    won = [review for review, seat in seats if review.last.places[:1] == (seat,)]
    latest, seat = seats[-1]
    return Record(
        player=latest.players[seat],
        games=len(seats),
        wins=len(won),
        dice=counts,
        dice_chance=unevenness_chance(counts),
        no_six=longest_streak(dice, NO_SIX),
        low=longest_streak(dice, LOW),
        luck_turns=luck,
        luck_chance=luck_chance(luck, sum(roll.luck_variance for roll in rolls)),
        skill_turns=0.0 - sum(roll.cost_turns for roll in rolls),
        random_skill_turns=0.0 - sum(roll.random_cost_turns for roll in rolls),
        choices=sum(len(roll.moved.before.moves(roll.moved.die)) > 1 for roll in rolls),
        costliest=tuple(sorted(mistakes, key=lambda roll: -roll.cost_turns)[:COSTLIEST_MOVES]),
        finished_games=sum(review.last.over for review, _ in seats),
        finished_wins=sum(review.last.over for review in won),
    )
