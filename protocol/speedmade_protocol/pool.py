"""Checked statements that are not yet part of an entry. It holds a few for each seat, whatever arrives."""

from collections import defaultdict
from collections.abc import Iterator

from speedmade_protocol import vote
from speedmade_protocol.chain import Link
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.limits import MAX_FUTURE_STATEMENTS
from speedmade_protocol.statements import Head, Resign, Share, Statement, Turn, Yes
from speedmade_protocol.tree import Tree


class Pool:
    def __init__(self, tree: Tree) -> None:
        self.yeses: dict[int, Yes] = {}
        """Each seat's newest, whatever its count: it shows who waits, even if it deserves no answer."""
        self._overtaken: list[Yes] = []
        """Older Yeses that opened an attempt which is still some seat's newest. It can be completed."""
        self.secrets: dict[bytes, bytes] = {}
        """Revealed secrets, by the commitment that they open."""
        self._tree = tree
        self._shares: dict[Head, dict[int, Share]] = {}
        self.resigns: dict[int, Resign] = {}
        self._future: defaultdict[int, list[Statement]] = defaultdict(list)

    def shares_on(self, link: Link) -> dict[int, Share]:
        return self._shares.get(link.head, {})

    def resigns_on(self, link: Link) -> dict[int, Resign]:
        """The Resigns that count on this log, of seats that it still shows as racing."""
        return {
            seat: resign
            for seat, resign in self.resigns.items()
            if seat in link.racing and link.contains(resign.head)
        }

    def current(self, link: Link) -> Iterator[Statement]:
        """What a peer with the same best log should hold too."""
        yield from self.shares_on(link).values()
        yield from self.resigns_on(link).values()
        yield from self.yeses.values()
        yield from self._overtaken

    def signed_by(self, seat: int, link: Link) -> list[Statement]:
        """All that binds this seat and is not part of this log."""
        newest = self.shares_on(link).get(seat), self.yeses.get(seat), self.resigns.get(seat)
        return [*filter(None, newest), *self._future[seat]]

    def openings(self) -> list[Yes]:
        return [yes for yes in (*self.yeses.values(), *self._overtaken) if yes.opens]

    def alike(self, yes: Yes) -> dict[int, Yes]:
        """The Yeses to the same attempt on the same head, by seat."""
        held = (*self.yeses.values(), *self._overtaken)
        return {it.seat: it for it in held if it.attempt == yes.attempt and it.head == yes.head}

    def completed(self) -> Iterator[list[Yes]]:
        """The Yeses of each attempt to which all who stay have agreed."""
        for opening in self.openings():
            if len(alike := self.alike(opening)) == len(opening.attempt.stay):
                yield [alike[seat] for seat in opening.attempt.stay]

    def add(self, statement: Statement, best: Link) -> bool:
        """Take a verified statement, and say whether it is news. An invalid Yes raises a Fault."""
        link = self._tree.find(statement.head)
        if link is None:
            self._keep_for_later(statement)
            return False
        self._tree.witness.note(statement, link)
        match statement:
            case Share():
                return self._add_share(statement, link, best)
            case Yes():
                return self._add_yes(statement, link, best)
            case Resign():
                return self._add_resign(statement, best)
            case Turn():
                self._tree.witness.charge(Cheat.ILLEGAL_MOVE, statement)
        return False

    def release(self, head: Head) -> list[Statement]:
        """Give back the statements that waited for this head."""
        ready = [item for waiting in self._future.values() for item in waiting if item.head == head]
        for statement in ready:
            self._future[statement.seat].remove(statement)
        return ready

    def prune(self, best: Link) -> None:
        """Forget what no log that may yet be the table's has a use for."""
        links = [best, *self._tree.tips.values()]
        self._shares = {link.head: self._shares[link.head] for link in links if link.head in self._shares}
        self.secrets = {
            commitment: self.secrets[commitment]
            for link in links
            for commitment in link.commitments.values()
            if commitment in self.secrets
        }
        self.yeses = {seat: yes for seat, yes in self.yeses.items() if yes.attempt.number > best.regroup}
        self._keep_overtaken()

    def _keep_for_later(self, statement: Statement) -> None:
        waiting = self._future[statement.seat]
        if statement not in waiting:
            waiting.append(statement)
            del waiting[:-MAX_FUTURE_STATEMENTS]

    def _add_share(self, share: Share, link: Link, best: Link) -> bool:
        if share.seat not in link.racing or share.seat in self.shares_on(link):
            return False
        if not link.opens(share.seat, share.secret):
            self._tree.witness.charge(Cheat.FALSE_REVEAL, share)
            return False
        self._learn(link, share.seat, share.secret, best)
        if link is not best and link.head not in self._tree.tips:
            return False
        self._shares.setdefault(link.head, {})[share.seat] = share
        return True

    def _add_yes(self, yes: Yes, link: Link, best: Link) -> bool:
        number = yes.attempt.number
        held = self.yeses.get(yes.seat)
        if held and held.attempt.number == number:
            # The witness may have been flooded into forgetting the first.
            self._tree.witness.charge(Cheat.TWO_FOR_ONE_ATTEMPT, held, yes)
        if link.over or number <= best.regroup:
            return False
        if held and held.attempt.number >= number:
            if not (yes.opens and (alike := self.alike(yes)) and yes.seat not in alike):
                return False
            vote.check_yes(link, yes)
            self._overtaken.append(yes)
            return True
        vote.check_attempt(link, yes.attempt, self._tree.verifier)
        vote.check_yes(link, yes)
        self.yeses[yes.seat] = yes
        self._overtaken += [held] if held and held.opens else []
        self._keep_overtaken()
        for seat, secret in zip(vote.going(link, yes.attempt.stay), yes.attempt.secrets, strict=False):
            self._learn(link, seat, secret, best)
        for resignation in yes.attempt.resigns:
            self.add(resignation.statement(yes.game), best)
        return True

    def _keep_overtaken(self) -> None:
        if self._overtaken:
            newest = {(yes.head, yes.attempt) for yes in self.yeses.values()}
            self._overtaken = [yes for yes in self._overtaken if (yes.head, yes.attempt) in newest]

    def _add_resign(self, resign: Resign, best: Link) -> bool:
        held = self.resigns.get(resign.seat)
        if held and (best.contains(held.head) or not best.contains(resign.head)):
            return False
        self.resigns[resign.seat] = resign
        return True

    def _learn(self, link: Link, seat: int, secret: bytes, best: Link) -> None:
        commitment = link.commitments[seat]
        if link.head in self._tree.tips or commitment == best.commitments.get(seat):
            self.secrets[commitment] = secret
