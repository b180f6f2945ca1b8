"""Logs with one fault each, for which nobody can be blamed."""

import struct
from dataclasses import replace
from zlib import crc32

from speedmade_protocol import codec
from speedmade_protocol.entries import Regroup, TurnEntry, encode_entry
from speedmade_protocol.statements import AttemptNumber
from tests.vectors.case import invalid
from tests.vectors.forge import ANN, BEN, CEM, DOT, Forge, fixed, flip, log_file
from tests.vectors.logs import bystander, others

GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493
ORDER_8_KEY = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")


def cases():
    for group in (_files, _encodings, _tables, _turns, _regroups, _endless_votes):
        yield from (invalid(*fault) for fault in group())


def _files():
    forge = Forge()
    link = forge.play(2)
    good, before = log_file(link), len(log_file(link.parent))
    yield "not-a-log", "empty", "No bytes at all.", None, b""
    yield "not-a-log", "crlf", "The first line ends in CR LF.", None, good.replace(b"\n", b"\r\n", 1)
    yield "not-a-log", "journal", "A journal is no log.", None, good.replace(b"log", b"journal", 1)
    yield "newer-format", "first-line", "The first line says 2.", None, good.replace(b"log 1", b"log 2", 1)
    yield "damaged", "length", "A bit of a length is flipped.", 2, flip(good, 8 * (before + 2) + 7)
    yield "damaged", "record", "A bit of a record is flipped.", 2, flip(good, 8 * (before + 100))
    yield "damaged", "zeros", "The file ends in zeros.", 3, good + bytes(64)
    length = struct.pack(">I", 256 * 1024 + 1)
    huge = good + length + struct.pack(">I", crc32(length))
    yield "damaged", "huge-length", "A length is above the limit, though its checksum holds.", 3, huge
    ended = _ended(forge, link)
    yield "damaged", "byte-after-end", "A byte follows a finished game.", 4, log_file(ended) + b"\n"
    yield "no-table", "no-record", "Only the first line.", 0, log_file(None)
    yield "no-table", "cut", "The file ends inside the Table.", 0, good[:100]
    yield "no-table", "order-first", "The Order comes first.", 0, log_file(None, link.parent.entry)


def _ended(forge, link):
    return forge.vote(link, [ANN], resigns=[forge.resign(link, BEN), forge.resign(link, CEM)])


def _encodings():
    forge = Forge()
    link = forge.play(1)
    entry = forge.turn(link)
    record, (body, signatures) = encode_entry(entry), entry.wire
    head = codec.pack(link.head)
    bad = {
        "padded-number": ("An entry number takes two bytes.", record.replace(head, b"\x92\xcc" + head[1:])),
        "boolean": ("`true` stands for entry number 1.", record.replace(head, b"\x92\xc3" + head[2:])),
        "negative": ("An entry number is -1.", record.replace(head, b"\x92\xff" + head[2:])),
        "trailing-byte": ("A byte follows the value.", record + b"\x00"),
        "extra-field": ("A Turn has a seventh item.", codec.pack(((*body, 0), signatures))),
        "short-signature": ("A signature has 63 bytes.", codec.pack((body, (*signatures[:-1], bytes(63))))),
        "share-as-entry": (
            "A Share is no entry.",
            codec.pack((forge.share(link, ANN).body, signatures[1:2])),
        ),
        "deep-move": (
            "A move is nested five deep.",
            encode_entry(forge.turn(link, move=((((("home",),),),),))),
        ),
        "long-move": ("A move takes 257 bytes.", encode_entry(forge.turn(link, move=("x" * 254,)))),
    }
    for variant, (about, record) in bad.items():
        yield "encoding", variant, about, 2, log_file(link, record)
    record = encode_entry(forge.table_entry())
    yield "encoding", "bad-utf8", "A name is not UTF-8.", 0, log_file(None, record.replace(b"Ann", b"A\xffn"))
    newer = record.replace(b"speedmade table\x01", b"speedmade table\x02")
    yield "newer-format", "table", "The Table says 2.", 0, log_file(None, newer)


def _tables():
    forge = Forge()
    rows, (name, finish, boosters, bays) = forge.table.rows, forge.table.board

    def table(**changes):
        return log_file(None, forge.table_entry(replace(forge.table, **changes)))

    def last_row(**changes):
        return table(rows=(*rows[:2], rows[2]._replace(**changes)))

    yield "newer-rules", "", "The rules' version is 3.", 0, table(rules=3)
    yield "bad-seats", "one-seat", "One seat is no table.", 0, table(rows=rows[:1])
    yield "bad-seats", "same-name", "Two seats are called Ann.", 0, last_row(name="Ann")
    yield "bad-seats", "escape-in-name", "A name holds a control character.", 0, last_row(name="\x1b[2J")
    yield "bad-seats", "long-name", "A name has 41 code points.", 0, last_row(name="x" * 41)
    yield "bad-seats", "same-colour", "Two seats are red.", 0, last_row(colour="red")
    yield "bad-seats", "unknown-colour", "No cone is black.", 0, last_row(colour="black")
    yield "bad-key", "identity", "A key is the neutral point.", 0, last_row(key=(1).to_bytes(32, "little"))
    yield "bad-key", "order-8", "A key has order 8.", 0, last_row(key=ORDER_8_KEY)
    yield "bad-key", "padded", "A key's y is p + 3.", 0, last_row(key=(2**255 - 16).to_bytes(32, "little"))
    yield "bad-key", "same-key", "Two seats have one key.", 0, last_row(key=rows[0].key)
    yield "bad-key", "same-link", "Two seats have one link key.", 0, last_row(link=rows[0].link)
    boards = {
        "short": ("FINISH is point 19.", (name, 19, boosters, bays)),
        "unsorted": ("The boosters do not rise.", (name, finish, boosters[::-1], bays)),
        "point-twice": ("An obstacle is a booster too.", (name, finish, (4, 6), bays)),
        "upper-case": ("A bay's colour has a capital.", (name, finish, boosters, (("Teal", 3, (6,)),))),
        "long-setback": (
            "An obstacle is 13 past its rejoin.",
            (name, finish, boosters, (("teal", 3, (16,)),)),
        ),
        "shape": ("The board lacks its list of bays.", (name, finish, boosters)),
    }
    for variant, (about, board) in boards.items():
        yield "bad-board", variant, about, 0, table(board=board)
    yield "bad-board", "settings", "Rules 1 have no settings.", 0, table(settings=(1,))
    entry = forge.table_entry()
    short = log_file(None, replace(entry, signatures=entry.signatures[:2]))
    yield "wrong-signers", "table", "A seat has not signed the Table.", 0, short
    renamed = log_file(None, encode_entry(entry).replace(b"Ann", b"Amy"))
    yield "bad-signature", "table", "A name was changed after the signing.", 0, renamed


def _turns():
    forge, stranger = Forge(), Forge(label="another game")
    link = forge.play(2)
    entry = forge.turn(link)
    turn, signatures = entry.turn, entry.share_signatures

    def then(entry):
        return log_file(link, entry)

    yield "wrong-game", "", "A Turn of another game with the same keys.", 3, then(stranger.play(3).entry)
    yield "wrong-parent", "gap", "An entry is left out.", 3, then(forge.play(2, link).entry)
    yield "wrong-parent", "repeat", "An entry is repeated.", 3, then(link.entry)
    yield "wrong-parent", "second-table", "The Table comes again.", 3, then(forge.table_entry())
    ended = _ended(forge, link)
    late = log_file(ended, forge.turn(link, head=ended.head))
    yield "after-the-end", "", "A Turn follows the end.", 4, late
    yield "wrong-signers", "no-such-seat", "Row 3 signs.", 3, then(replace(entry, turn=replace(turn, seat=3)))
    fewer = TurnEntry(forge.turn(link, shares=turn.shares[:2]).turn, signatures[:2])
    yield "wrong-signers", "share-missing", "A racing seat's Share is left out.", 3, then(fewer)
    unsigned = replace(entry, share_signatures=signatures[:2])
    yield "wrong-signers", "signature-missing", "A Share lacks its signature.", 3, then(unsigned)
    changed = replace(entry, turn=replace(turn, move=(19,)))
    yield "bad-signature", "move", "An illegal move was put in after the signing.", 3, then(changed)
    framed = replace(forge.share(link, bystander(link)), secret=fixed("false"))
    about = "The roller changed a rival's secret. The rival did not sign that."
    yield "bad-signature", "framed-share", about, 3, then(forge.turn(link, [framed]))
    raised = int.from_bytes(turn.signature[32:], "little") + GROUP_ORDER
    padded = replace(turn, signature=turn.signature[:32] + raised.to_bytes(32, "little"))
    yield (
        "bad-signature",
        "padded-s",
        "The group's order is added to S.",
        3,
        then(replace(entry, turn=padded)),
    )


def _regroups():
    forge = Forge(4)
    link = forge.play_until(lambda link: link.roller == ANN and link.number > 1)
    three, attempt = [ANN, BEN, CEM], forge.attempt
    good = attempt(link, three)

    def fault(reason, variant, about, terms, on=link, **changes):
        entry = terms if isinstance(terms, Regroup) else forge.regroup(on, terms, **changes)
        return reason, variant, about, on.number + 1, log_file(on, entry)

    yield fault("stale-attempt", "zero", "The count is 0.", attempt(link, [BEN, CEM, DOT], count=0))
    after = forge.vote(link, link.racing)
    yield fault("stale-attempt", "same", "The last Regroup has this number.", attempt(after, three), after)
    yield fault("bad-stayers", "order", "They are not in row order.", attempt(link, [ANN, CEM, BEN]))
    yield fault("bad-stayers", "twice", "One is listed twice.", attempt(link, [ANN, BEN, BEN]))
    yield fault("bad-stayers", "opener", "The opener goes.", good._replace(number=AttemptNumber(1, DOT)))
    fewer = forge.vote(link, three)
    yield fault("bad-stayers", "removed", "One is out already.", attempt(fewer, [ANN, BEN, DOT], 2), fewer)

    def relying(resign):
        return attempt(link, three, resigns=[resign])

    yield fault("bad-resign", "stays", "Its signer stays.", relying(forge.resign(link, BEN)))
    later = forge.resign(forge.play(1, link), DOT)
    yield fault("bad-resign", "other-head", "Its head is not in this log.", relying(later))
    forged = replace(forge.resign(link, ANN), seat=DOT)
    yield fault("bad-signature", "resign", "Another seat signed the Resign.", relying(forged))
    yield fault("no-majority", "half", "Two of four stay.", attempt(link, [ANN, BEN]))
    about = "Two of three stay, but four raced after the last Turn."
    yield fault("no-majority", "in-two-steps", about, attempt(fewer, [ANN, BEN], 2), fewer)
    yield fault("bad-secrets", "false", "It does not open.", good._replace(secrets=(fixed("false"),)))
    yield fault(
        "bad-secrets", "roller-goes", "The roller goes.", attempt(link, others(link, ANN), carry=True)
    )
    extra = attempt(link, link.racing)._replace(secrets=(forge.secret(link, DOT),))
    yield fault("bad-secrets", "nobody-goes", "The secret's seat stays.", extra)
    yield fault("bad-commitment", "missing", "A redo lacks fresh commitments.", good, commitment=b"")
    stands = attempt(link, three, carry=True)
    yield fault("bad-commitment", "needless", "The roll stands.", stands, commitment=fixed("fresh"))
    entry = forge.regroup(link, good)
    yield fault("wrong-signers", "yes", "A Yes is missing.", replace(entry, signatures=entry.signatures[:2]))
    swapped = replace(entry, signatures=entry.signatures[::-1])
    yield fault("bad-signature", "yes", "Two Yeses have changed places.", swapped)


def _endless_votes():
    forge = Forge(2)
    link = forge.play(0)
    for count in range(1, 257):
        link = forge.vote(link, link.racing, count=count)
    entry = forge.regroup(link, forge.attempt(link, link.racing, 257))
    yield "too-large", "regroups", "A 257th Regroup.", 257, log_file(link, entry)
