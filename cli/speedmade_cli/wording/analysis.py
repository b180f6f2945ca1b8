"""The sentences of `speedmade analyse`."""

from collections.abc import Iterator, Sequence

from speedmade_cli.wording import words
from speedmade_cli.wording.chart import SHARED, race_chart
from speedmade_cli.wording.conclusion import conclusions
from speedmade_cli.wording.i18n import _, fill, ngettext
from speedmade_p2p.analysis import GameReview, Record, RollReview
from speedmade_p2p.log.variant import Variant
from speedmade_p2p.names import letters
from speedmade_p2p.rules import DICE, Move

INDENT = "  "
RAREST = 1_000_000
"""Beyond one in so many, the exact odds say nothing more."""


def lines(reviews: Sequence[GameReview], records: Sequence[Record], options: str = "") -> Iterator[str]:
    """The conclusions, then a line for each game, each player's record, and the chart of a single game.

    `options` are what a suggested command needs after it.
    """
    if found := list(conclusions(reviews, records)):
        yield from [*found, ""]
    for review in reviews:
        yield " ".join(_heading(review, options))
    for record in records:
        yield ""
        yield _player(record, several=len(reviews) > 1)
        told = (*_turns(record), *_dice(record), *_costliest(record, several=len(reviews) > 1))
        yield from (INDENT + line for line in (told if record.rolls else [_("No rolls yet.")]))
    yield ""
    yield _("The odds are those of one player with fair dice. The better moves are the expert bot's.")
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
    points = (cones[0] if cones and isinstance(cones[0], int) else 0 for cones in review.first.cones)
    yield from words.variant(
        Variant.of(board, zip((each.name for each in review.players), points, strict=True))
    )
    for removal in review.removals:
        yield from words.sentences(removal, review.players)
    if review.last.places:
        yield words.places(review.last.places, review.players)
    if not review.last.over:
        yield _("The game is not finished.")
    if review.signed and not review.last.over:
        yield _("Its players can go on with: {command}").format(command=f"speedmade resume {game}{options}")


def _player(record: Record, several: bool) -> str:
    player, games = record.player, record.games
    if not several:
        return f"{player.name} ({words.colour(player.colour)})"
    name = player.name
    if player.key:
        name = _("{name}, key {fingerprint}").format(name=name, fingerprint=player.fingerprint)
    won = ngettext("{name}: won {wins} of {games} game", "{name}: won {wins} of {games} games", games)
    line = won.format(name=name, wins=record.wins, games=games)
    if unfinished := games - record.finished_games:
        line += " " + _("({count} unfinished)").format(count=unfinished)
    return line


def _turns(record: Record) -> Iterator[str]:
    luck = round(record.luck_turns, 1)
    if luck:
        line = (
            _("Luck: {turns:.1f} turns faster than with average dice. Luck this good comes up {how_often}.")
            if luck > 0
            else _(
                "Luck: {turns:.1f} turns slower than with average dice. Luck this bad comes up {how_often}."
            )
        )
        yield fill(line, turns=abs(luck), how_often=how_often(record.luck_chance, record.games))
    else:
        yield _("Luck: as fast as with average dice.")
    if record.choices:
        line = ngettext(
            "Choices: {turns:.1f} turns slower than with the best move, in {choices} roll with a choice.",
            "Choices: {turns:.1f} turns slower than with the best moves, in {choices} rolls with a choice.",
            record.choices,
        )
        yield fill(line, choices=record.choices, turns=abs(record.skill_turns))
        line = _("Random moves would have been {turns:.1f} turns slower than the best.")
        yield INDENT + fill(line, turns=abs(record.random_skill_turns))
    else:
        yield _("Choices: no roll left a choice.")
    if record.games > 1:
        line = _("In an average game, luck was worth {luck:+.2f} turns and choices {skill:+.2f}.")
        yield fill(line, luck=record.luck_turns / record.games, skill=record.skill_turns / record.games)


def _dice(record: Record) -> Iterator[str]:
    counts = ", ".join(f"{count} x [{face}]" for face, count in zip(DICE, record.dice, strict=True))
    line = _("Dice: {counts}. On average there would be {expected:.1f} of each.")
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
            _("Game {game}, entry {entry}, a {die}: {turns:.1f} turns slower than the better move.")
            if several
            else _("Entry {entry}, a {die}: {turns:.1f} turns slower than the better move.")
        )
        game, moved = roll.started.game[: words.GAME_ID_LENGTH], roll.moved
        yield INDENT + fill(line, game=game, entry=moved.entry, die=moved.die, turns=roll.cost_turns)
        yield 2 * INDENT + _("Played: {move}").format(move=_move(roll, moved.move))
        yield 2 * INDENT + _("Better: {move}").format(move=_move(roll, roll.best))


def _move(roll: RollReview, move: Move) -> str:
    return words.move(roll.moved.before, roll.moved.die, move, roll.started.players)


def _race(review: GameReview) -> Iterator[str]:
    names = [player.name for player in review.players]
    marks = letters(names, {player.name: player.letter for player in review.players})
    yield _("The race, roll by roll: how many turns each player was on course to need.")
    yield from race_chart(review.race, marks)
    key = [*zip(marks, names, strict=True), (SHARED, _("level"))]
    yield ", ".join(f"{mark} = {name}" for mark, name in key)
