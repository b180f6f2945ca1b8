"""The model's questions as lines, and what one types to answer. Those words are English in every language."""

from speedmade_cli.model.questions import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.wording.i18n import _

# With "1" among a roll's answers, a pipe that always takes the first choice plays a whole game.
_ALSO = {
    ("roll", ""): ("r", "roll", "1"),
    ("vote", "yes"): ("vote",),
    ("vote", "no"): ("wait",),
    ("rematch", "yes"): ("rematch",),
    ("rematch", "no"): ("", "q", "quit"),
    ("leave", "pause"): ("p",),
    ("code", "yes"): ("",),
    ("watch", "yes"): ("",),
}


def answers(question: Question) -> dict[str, Answer]:
    """By every line that gives them, while the question is being asked."""
    typed = {"yes": ("y", _("yes"), _("yes")[0]), "no": ("n", _("no"), _("no")[0])}
    found = dict(_numbered(question))
    for answer in question.answers:
        also = _ALSO.get((question.kind, answer.word), ())
        found |= dict.fromkeys((answer.word, *typed.get(answer.word, ()), *also), answer)
    if question.kind == "move" and len(question.answers) == 1:
        found[""] = question.answers[0]
    return found


def commands(question: Question, start: str) -> dict[str, Answer]:
    """The lines that call a question up or answer it at once, such as `remove 2` or `head-start ann 10`."""
    found = {start: Answer(start, question.title, then=question)}
    for answer in question.answers:
        for word in answer.word, answer.label.lower():
            line = f"{start} {word}".strip()
            found |= commands(answer.then, line) if answer.then else {line: answer}
    return found


def lines(question: Question, state: TableState) -> list[str]:
    """The question in full. The last line says what to type."""
    kind, count = question.kind, len(question.answers)
    listed = [f"  {number}. {answer.label}" for number, answer in _numbered(question)]
    text = [question.text] if question.text else []
    if kind == "roll" and state.wanted:
        return [*text, _("{name}, press Enter to roll.").format(name=state.name_of(state.wanted.who))]
    if kind == "move":
        one = _("Your move: there is only one, so type 1 or press Enter.")
        several = _("Your move: type a number from 1 to {count}, or 'hint'.").format(count=count)
        return [question.title, *listed, *text, one if count == 1 else several]
    if kind == "rematch":
        return [_("Play again? Type 'yes', or press Enter to leave.")]
    prompt = {
        "vote": _("Type 'yes' to go on without them. Until you do, the game waits."),
        "code": _("Press Enter for yes, or type 'no'."),
        "watch": _("Press Enter for yes, or type 'no'."),
        "forget": _("Type 'forget' to forget it. Until you do, the game waits."),
        "point": _("Type the point's number, or 0 for home."),
    }.get(kind, _("Type its number, or press Enter to go back.") if listed else _("Type 'yes' or 'no'."))
    return [" ".join([question.title, *text]), *listed, prompt]


def _numbered(question: Question) -> list[tuple[str, Answer]]:
    if question.kind in ("roll", "point", "forget") or question.answers[0].word in ("yes", "no"):
        return []
    own = all(answer.word.isdecimal() for answer in question.answers)
    return [(each.word if own else str(number), each) for number, each in enumerate(question.answers, 1)]
