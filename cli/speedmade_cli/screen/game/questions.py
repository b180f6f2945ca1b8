"""What a player is asked before leaving a game, or going on without someone."""

from collections.abc import Callable
from functools import partial

from speedmade_cli.screen.dialogs import Answer, Question
from speedmade_cli.screen.game.controls import Do
from speedmade_cli.screen.game.scene import Scene
from speedmade_cli.wording import words
from speedmade_cli.wording.i18n import _
from speedmade_p2p import actions, events


def before_leaving(scene: Scene, do: Do, leave: Callable[[], None]) -> Question | None:
    """None if leaving costs nobody anything."""
    people = scene.racing_people
    if not people and not scene.bots_hold_up_others:
        return None
    text = [_("A paused game is kept. You can go on with it any day.")]
    if len(scene.local) < len(scene.players):
        text.append(_("The others will wait for you, or may vote to go on without you."))
    if scene.bots_hold_up_others:
        text.append(_("Your bots run on this computer, so they stop too when you leave."))

    def resign_and_leave() -> None:
        do(actions.Resign())
        leave()

    answers: list[Answer] = [(_("Stay in the game"), None), (_("Pause and leave"), leave)]
    if len(people) > 1 or scene.bots_hold_up_others:
        answers += [
            (_("{name} resigns, and the race goes on here").format(name=scene.players[seat].name), deed)
            for seat in people
            for deed in [partial(do, actions.Resign(seat))]
        ]
    if people:
        answers.append((_("Resign for good and leave"), resign_and_leave))
    return Question(_("Leave the game?"), " ".join(text), answers)


class Vote(Question):
    def __init__(self, waiting: events.Waiting, vote: Callable[[tuple[int, ...]], None]) -> None:
        self._seats = _seats(waiting)
        names = words.listed(absence.name for absence in waiting.absent)
        answers: list[Answer] = [
            (_("Keep waiting"), partial(vote, ())),
            (_("Go on without {names}").format(names=names), partial(vote, self._seats)),
        ]
        super().__init__(_("Someone is missing"), _vote_text(waiting), answers)

    def follow(self, waiting: events.Waiting) -> None:
        """Keep the time up to date, and close when the question is no longer the same."""
        if waiting.can_vote and _seats(waiting) == self._seats:
            self.say(_vote_text(waiting))
        else:
            self.withdraw()


def _seats(waiting: events.Waiting) -> tuple[int, ...]:
    return tuple(sorted(absence.seat for absence in waiting.absent))


def _vote_text(waiting: events.Waiting) -> str:
    warning = _("Whoever is voted out cannot come back into this game. Everyone who stays must agree.")
    return f"{' '.join(words.sentences(waiting, ()))}\n\n{warning}"
