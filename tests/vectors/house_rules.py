"""Rules 2: games with house rules and head starts, Tables that are not in normal form, and illegal moves."""

from dataclasses import replace

from speedmade_p2p.log.referee import board_value, standing_of
from speedmade_p2p.rules import HOUSE_RULES, Bay, Board, Position
from tests.vectors.case import cheated, invalid, sound
from tests.vectors.forge import YARD, Forge, log_file

LAY_BY = Board("lay-by", 20, (4, 13), (Bay("orange", 7, (6, 9)), Bay("teal", 19, (18,))))


def cases():
    yield from _games()
    yield from _tables()
    yield from _moves()


def _first(wanted, **terms):
    """The first of some whole games with a position and a die that are `wanted`: its forge, and that log."""
    forges = (Forge(label=f"house {label}", **terms) for label in range(1000))
    return next(
        (forge, link) for forge in forges for link in forge.play().since(0)[:-1] if wanted(forge, link)
    )


def _played(forge, link):
    return standing_of(link).position.describe(forge.die(link), forge.turn(link).turn.move)


def _only_standard(forge, link):
    """The moves that the standard game would allow here, and the house rules do not."""
    position, die = standing_of(link).position, forge.die(link)
    standard = Position(YARD, position.cones, position.seat, position.places)
    return [move for move in standard.moves(die) if move not in position.moves(die)]


def _games():
    def game(name, about, wanted, **terms):
        forge, _ = _first(lambda *at: wanted(_played(*at).steps), **terms)
        return sound(name, about, "finished", forge.play())

    yield game(
        "stop-short",
        "A cone stops short on a booster, and its player rolls again.",
        lambda steps: steps[0].stopped_short and steps[0].boosted,
        board=YARD.with_rules("stop-short"),
    )
    yield game(
        "one-spare",
        "Spare pips park a second cone.",
        lambda steps: steps[1:] and steps[1].to == "parked",
        board=YARD.with_rules("one-spare"),
    )
    yield game(
        "lay-by",
        "Rules 2 with no settings: a cone leaves a bay that rejoins after its obstacle.",
        lambda steps: steps[0].origin == "bay:teal",
        board=LAY_BY,
    )
    yield game(
        "every-house-rule",
        "Both rules, head starts and a lay-by. Spare pips stop short.",
        lambda steps: steps[1:] and steps[1].stopped_short,
        board=LAY_BY.with_rules(HOUSE_RULES),
        head_starts=(5, 0, 12),
    )
    forge, _ = _first(lambda _, link: link.order == (1, 2, 0), head_starts=(4, 0, 19))
    about = "Head starts go by row, not by turn. One is on a booster, which earns nothing."
    yield sound("head-starts", about, "finished", forge.play())


def _tables():
    forge, both = Forge(), ("one-spare", "stop-short")
    late = ("lay-by", 20, (), (("teal", 20, (19,)),))
    far = ("lay-by", 20, (), (("teal", 8, (6,)),))
    tables = {
        "rules-0": ("There are no rules 0.", {"rules": 0}),
        "standard-as-rules-2": ("A standard game is rules 1.", {}),
        "house-rule-in-rules-1": ("A house rule needs rules 2.", {"rules": 1, "settings": (both, ())}),
        "head-start-in-rules-1": ("A head start needs rules 2.", {"rules": 1, "settings": ((), (5, 0, 0))}),
        "lay-by-in-rules-1": (
            "A bay after its obstacle needs rules 2.",
            {"rules": 1, "board": board_value(LAY_BY)},
        ),
        "rejoin-on-finish": ("A bay rejoins on FINISH.", {"board": late}),
        "rejoin-two-after": ("A bay rejoins 2 after its obstacle.", {"board": far}),
        "empty-settings": (
            "Two empty lists stand for `[]`.",
            {"board": board_value(LAY_BY), "settings": ((), ())},
        ),
        "settings-shape": ("The settings lack their second list.", {"settings": (both,)}),
        "unknown-rule": ("No house rule has that name.", {"settings": (("jump",), ())}),
        "rule-twice": ("A house rule is listed twice.", {"settings": (("one-spare",) * 2, ())}),
        "rules-unsorted": ("The house rules are not in order.", {"settings": (both[::-1], ())}),
        "head-starts-zero": ("Three zeros stand for `[]`.", {"settings": (both, (0, 0, 0))}),
        "head-starts-few": ("Three seats have two head starts.", {"settings": ((), (5, 0))}),
        "head-start-obstacle": ("A head start is on an obstacle.", {"settings": ((), (6, 0, 0))}),
        "head-start-finish": ("A head start is on FINISH.", {"settings": ((), (20, 0, 0))}),
    }
    for variant, (about, changes) in tables.items():
        entry = forge.table_entry(replace(forge.table, **{"rules": 2, **changes}))
        yield invalid("bad-board", variant, about, 0, log_file(None, entry))


def _moves():
    def illegal(variant, about, forge, link, move):
        data = log_file(link, forge.turn(link, move=move))
        return cheated(
            f"cheats/illegal-move--{variant}", about, link.number + 1, "illegal-move", [link.roller], data
        )

    for variant, about, fits in (
        (
            "spare-to-bay",
            "Under one-spare, a cone in a bay takes spare pips.",
            lambda move: isinstance(move[-1], str),
        ),
        ("spare-twice", "Under one-spare, a third cone takes spare pips.", lambda move: len(move) == 3),
    ):
        forge, link = _first(
            lambda *at, fits=fits: any(map(fits, _only_standard(*at))), board=YARD.with_rules("one-spare")
        )
        yield illegal(variant, about, forge, link, next(filter(fits, _only_standard(forge, link))))
    forge = Forge(head_starts=(5, 5, 5))
    yield illegal("home-after-head-start", "No cone began at home.", forge, forge.play(1), ("home",))
