"""Logs in which every entry holds."""

from speedmade_p2p.rules import Bay, Board
from tests.vectors.case import sound
from tests.vectors.forge import ANN, BEN, CEM, DOT, Forge, log_file

FIELD = Board("Große Wiese", 36, (5, 11, 22, 30), (Bay("teal", 7, (7,)), Bay("pink-2", 14, (18, 20, 26))))


def others(link, *gone):
    return [seat for seat in link.racing if seat not in gone]


def bystander(link):
    """A racing seat that is not the roller."""
    return others(link, link.roller)[-1]


def cases():
    yield from _whole_games()
    yield from _unfinished_games()
    yield from _votes()


def _whole_games():
    yield sound("two-seats", "The second place is given without a move.", "finished", Forge(2).play())
    names = ("Zoë", "</script><b>", "李雷", "🐛" * 40)
    four = Forge(4, board=FIELD, names=names).play()
    yield sound("four-seats", "Names count in code points. The board has a lay-by.", "finished", four)
    yield sound("six-seats", "The game ends with the third place.", "finished", Forge(6).play())


def _unfinished_games():
    forge = Forge()
    link = forge.play(4)
    yield sound("table-only", "Nothing but the Table.", "unfinished", link.ancestor(0))
    yield sound("three-turns", "The Table, the Order and three Turns.", "unfinished", link)
    whole, before = log_file(link), link.parent
    yield sound("cut-in-record", "The last record lacks a byte.", "unfinished", before, whole[:-1])
    cut = whole[: len(log_file(before)) + 7]
    yield sound("cut-in-length", "The file ends in a length's checksum.", "unfinished", before, cut)
    won = forge.play_until(lambda link: link.standing.places)
    yield sound("winner-known", "The race for second place is open.", "unfinished", forge.play(1, won))


def _votes():
    forge = Forge(label="votes")
    link = forge.play(4)
    quiet = bystander(link)
    redone = forge.vote(link, others(link, quiet))
    yield sound("voted-out", "Two put out the third, and redo the roll.", "finished", forge.play(link=redone))
    stands = forge.vote(link, others(link, quiet), carry=True)
    yield sound("roll-stands", "The leaver's secret counts for one die.", "unfinished", forge.play(3, stands))
    passed = forge.vote(link, others(link, link.roller))
    yield sound("roller-voted-out", "The turn passes on.", "unfinished", forge.play(3, passed))
    again = forge.vote(forge.vote(link, link.racing), link.racing, count=2**64 - 1)
    about = "Two Regroups put nobody out. A count takes all 64 bits."
    yield sound("nobody-goes", about, "unfinished", forge.play(2, again))
    alone = forge.vote(link, [ANN], resigns=[forge.resign(link.parent, BEN), forge.resign(link, CEM)])
    yield sound("all-but-one-resign", "No majority is needed, and the last racer wins.", "finished", alone)
    table = link.ancestor(0)
    early = forge.vote(table, [BEN, CEM])
    yield sound("voted-out-before-draw", "Row 1 makes the Order.", "unfinished", forge.play(4, early))
    early = forge.vote(table, [ANN, CEM], carry=True)
    yield sound("draw-stands", "A carried secret counts for the draw.", "unfinished", forge.play(4, early))

    forge = Forge(4, label="votes")
    link = forge.play_until(lambda link: link.roller == ANN)
    first = forge.vote(link, [ANN, CEM, DOT], resigns=[forge.resign(link, BEN)], carry=True)
    about = "Secrets are carried twice. Two of four are a majority, since one has resigned."
    twice = forge.vote(first, [ANN, DOT], count=2, carry=True)
    yield sound("carried-twice", about, "unfinished", forge.play(2, twice))
    dropped = forge.vote(first, [ANN, DOT], count=2)
    yield sound("carried-then-redone", "A redo drops carried secrets.", "unfinished", forge.play(2, dropped))
    won = forge.play_until(lambda link: link.standing.places)
    late = forge.vote(won, others(won, bystander(won)))
    yield sound(
        "vote-after-win", "A finisher is no voter, and keeps its place.", "finished", forge.play(link=late)
    )
