"""The keys of a table: which work now, and what they mean."""

from collections.abc import Mapping

from speedmade_cli.model.choice import Choice
from speedmade_cli.model.questions import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.screen.widgets import Key
from speedmade_cli.wording.i18n import _

SHIFTS = {"up": -1, "left": -1, "shift+tab": -1, "down": 1, "right": 1, "tab": 1}
_NAMES = {"+": "plus", "-": "minus"}


def question_keys(asked: Mapping[str, Question]) -> list[tuple[Key, Question, Answer | None]]:
    """The keys of the open questions. Each gives an answer, or with None puts its question."""
    pilots = [answer.label for answer in asked["autopilot"].answers] if "autopilot" in asked else [""]
    keys: list[tuple[str, str, str, str | None]] = [
        *(("y", _("Answer"), kind, None) for kind in ("confirm", "code", "watch", "forget", "claim")),
        ("space", _("Roll"), "roll", ""),
        ("enter", _("Start"), "start", ""),
        ("+", _("Add a bot"), "bot", ""),
        ("l", _("Bot by level"), "bot", None),
        ("-", _("Remove someone"), "remove", None),
        ("r", _("House rules"), "rule", None),
        ("s", _("Head start"), "head-start", None),
        ("o", _("Other address"), "phones", "address"),
        ("v", _("Vote"), "vote", None),
        ("a", pilots[0], "autopilot", ""),
        ("z", _("Autopilot for one"), "autopilot", None),
        ("r", _("Play again"), "rematch", "yes"),
    ]
    shown = {"space": _("Space"), "enter": _("Enter")}
    return [
        ((_NAMES.get(key, key), shown.get(key, key), meaning), question, answer)
        for key, meaning, kind, word in keys
        if (question := asked.get(kind))
        if (answer := question.answer(word)) or word is None
        if key != "z" or any(each.word for each in question.answers)
    ]


def keys_now(state: TableState, asked: Mapping[str, Question], choice: Choice | None) -> list[Key]:
    keys: list[Key] = []
    if choice:
        keys.append(("space", _("Space"), _("Move")))
        keys += [("down", "↑↓", _("Choose"))] * (len(choice.options) > 1)
        keys.append(("escape", _("Esc"), _("Back")) if choice.chosen else ("h", "h", _("Hint")))
    keys += [key for key, of, _answer in question_keys(asked) if state.lobby or of.kind != "phones"]
    keys += [("n", "n", _("Add a person"))] * state.has_room
    keys += [("p", "p", _("Phones"))] * bool(state.lobby or state.phones)
    # A narrow window drops the last of these first.
    keys.sort(key=lambda key: key[0] == "z")
    return [*keys, ("question_mark", "?", _("Rules")), ("q", "q", _("Leave"))]


def all_keys() -> list[Key]:
    return [
        ("space", _("Space"), _("Roll the die, or make the marked move. Enter does the same.")),
        ("down", "↑↓", _("See another move on the board. So does pointing with the mouse.")),
        ("1", "1 2 3", _("Make the move with that number. So does a click.")),
        ("escape", _("Esc"), _("Go back from the spare pips to the first choice")),
        ("h", "h", _("Get a hint")),
        ("a", "a", _("Turn autopilot on or off")),
        ("z", "z", _("Turn autopilot on or off for one person")),
        ("v", "v", _("Vote on going on without someone who is missing")),
        ("p", "p", _("Let phones and tablets join, and manage them")),
        ("t", "t", _("Open the big screen in this computer's browser, for a television")),
        ("b", "b", _("Turn the bell on or off")),
        ("m", "m", _("Turn animation on or off")),
        ("pagedown", _("PgUp PgDn"), _("Scroll a board that is too long for the window")),
        ("q", "q", _("Pause or resign")),
    ]
