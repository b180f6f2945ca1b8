"""Logs, proofs and pairs of logs that convict, and proofs that must not."""

from dataclasses import replace

from speedmade_p2p.log.referee import standing_of
from speedmade_protocol.statements import AttemptNumber
from tests.vectors.case import Case, cheated, invalid, sound
from tests.vectors.forge import ANN, BEN, CEM, Forge, fixed, log_file, proof_file
from tests.vectors.logs import bystander, others


def cases():
    for group in (_logs, _proofs, _false_proofs, _pairs, _logs_beside_proofs):
        yield from group()


def _logs():
    forge = Forge(label="cheats")
    link = forge.play(2)

    def case(reason, variant, about, on, entry, culprit):
        name = f"cheats/{reason}--{variant}" if variant else f"cheats/{reason}"
        return cheated(name, about, on.number + 1, reason, [culprit], log_file(on, entry))

    def illegal(variant, about, on, move):
        return case("illegal-move", variant, about, on, forge.turn(on, move=move), on.roller)

    def blocked(on, reason):
        cones = standing_of(on).position.blocked(forge.die(on))
        return [cone.origin for cone in cones if cone.reason == reason]

    liar = bystander(link)
    yield case("out-of-turn", "", "A seat takes another's turn.", link, forge.turn(link, seat=liar), liar)
    false = forge.turn(link, [forge.share(link, liar, secret=fixed("false"))])
    yield case("false-reveal", "", "The Share's signer is to blame, not the roller.", link, false, liar)
    yield illegal("no-cone", "No cone of the roller stands there.", link, (19,))
    yield illegal("pass", "The roller does not move.", link, ())
    yield illegal("no-list", "The move is not a list.", link, "home")
    yield illegal("longest", "The move takes 256 bytes, which still decodes.", link, ("x" * 253,))
    yield illegal("order", "The Order has a move.", link.ancestor(0), ("home",))
    yield illegal("no-spare", "A second cone moves though none was parked.", link, ("home", "home"))
    on = forge.play_until(lambda on: blocked(on, "own-cone"))
    yield illegal("jump", "A cone passes one of its own colour.", on, (blocked(on, "own-cone")[0],))
    on = forge.play_until(lambda on: blocked(on, "cone-at-home"))
    yield illegal("early-finish", "One parks while one is at home.", on, (blocked(on, "cone-at-home")[0],))
    voted = forge.vote(link, link.racing)
    late = forge.regroup(voted, forge.attempt(voted, [ANN, BEN], 2, [forge.resign(link, CEM)]))
    yield case("C6", "", "Every entry holds, but Cem said Yes on the head of that Resign.", voted, late, CEM)


def _proofs():
    forge = Forge()
    link = forge.play_until(lambda link: link.number > 2 and len(forge.moves(link)) > 1)
    table, after, roller, liar = link.ancestor(0), forge.play(1, link), link.roller, bystander(link)
    everyone = forge.attempt(link, link.racing)

    def case(name, about, culprit, statements, *chains):
        data = proof_file(name[:2], statements, *chains)
        return cheated(f"proofs/{name}", about, link.number + 1, name[:2], [culprit], data)

    shares = [forge.share(link, BEN), forge.share(link, BEN, commitment=fixed("other"))]
    yield case("C1--shares", "Two Shares for one roll.", BEN, shares, table)
    turns = [forge.turn(link, move=move).turn for move in forge.moves(link)[:2]]
    yield case("C1--turns", "Two moves for one roll.", roller, turns, table)
    yeses = [forge.yes(link, ANN, forge.attempt(link, stay)) for stay in ([ANN, BEN], [ANN, CEM])]
    yield case("C2", "Two Yeses with one number.", ANN, yeses, table)
    yes = forge.yes(link, roller, everyone)
    yield case("C3--turn", "A Turn on the head of a Yes.", roller, [yes, after.entry.turn], link)
    yield case("C3--share", "A Share on a later head.", roller, [yes, forge.share(after, roller)], after)
    yield case("C3--resign", "A Resign on a later head.", roller, [yes, forge.resign(after, roller)], after)
    yield case("C4", "A false secret.", BEN, [forge.share(link, BEN, secret=fixed("false"))], link)
    yield case("C5--move", "An illegal move.", roller, [forge.turn(link, move=("parked",)).turn], link)
    yield case("C5--out-of-turn", "A Turn of another seat.", liar, [forge.turn(link, seat=liar).turn], link)
    statements = [forge.yes(link, CEM, everyone), forge.resign(link.parent, CEM)]
    yield case("C6", "A Yes after a Resign.", CEM, statements, link)
    yeses = [
        forge.yes(link, ANN, terms) for terms in (_alone(forge, link), forge.attempt(link, [ANN, BEN], 2))
    ]
    yield case("C7", "A Yes after one as sole stayer.", ANN, yeses, table)


def _alone(forge, link, count=1):
    return forge.attempt(link, [ANN], count, [forge.resign(link, seat) for seat in others(link, ANN)])


def _false_proofs():
    forge, stranger = Forge(), Forge(label="another game")
    link = forge.play(2)
    table, roller = link.ancestor(0), link.roller
    share, false = forge.share(link, BEN), forge.share(link, BEN, secret=fixed("false"))
    yes = forge.yes(link, BEN, forge.attempt(link, link.racing))
    voted = forge.vote(link, link.racing)
    later = forge.yes(voted, BEN, forge.attempt(voted, link.racing, 2))

    honest = {
        "C1-same": ("One Share twice.", [share, share], table),
        "C1-two-seats": ("Two seats' Shares.", [share, forge.share(link, CEM)], table),
        "C1-two-rolls": ("Shares of two rolls.", [share, forge.share(link.parent, BEN)], table),
        "C1-two-kinds": ("A Share and a Turn.", [forge.share(link, roller), forge.turn(link).turn], table),
        "C2-two-numbers": ("Yeses with two numbers.", [yes, later], table),
        "C3-share-before": ("A Share on the Yes's own head.", [yes, share], link),
        "C3-share-after": ("A Share after the Regroup.", [yes, forge.share(voted, BEN)], voted),
        "C4-true": ("The secret opens.", [share], link),
        "C5-legal": ("The move is legal.", [forge.turn(link).turn], link),
        "C6-resign-after": ("The Resign came later.", [yes, forge.resign(voted, BEN)], voted),
        "C7-not-alone": ("Others stayed too.", [yes, later], table),
    }
    for variant, (about, statements, chain) in honest.items():
        yield invalid(
            "no-cheat", variant, about, chain.number + 1, proof_file(variant[:2], statements, chain)
        )

    yield invalid(
        "cannot-judge", "", "The Share's head is missing.", 2, proof_file("C4", [false], link.parent)
    )
    forged = proof_file("C4", [replace(share, secret=fixed("false"))], link)
    yield invalid("bad-signature", "proof", "The accuser changed the secret.", 3, forged)
    mixed = proof_file("C1", [share, stranger.share(stranger.play(2), BEN)], table)
    yield invalid("wrong-game", "proof", "One Share is from another game.", 1, mixed)
    yield invalid("encoding", "proof", "There is no C8.", 3, proof_file("C8", [false], link))
    yield invalid("damaged", "proof", "A proof must be whole.", 3, proof_file("C4", [false], link)[:-1])
    yield invalid("no-table", "proof", "Only the claim.", 0, proof_file("C4", [false]))
    orphan = proof_file("C4", [false], table, more=[link.entry])
    yield invalid("wrong-parent", "proof", "An entry's parent is missing.", 1, orphan)
    terms = forge.attempt(table, table.racing)
    forks = [forge.regroup(table, terms._replace(number=AttemptNumber(n, ANN))) for n in range(33, 0, -1)]
    bushy = proof_file("C1", [share, false], table, more=forks)
    yield invalid("too-large", "proof", "A 33rd branch, which outranks none.", 33, bushy)


def _pairs():
    forge = Forge()
    link = forge.play_until(lambda link: link.roller == ANN and len(forge.moves(link)) > 1)

    def case(name, about, culprits, one, other):
        return cheated(
            f"pairs/{name}", about, link.number + 1, name[:2], culprits, log_file(one), log_file(other)
        )

    moves = [forge.add(link, forge.turn(link, move=move)) for move in forge.moves(link)[:2]]
    yield case("C1--two-moves", "The roller signed two moves for one roll.", [ANN], *moves)
    sides = [forge.vote(link, stay) for stay in ([ANN, BEN], [ANN, CEM])]
    yield case("C2--both-sides", "Ann voted with both sides of a split.", [ANN], *sides)
    out = forge.vote(link, [BEN, CEM])
    forged = forge.vote(out, [BEN], count=2, resigns=[forge.resign(out, CEM)])
    about = "Ben and Cem forged a vote after the game. Each log alone is finished."
    yield case("C3--forged-vote", about, [BEN, CEM], forge.play(link=link), forged)
    resigned = forge.vote(link, [ANN, BEN], resigns=[forge.resign(link, CEM)])
    about = "Cem resigned, and then voted Ann out."
    yield case("C6--sore-loser", about, [CEM], resigned, forge.vote(link, [BEN, CEM], count=2))

    raced = forge.add(link, forge.turn(link))
    about = "Ann's Turn came too late for the vote that put her out. Nobody cheated."
    unblamed = {"verdict": "unfinished", "entry": None, "reason": None, "culprits": []}
    yield Case("pairs/honest--late-turn", about, (log_file(raced), log_file(forge.play(2, out))), unblamed)
    about = "One log is the beginning of the other."
    yield Case("pairs/honest--beginning", about, (log_file(link), log_file(raced)), unblamed)


def _logs_beside_proofs():
    forge = Forge()
    link = forge.play(3)
    after, out = forge.play(1, link), forge.vote(link, [BEN, CEM])
    forged = forge.play(link=out)
    proofs = tuple(proof_file("C3", [yes, forge.share(after, yes.seat)], after) for yes in out.entry.yeses())

    about = "Ben and Cem voted Ann out and yet played on with her. Each is convicted by that Yes."
    case = cheated("beside/every-yes", about, out.number, "C3", [BEN, CEM], log_file(forged))
    yield case._replace(proofs=proofs)
    case = sound("", "Only Ben's Yes convicts, so the vote stands.", "finished", forged)
    yield case._replace(name="beside/one-yes", proofs=proofs[:1])
    other = forge.yes(link, CEM, forge.attempt(link, [BEN, CEM], count=2))
    unrelated = proof_file("C3", [other, forge.share(after, CEM)], after)
    case = sound("", "Both are convicted, but Cem by a Yes that the log lacks.", "finished", forged)
    yield case._replace(name="beside/another-yes", proofs=(proofs[0], unrelated))
