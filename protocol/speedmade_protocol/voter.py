"""Which attempts a seat signs, and when. To be read beside the spec's "Leaving".

`vote` keeps the log safe. These rules keep one seat from using up what the others need to put it out:

- Whoever opens an attempt sees the vote through. So a seat can make others answer, but never open.
- What one seat alone asks for is rationed: its counts, its repeats and its Regroups.
- What two seats have signed is not, since one of them is honest. So honest seats never drift apart.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from speedmade_protocol.chain import Link
from speedmade_protocol.journal import Journal
from speedmade_protocol.limits import (
    EASY_REGROUPS,
    MAX_COUNT,
    MAX_COUNT_STEP,
    MAX_OPENED_REGROUPS,
    MAX_YESES,
    REMOVAL_SECONDS,
    RETRY_SECONDS,
)
from speedmade_protocol.pool import Pool
from speedmade_protocol.statements import Attempt, AttemptNumber, Resign, Resignation, Yes
from speedmade_protocol.vote import enough_stay, going, may_carry, must_wait

Seats = tuple[int, ...]


def is_plain(link: Link, attempt: Attempt) -> bool:
    """Whether only seats that have resigned would go. Such an attempt needs nobody's wish."""
    return len(attempt.stay) + len(attempt.resigns) == len(link.racing)


@dataclass
class Pace:
    """When a seat last signed and opened, and how often it has since it began to wait."""

    signed_at: float
    opened_at: float = field(init=False)
    openings: int = 0
    answers: dict[tuple[int, Seats], tuple[int, float]] = field(default_factory=dict)
    """By the opener and those who stay: how many, and the time of the last."""

    def __post_init__(self) -> None:
        self.opened_at = self.signed_at

    def note(self, attempt: Attempt, signer: int, now: float) -> None:
        self.signed_at, opener = now, attempt.number.opener
        if opener == signer:
            self.opened_at, self.openings = now, self.openings + 1
        else:
            count, _ = self.answers.get((opener, attempt.stay), (0, now))
            self.answers[opener, attempt.stay] = count + 1, now

    def settle(self) -> None:
        self.openings = 0
        self.answers.clear()

    def answer_at(self, attempt: Attempt) -> float:
        count, last = self.answers.get((attempt.number.opener, attempt.stay), (0, -math.inf))
        return last + count * RETRY_SECONDS


@dataclass(frozen=True)
class Voter:
    """What one seat knows of the vote at one moment. `link` is its best log."""

    seat: int
    link: Link
    wishes: Mapping[int, Collection[int]]
    """Whom each seat that is present wishes out, this one included."""
    culprits: Collection[int]
    pool: Pool
    journal: Journal
    pace: Pace
    now: float

    @cached_property
    def resigns(self) -> dict[int, Resign]:
        return self.pool.resigns_on(self.link)

    def next_attempt(self) -> Attempt | None:
        """The attempt that this seat, which races, should say Yes to now."""
        answerable = (
            yes.attempt
            for yes in self.pool.openings()
            if yes.attempt.number > self.journal.newest_yes
            and self.seat in yes.attempt.stay
            and set(going(self.link, yes.attempt.stay)) <= set(self.wishes[self.seat])
            and self._has_yeses_left(yes.attempt.stay)
            and self.deserves_answer(yes)
        )
        return max(answerable, default=None) or self._opening()

    def followed_by(self, attempt: Attempt) -> Yes | None:
        """The other seat's Yes that the attempt answers, or counts on from."""
        if attempt.number.opener != self.seat:
            return next(yes for yes in self.pool.openings() if yes.attempt == attempt)
        others = [yes for yes in self._within_reach(attempt.stay) if yes.seat != self.seat]
        return max(others, key=lambda yes: yes.attempt.number, default=None)

    def deserves_answer(self, opening: Yes) -> bool:
        """Whether every seat that stays, and that wishes out those who go, should answer this Yes now."""
        attempt = opening.attempt
        if not self._is_current(opening):
            return False
        if self.is_seconded(opening):
            return attempt.number.tally <= MAX_COUNT
        return (
            attempt.number.tally <= self._reach
            and self.now >= self.pace.answer_at(attempt)
            # Or it could outbid every attempt to put it out.
            and attempt.number.opener not in self._agreed_to_go
        )

    def is_seconded(self, opening: Yes) -> bool:
        return len(self.pool.alike(opening)) > 1

    def yet_to_answer(self, yes: Yes) -> set[int]:
        return set(yes.attempt.stay) - self.pool.alike(yes).keys()

    def who_sees_through(self, yes: Yes) -> int:
        """The seat that must open anew if this Yes comes to nothing: the opener, if it can be held to it."""
        number = yes.attempt.number
        opening = self.pool.yeses.get(number.opener)
        races = number.opener in self.link.racing and number.opener not in self.resigns
        return number.opener if races and opening and opening.attempt.number >= number else yes.seat

    def _opening(self) -> Attempt | None:
        link, own, out = self.link, self.journal.newest.get(Yes), self._agreed_to_go
        going_already: Seats = ()
        if isinstance(own, Yes) and must_wait(link, own.attempt.number):
            if self._may_succeed(own):
                going_already = going(link, own.attempt.stay)
            elif self.who_sees_through(own) == self.seat:
                if self.now < self.pace.signed_at + RETRY_SECONDS:
                    return None
                unanswered = self._is_current(own)
                return self._attempt(out if out and not unanswered else tuple(self.resigns))
        return self._attempt(out) if len(out) > len(going_already) and self._may_begin(out) else None

    def _may_begin(self, out: Seats) -> bool:
        """A removal that fails costs its opener a Regroup, so it tries ever more seldom."""
        pause = self.pace.openings * RETRY_SECONDS
        beyond = self.link.openers.count(self.seat) - EASY_REGROUPS
        if beyond >= 0 and len(out) > len(self.resigns):
            pause += 2**beyond
        return self.now >= self.pace.opened_at + pause

    def _may_succeed(self, own: Yes) -> bool:
        """Whether our newest Yes is still worth waiting on. A plain attempt waits for any length of time."""
        if not self._is_current(own):
            return False
        out = going(self.link, own.attempt.stay)
        return is_plain(self.link, own.attempt) or (
            self.now < self.pace.signed_at + REMOVAL_SECONDS and self._all_wish(self.yet_to_answer(own), out)
        )

    def _is_current(self, yes: Yes) -> bool:
        """Whether its attempt fits our log and what we know, so that all who stay could sign it."""
        attempt, link = yes.attempt, self.link
        out = going(link, attempt.stay)
        return (
            yes.head == link.head
            # A seat that has resigned would never answer, and one voted out instead would remain a voter.
            and self.resigns.keys() <= {resign.seat for resign in attempt.resigns}
            and (bool(out) or self._has_regroups_left(attempt.number.opener))
            and not self._keeps_a_cheat(out)
            # Otherwise a seat could leave in order to cancel a die that it has seen.
            and bool(attempt.secrets or not self._secrets_to_carry(out))
        )

    @cached_property
    def _agreed_to_go(self) -> Seats:
        """The most seats that can be put out. All who would stay are present, and wish it."""
        wished = sorted(self.wishes[self.seat])
        for size in range(len(wished), 0, -1):
            for out in combinations(wished, size):
                stay = going(self.link, out)
                possible = self.resigns.keys() <= set(out) and enough_stay(self.link, stay, self.resigns)
                if possible and self._all_wish(stay, out) and not self._keeps_a_cheat(out):
                    return out
        return ()

    def _keeps_a_cheat(self, out: Seats) -> bool:
        """Whether a proved cheat would help to vote a seat out, which it may have sent away itself."""
        by_vote = any(seat not in self.resigns for seat in out)
        return by_vote and any(seat in self.culprits for seat in going(self.link, out))

    def _all_wish(self, seats: Collection[int], out: Seats) -> bool:
        unwilling = set(out) - self.resigns.keys()
        return all(seat in self.wishes and unwilling <= set(self.wishes[seat]) for seat in seats)

    def _attempt(self, out: Seats) -> Attempt | None:
        stay = going(self.link, out)
        # A copy of our data folder may have resigned for us.
        if self.seat in out:
            return None
        if not (self._has_yeses_left(stay) and (out or self._has_regroups_left(self.seat))):
            return None
        numbers = (yes.attempt.number for yes in self._within_reach(stay))
        count = max(self.journal.newest_yes, self.link.regroup, *numbers).tally + 1
        resigns = tuple(Resignation(seat, it.head, it.signature) for seat, it in sorted(self.resigns.items()))
        return Attempt(AttemptNumber(count, self.seat), stay, resigns, self._secrets_to_carry(sorted(out)))

    def _has_yeses_left(self, stay: Seats) -> bool:
        return self.journal.yes_counts[stay] < MAX_YESES

    def _has_regroups_left(self, opener: int) -> bool:
        return self.link.openers.count(opener) < MAX_OPENED_REGROUPS

    @cached_property
    def _reach(self) -> int:
        """The highest count that one seat alone may bring: a step above what an honest one has signed."""
        counts = sorted(yes.attempt.number.tally for yes in self.pool.yeses.values())
        vouched = max(self.journal.newest_yes.tally, self.link.regroup.tally, *counts[:-1])
        return min(vouched + MAX_COUNT_STEP, MAX_COUNT)

    def _within_reach(self, seats: Seats) -> list[Yes]:
        yeses = (yes for seat, yes in self.pool.yeses.items() if seat in seats)
        return [yes for yes in yeses if yes.attempt.number.tally <= self._reach]

    def _secrets_to_carry(self, out: Collection[int]) -> tuple[bytes, ...]:
        secrets = self.pool.secrets | self.journal.seen_secrets
        commitments = [self.link.commitments[seat] for seat in out]
        known = tuple(secrets[commitment] for commitment in commitments if commitment in secrets)
        # A copied commitment has a known secret, which does not open it for the seat that copied it.
        return known if may_carry(self.link, tuple(out), known) else ()
