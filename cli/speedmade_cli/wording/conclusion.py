"""What `speedmade analyse` says first: for each player, whether dice or choices decided it."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p.analysis import GameReview, Record


def conclusions(reviews: Sequence[GameReview], records: Sequence[Record]) -> Iterator[str]:
    for seat, record in enumerate(records):
        if record.rolls:
            # The records of one game are in its turn order.
            one_game = len(reviews) == 1 and reviews[0].last.places
            cause = _of_a_result(reviews[0], records, seat) if one_game else _of_a_record(record, records)
            yield cause.format(name=record.player.name) + _costliest(record, several=len(reviews) > 1)


def _of_a_result(review: GameReview, records: Sequence[Record], seat: int) -> str:
    """The winner is compared with the average of those who stayed, and each of them with the winner."""
    winner = review.last.places[0]
    stayed = [other for other, cones in enumerate(review.last.cones) if cones and other != winner]
    if seat != winner and seat not in stayed:
        return _("{name} left the race")
    if not stayed:
        return _("{name} won because the others left")

    def lead(turns: Sequence[float]) -> float:
        return turns[winner] - fmean(turns[other] for other in (stayed if seat == winner else [seat]))

    luck, skill = lead([each.luck_turns for each in records]), lead([each.skill_turns for each in records])
    start = lead([-course[0] for course in review.race]) if len(set(review.first.cones)) > 1 else 0
    causes = [
        (luck, _("{name} won mostly by luck"), _("{name} lost mostly by bad luck")),
        (skill, _("{name} won mostly by better choices"), _("{name} lost mostly by worse choices")),
        (start, _("{name} won mostly by the head start"), _("{name} lost mostly to the head start")),
        # The figures are estimates, and leave out the small gain of rolling first.
        (0.5, _("{name} won an even race"), _("{name} lost an even race")),
    ]
    _turns, won, lost = max(causes)
    return won if seat == winner else lost


def _of_a_record(record: Record, records: Sequence[Record]) -> str:
    """Where she differs more from the others, for each game."""
    others = [each for each in records if each is not record]
    luck = record.luck_turns / record.games - fmean(each.luck_turns / each.games for each in others)
    skill = record.skill_turns / record.games - fmean(each.skill_turns / each.games for each in others)
    if abs(skill) > abs(luck):
        return (
            _("{name} has mostly gained by better choices")
            if skill > 0
            else _("{name} has mostly lost ground by worse choices")
        )
    return (
        _("{name} has mostly gained by luck") if luck > 0 else _("{name} has mostly lost ground by bad luck")
    )


def _costliest(record: Record, *, several: bool) -> str:
    if not record.costliest:
        return _(", and no move was a clear mistake.")
    roll = record.costliest[0]
    line = (
        _(", and the costliest move was the {die} at entry {entry} of game {game}.")
        if several
        else _(", and the costliest move was the {die} at entry {entry}.")
    )
    return line.format(
        die=roll.moved.die, entry=roll.moved.entry, game=roll.started.game[: words.GAME_ID_LENGTH]
    )
