"""The questions of a lobby. The host's keyboard and its seated phones set the table."""

from collections.abc import Collection, Iterator

from speedmade_cli.model.questions.question import Answer, Question
from speedmade_cli.model.table import TableState
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions
from speedmade_p2p.bots import LEVELS
from speedmade_p2p.events import LobbyChanged
from speedmade_p2p.rules import HOUSE_RULES, MIN_SEATS, Board


def questions(state: TableState, people: Collection[str] | None) -> Iterator[Question]:
    lobby = state.lobby
    if not lobby or (people is not None and set(people).isdisjoint(state.people)):
        return
    if lobby.hosting:
        if len(lobby.members) >= MIN_SEATS:
            yield Question("start", _("Start"), [Answer("", _("Start the game"), (actions.Begin(),))])
        if state.has_room:
            levels = [Answer(level, words.level(level), (actions.AddBot(level),)) for level in LEVELS]
            usual = Answer("", _("The usual level"), (actions.AddBot(),))
            yield Question("bot", _("Add a bot"), [usual, *levels])
        if people is not None:
            boards = [Answer(name, name, (actions.SetBoard(board),)) for name, board in state.boards.items()]
            yield Question("board", _("Board"), boards)
        yield _rules(state, lobby.board)
        yield _head_starts(lobby)
    yield _remove(state, lobby, keyboard=people is None)


def _rules(state: TableState, board: Board) -> Question:
    answers = []
    for rule, meaning in HOUSE_RULES.items():
        label = f"[{'x' if rule in board.rules else ' '}] {words.rule(rule)}: {_(meaning)}"
        switched = tuple(sorted({rule}.symmetric_difference(board.rules)))
        answers.append(Answer(rule, label, (actions.SetRules(switched),)))
    if last := state.last_choices:
        label = _("As last time: {choices}").format(choices=words.choices(last.rules, last.head_starts))
        answers.append(Answer("again", label, (actions.UseChoices(),)))
    return Question("rule", _("House rules"), answers)


def _head_starts(lobby: LobbyChanged) -> Question:
    answers = []
    for number, member in enumerate(lobby.members, 1):
        title = _("Where do the cones of {name} begin?").format(name=member.name)
        starts = [
            Answer(str(point), words.place(point or "home"), (actions.SetHeadStart(member.id, point),))
            for point in (0, *lobby.board.head_start_points)
        ]
        answers.append(Answer(str(number), member.name, then=Question("point", title, starts)))
    return Question("head-start", _("Who gets a head start?"), answers)


def _remove(state: TableState, lobby: LobbyChanged, *, keyboard: bool) -> Question:
    """A phone may remove bots, and people whose phones are away."""
    removable = state.away
    if keyboard and (len(state.people) > 1 or state.phones):
        removable = state.people
    answers = []
    for number, member in enumerate(lobby.members, 1):
        if member.who in removable:
            answers.append(Answer(str(number), member.name, (actions.Leave(who=member.who),)))
        elif lobby.hosting and not member.who and (keyboard or member.bot):
            answers.append(Answer(str(number), member.name, (actions.TurnAway(member.id),)))
    guests = lobby.hosting and not all(member.local for member in lobby.members)
    text = _("If you turn a guest away, the table gets a new code.") if guests else ""
    return Question("remove", _("Who has to leave?"), answers, text)
