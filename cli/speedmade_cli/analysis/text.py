"""The sentences of `speedmade analyse`."""

from collections.abc import Iterator, Sequence

from speedmade_cli.analysis.chart import SHARED, race_chart
from speedmade_cli.model.looks import lettered
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, fill, ngettext
from speedmade_p2p.analysis import GameReview, Record, RollReview
from speedmade_p2p.rules import DICE, Move

INDENT = "  "
RAREST = 1_000_000
"""Beyond one in so many, the exact odds say nothing more."""


def lines(reviews: Sequence[GameReview], records: Sequence[Record], options: str = "") -> Iterator[str]:
    """One game in full with its chart, or a line for each of several, and each player's record.

    `options` are what a suggested command needs after it.
    """
    for review in reviews:
        yield " ".join(_heading(review, options))
    for record in records:
        yield ""
        yield _player(record, several=len(reviews) > 1)
        told = (*_turns(record), *_dice(record), *_costliest(record, several=len(reviews) > 1))
        yield from (INDENT + line for line in (told if record.rolls else [_("No rolls yet.")]))
    yield ""
    yield _("The odds are those of one player with fair dice. Skill is measured against the expert bot.")
    if len(reviews) == 1 and reviews[0].rolls:
        yield ""
        yield from _race(reviews[0])


def how_often(chance: float, games: int) -> str:
    """`in one game in 4`, for what happens to a player with `chance` in so many `games`."""
    if chance * RAREST < 1:
        return _("less than once in a million")
    if chance >= 0.95:
        one, many = _("in nearly every game"), _("for nearly everyone who plays as many games")
    elif chance >= 0.35:
        one, many = _("in {tenths} games in 10"), _("for {tenths} in 10 who play as many games")
    else:
        one, many = _("in one game in {rarity}"), _("for one in {rarity} who play as many games")
    rarity = round(float(f"{1 / chance:.2g}"))
    return (one if games == 1 else many).format(tenths=round(chance * 10), rarity=rarity)


def _heading(review: GameReview, options: str) -> Iterator[str]:
    game, board = review.game[: words.GAME_ID_LENGTH], review.last.board
    yield ngettext(
        "Game {game} on {board}, {rolls} roll.", "Game {game} on {board}, {rolls} rolls.", len(review.rolls)
    ).format(game=game, board=board.name, rolls=len(review.rolls))
    if board.rules:
        yield _("House rules: {names}.").format(names=words.listed(board.rules))
    for player, cones in zip(review.players, review.first.cones, strict=True):
        if len(set(cones)) == 1 and isinstance(cones[0], int):
            yield _("{name} began on point {point}.").format(name=player.name, point=cones[0])
    for removal in review.removals:
        yield from words.sentences(removal, review.players)
    if review.last.places:
        yield words.places(review.last.places, review.players)
    if not review.last.over:
        yield _("The game is not finished.")
    if review.signed and not review.last.over:
        yield _("Its players can go on with: {command}").format(command=f"speedmade resume {game}{options}")


def _player(record: Record, several: bool) -> str:
    player, games = record.player, record.finished_games
    if not several:
        return f"{player.name} ({words.colour(player.colour)})"
    name = player.name
    if player.key:
        name = _("{name}, key {fingerprint}").format(name=name, fingerprint=player.fingerprint)
    won = ngettext("{name}: won {wins} of {games} game", "{name}: won {wins} of {games} games", games)
    line = won if games else _("{name}: no finished game yet")
    line = line.format(name=name, wins=record.finished_wins, games=games)
    if unfinished := record.games - games:
        line += " " + _("({count} unfinished)").format(count=unfinished)
    return line


def _turns(record: Record) -> Iterator[str]:
    luck = round(record.luck_turns, 1)
    if luck:
        line = (
            _("Luck: the dice gave {turns} turns. Luck this good comes up {how_often}.")
            if luck > 0
            else _("Luck: the dice took {turns} turns. Luck this bad comes up {how_often}.")
        )
        yield line.format(turns=abs(luck), how_often=how_often(record.luck_chance, record.games))
    else:
        yield _("Luck: the dice neither gave nor took.")
    if record.choices:
        line = ngettext(
            "Skill: {choices} choice lost {turns:.1f} turns. Random moves would have lost {random:.1f}.",
            "Skill: {choices} choices lost {turns:.1f} turns. Random moves would have lost {random:.1f}.",
            record.choices,
        )
        lost, at_random = abs(record.skill_turns), abs(record.random_skill_turns)
        yield fill(line, choices=record.choices, turns=lost, random=at_random)
    else:
        yield _("Skill: there was never a choice.")
    if record.games > 1:
        line = _("For each game, that is {luck:+.2f} turns of luck and {skill:+.2f} of skill.")
        yield fill(line, luck=record.luck_turns / record.games, skill=record.skill_turns / record.games)


def _dice(record: Record) -> Iterator[str]:
    counts = ", ".join(f"{count} x [{face}]" for face, count in zip(DICE, record.dice, strict=True))
    line = _("Dice: {counts}. Chance gives {expected:.1f} of each.")
    yield fill(line, counts=counts, expected=record.rolls / len(DICE))
    if record.dice_chance is not None:
        line = _("Counts this uneven come up {how_often}.")
        yield INDENT + line.format(how_often=how_often(record.dice_chance, record.games))
    for line, streak in (
        (_("Most rolls in a row with no six: {count}. Such a run comes up {how_often}."), record.no_six),
        (_("Most ones and twos in a row: {count}. Such a run comes up {how_often}."), record.low),
    ):
        if streak.rolls:
            yield INDENT + line.format(count=streak.rolls, how_often=how_often(streak.chance, record.games))


def _costliest(record: Record, several: bool) -> Iterator[str]:
    if record.costliest:
        yield _("Costliest moves:")
    for roll in record.costliest:
        line = (
            _("Game {game}, entry {entry}, a {die}: {turns:.1f} turns lost.")
            if several
            else _("Entry {entry}, a {die}: {turns:.1f} turns lost.")
        )
        game, moved = roll.started.game[: words.GAME_ID_LENGTH], roll.moved
        yield INDENT + fill(line, game=game, entry=moved.entry, die=moved.die, turns=roll.cost_turns)
        yield 2 * INDENT + _("Played: {move}").format(move=_move(roll, moved.move))
        yield 2 * INDENT + _("Better: {move}").format(move=_move(roll, roll.best))


def _move(roll: RollReview, move: Move) -> str:
    return words.move(roll.moved.before, roll.moved.die, move, roll.started.players)


def _race(review: GameReview) -> Iterator[str]:
    names = [player.name for player in review.players]
    marks = [player.letter for player in lettered(review.players, {})]
    yield _("The race, roll by roll: how many turns each player was on course to need.")
    yield from race_chart(review.race, marks)
    key = [*zip(marks, names, strict=True), (SHARED, _("level"))]
    yield ", ".join(f"{mark} = {name}" for mark, name in key)
