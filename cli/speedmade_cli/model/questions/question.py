"""A question and its answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from speedmade_p2p.actions import Action


@dataclass(frozen=True, slots=True)
class Answer:
    """`word` is what one types for it, in every language. It sends `actions`, or leads to `then`."""

    word: str
    label: str
    actions: tuple[Action, ...] = ()
    then: "Question | None" = None
    harmless: bool = False
    """It changes nothing, so it is the default."""


@dataclass(frozen=True, slots=True)
class Question:
    kind: str
    title: str
    answers: Sequence[Answer]
    text: str = ""
    urgent: bool = False
    """A view puts it by itself. The other questions wait until someone calls them up."""

    def answer(self, word: str | None) -> Answer | None:
        return next((answer for answer in self.answers if answer.word == word), None)

    def all_answers(self) -> Iterator[Answer]:
        for answer in self.answers:
            yield from answer.then.all_answers() if answer.then else [answer]
