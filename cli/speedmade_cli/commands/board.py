from dataclasses import asdict

import click

from speedmade_cli.commands import options
from speedmade_cli.output import say, say_json, warn
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _, explain
from speedmade_p2p.league import Survey, survey_board
from speedmade_p2p.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS, Board, BoardError
from speedmade_p2p.storage import DataFolder
from speedmade_p2p.storage.boards import all_boards, find_board


@options.command(
    "board", examples=["board", "board garden", "board our-board.toml --seats 3 --rule stop-short"]
)
@click.argument("name", metavar="[NAME|FILE]", required=False, shell_complete=options.complete_boards)
@click.option(
    "--seats",
    type=click.IntRange(MIN_SEATS, MAX_SEATS),
    default=4,
    metavar="N",
    help="How many play in the trial games. By default 4.",
)
@click.option(
    "--games",
    type=click.IntRange(0, 10**6),
    metavar="N",
    help="How many trial games to play, or 0 for none. By default as many as take a moment.",
)
@options.rule
def command(name: str | None, seats: int, games: int | None, rules: tuple[str, ...]) -> None:
    """Check a board, draw it, and try it out: how long is a game, and does going first help?

    Without NAME or FILE it lists the boards: those built in, and those played or checked here.
    """
    if name is None:
        _list_boards()
        return
    try:
        board = find_board(DataFolder(options.data_dir()).path, name).with_rules(rules)
    except BoardError as error:
        warn(*map(explain, error.faults))
        raise SystemExit(1) from None
    if options.wants_json():
        survey = None if games == 0 else survey_board(board, seats, games)
        say_json(board.to_json() | {"rules": list(board.rules), "survey": survey and asdict(survey)})
        return
    # Imported here, since it loads Textual.
    from speedmade_cli.commands.poster import print_board

    say(_("This board can be played.") + " " + _summary(board.name, board), "")
    print_board(board, plain=options.wants_plain())
    say("", *words.track(board))
    for rule in board.rules:
        say(_("House rule {name}: {line}").format(name=rule, line=_(HOUSE_RULES[rule])))
    if games != 0:
        say("", *_findings(survey_board(board, seats, games)))


def _list_boards() -> None:
    for name, board in all_boards(DataFolder(options.data_dir()).path).items():
        if options.wants_json():
            say_json(board.to_json() | ({} if name == board.name else {"kept_as": name}))
        else:
            say(_summary(name, board))
    if not options.wants_json():
        say(_("'speedmade board NAME' draws one. A TOML file of your own works in place of a name."))


def _summary(name: str, board: Board) -> str:
    return _("{name}: {points} points; boosters: {boosters}; bays: {bays}.").format(
        name=name, points=board.finish, boosters=len(board.boosters), bays=len(board.bays)
    )


def _findings(survey: Survey) -> list[str]:
    fair = 1 / survey.seats
    if survey.first_seat_low > fair:
        advantage = _("Going first helps.")
    elif survey.first_seat_high < fair:
        advantage = _("Going first hurts.")
    else:
        advantage = _("These games show no clear advantage; more --games would tell.")
    figures = asdict(survey) | {"fair": fair}
    return [
        _("Trial games between {seats} bots that move at random: {games}.").format(**figures),
        _("A typical game takes {rolls} rolls, and four in five take {short_rolls} to {long_rolls}.").format(
            **figures
        ),
        _(
            "The first seat wins {first_seat_rate:.1%} (95% interval {first_seat_low:.1%} to "
            "{first_seat_high:.1%}); an equal share is {fair:.1%}."
        ).format(**figures),
        advantage,
    ]
