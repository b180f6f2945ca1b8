import math
from collections import Counter
from random import Random

import pytest

from speedmade_p2p.standings.ratings import AVERAGE_RATING, fit_ratings

TRUE = {"a": 1300, "b": 1420, "c": 1500, "d": 1530, "e": 1750}


def race(rng, seats):
    """A finish drawn from the model itself: the order of exponential waits."""
    table = rng.sample(sorted(TRUE), seats)
    order = sorted(table, key=lambda name: rng.expovariate(10 ** (TRUE[name] / 400)))
    return tuple(order[:3]), tuple(order[3:])


def test_two_players_differ_by_elo_s_formula():
    ratings = fit_ratings({(("a", "b"), ()): 7500, (("b",), ("a",)): 2500})
    assert ratings["a"].rating - ratings["b"].rating == pytest.approx(400 * math.log10(3), abs=0.2)
    assert ratings["a"].rating + ratings["b"].rating == pytest.approx(2 * AVERAGE_RATING)


def test_the_intervals_hold_the_truth_95_times_in_100():
    rng, held = Random(1), []
    for _ in range(120):
        ratings = fit_ratings(Counter(race(rng, rng.randint(2, 5)) for _ in range(150)))
        held += [ratings[name].low <= true <= ratings[name].high for name, true in TRUE.items()]
    assert sum(held) / len(held) == pytest.approx(0.95, abs=0.025)


def test_second_and_third_places_count():
    ratings = fit_ratings({(("a", "b", "c"), ("d", "e")): 20})
    a, b, c, d, e = (ratings[name].rating for name in "abcde")
    assert a > b > c > d == e


@pytest.mark.parametrize("games", [1, 1000, 10**7])
def test_winning_or_losing_everything_stays_finite(games):
    ratings = fit_ratings({((0, 1, 2), (3,)): games, ((1, 2), ()): games})
    assert all(-5000 < each.low < each.rating < each.high < 8000 for each in ratings.values())
    assert sorted(ratings, key=lambda player: -ratings[player].rating) == [0, 1, 2, 3]


def test_the_order_of_the_games_does_not_matter():
    rng = Random(2)
    games = [race(rng, 4) for _ in range(200)]
    assert fit_ratings(Counter(games)) == fit_ratings(Counter(reversed(games)))


def test_a_player_without_games_is_average_and_uncertain():
    assert fit_ratings({}) == {}
    assert fit_ratings({}, ["a"])["a"].rating == AVERAGE_RATING
    ratings = fit_ratings({(("a", "b"), ()): 50, (("b", "a"), ()): 50}, ["c"])
    assert ratings["c"].rating == AVERAGE_RATING
    assert ratings["c"].high > ratings["a"].high > AVERAGE_RATING
