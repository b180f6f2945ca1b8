"""Remembers what each seat signed, and notices when two of its statements make a cheat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from speedmade_protocol.chain import Link
from speedmade_protocol.cheats import Act, Cheat, shows, tie
from speedmade_protocol.limits import MAX_BRANCHES, MAX_LOOSE_PROOFS, MAX_PROOFS, MAX_REMEMBERED_YESES
from speedmade_protocol.referee import Referee
from speedmade_protocol.statements import AttemptNumber, Head, Resign, Share, Statement, Turn, Yes


class Proof(NamedTuple):
    """Statements that convict their signer. A proof's file adds the chains that they need."""

    cheat: Cheat
    statements: tuple[Statement, ...]

    @property
    def culprit(self) -> int:
        return self.statements[0].seat

    @property
    def yeses(self) -> set[Yes]:
        return {statement for statement in self.statements if isinstance(statement, Yes)}


class Witness:
    """Takes only statements whose signatures hold and whose heads `chain` knows."""

    def __init__(self, chain: Callable[[Head], Link], referee: Referee) -> None:
        self.proofs: list[Proof] = []
        self.culprits: Counter[int] = Counter()
        self.convicting_yeses: set[Yes] = set()
        self._chain = chain
        self._referee = referee
        self._by_entry: dict[tuple[str, int, int], Statement] = {}
        self._last_acts: defaultdict[tuple[int, AttemptNumber], list[Act]] = defaultdict(list)
        self._resigns: defaultdict[int, list[Resign]] = defaultdict(list)
        # Dictionaries serve as sets that keep their order, so that the same input gives the same proofs.
        self._loose_yeses: defaultdict[int, dict[Yes, None]] = defaultdict(dict)
        self._regroup_yeses: defaultdict[int, dict[Yes, None]] = defaultdict(dict)

    def note(self, statement: Statement, link: Link, *, in_entry: bool = False) -> None:
        """Compare a statement made on `link` with its signer's others."""
        if isinstance(statement, Yes):
            self._note_yes(statement, in_entry)
        elif isinstance(statement, Share | Turn | Resign):
            self._note_act(statement, link)

    def charge(self, cheat: Cheat, *statements: Statement) -> bool:
        """Whether the statements are that cheat. If so, and if it is news, the proof is kept."""
        if not shows(cheat, statements, self._chain, self._referee):
            return False
        proof = Proof(cheat, statements)
        held = self.culprits[proof.culprit]
        new_yeses = proof.yeses - self.convicting_yeses
        discredits = any(yes in self._regroup_yeses[proof.culprit] for yes in new_yeses)
        kept = not held or (bool(new_yeses) and held < (MAX_PROOFS if discredits else MAX_LOOSE_PROOFS))
        if kept:
            self.proofs.append(proof)
            self.culprits[proof.culprit] += 1
        if kept or discredits:
            self.convicting_yeses |= new_yeses
        return True

    def _yeses(self, seat: int) -> Iterable[Yes]:
        return self._regroup_yeses[seat] | self._loose_yeses[seat]

    def _note_act(self, act: Act, link: Link) -> None:
        seat = act.seat
        if isinstance(act, Resign):
            resigns = self._resigns[seat]
            if act not in resigns:
                resigns.append(act)
                # The earliest ones convict most.
                resigns.sort(key=lambda resign: resign.head.number)
                del resigns[MAX_BRANCHES:]
        else:
            first = self._by_entry.setdefault((act.TAG, seat, act.head.number), act)
            if first is not act:
                if first == act:
                    return
                self.charge(Cheat.TWO_FOR_ONE_ENTRY, first, act)
        for yes in self._yeses(seat):
            if yes.attempt.number > link.regroup:
                self.charge(Cheat.BROKEN_YES, yes, act)
            if isinstance(act, Resign):
                self.charge(Cheat.YES_AFTER_RESIGN, yes, act)
        # Between two Regroups, the last act on a branch breaks every Yes that an earlier one breaks.
        last_acts = self._last_acts[seat, link.regroup]
        last_acts[:] = [earlier for earlier in last_acts if not link.contains(tie(earlier))]
        last_acts.append(act)
        if len(last_acts) > MAX_BRANCHES:
            last_acts.remove(min(last_acts, key=tie))

    def _note_yes(self, yes: Yes, in_entry: bool) -> None:
        seat = yes.seat
        kept = (self._regroup_yeses if in_entry else self._loose_yeses)[seat]
        if yes in kept:
            return
        kept[yes] = None
        if not in_entry and len(kept) > MAX_REMEMBERED_YESES:
            del kept[next(iter(kept))]
        for other in self._yeses(seat):
            self.charge(Cheat.TWO_FOR_ONE_ATTEMPT, other, yes)
            self.charge(Cheat.YES_AFTER_SOLE_STAY, other, yes)
            self.charge(Cheat.YES_AFTER_SOLE_STAY, yes, other)
        for resign in self._resigns[seat]:
            self.charge(Cheat.YES_AFTER_RESIGN, yes, resign)
        for (signer, _), acts in self._last_acts.items():
            for act in acts if signer == seat else ():
                self.charge(Cheat.BROKEN_YES, yes, act)
