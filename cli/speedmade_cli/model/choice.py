"""Choosing a move, one cone at a time."""

from speedmade_p2p.bots import Hint
from speedmade_p2p.events import MoveWanted
from speedmade_p2p.rules import Blocked, Cones, Move, Outcome, Position

ONLY_MOVE_SECONDS = 1.0


class Choice:
    """First a cone for the roll. If that parks it, a cone for the spare pips or none, and so on."""

    def __init__(self, question: MoveWanted, chosen: Move = ()) -> None:
        self.question = question
        self.chosen = chosen
        self.selected = 0
        self.hint: Hint | None = None
        self._legal = question.position.moves(question.die)
        self.forced = len(self._legal) == 1

    @property
    def forced_seconds(self) -> float:
        """How long the only legal move is shown before it is made. Each blocked cone has a reason to read."""
        return ONLY_MOVE_SECONDS * (1 + len(self.blocked))

    @property
    def spare(self) -> int:
        """The pips that the chosen cones have left over."""
        return self.outcome(self.chosen).spare if self.chosen else 0

    @property
    def options(self) -> list[Move]:
        """Each way to add a cone to those chosen. Leaving the spare pips unused comes last."""
        return [*self._after(self.chosen), *([self.chosen] if self.chosen else [])]

    @property
    def cones(self) -> tuple[Cones, ...]:
        """The board as it will be after what is chosen so far."""
        position = self.question.position
        return (position.play(self.question.die, self.chosen) if self.chosen else position).cones

    @property
    def hinted(self) -> int | None:
        """The option that follows the hint."""
        wanted = self.hint.move[: len(self.chosen) + 1] if self.hint else None
        return next((index for index, option in enumerate(self.options) if option == wanted), None)

    @property
    def blocked(self) -> tuple[Blocked, ...]:
        """The cones that may not take the roll, or the spare pips."""
        position, die = self.question.position, self.question.die
        if self.chosen:
            position = Position(position.board, self.cones, position.seat, position.places)
            die = self.spare
        return position.blocked(die)

    def outcome(self, move: Move) -> Outcome:
        return self.question.position.describe(self.question.die, move)

    def goes_on(self, option: Move) -> bool:
        """Whether another choice follows this option."""
        return option != self.chosen and bool(self._after(option))

    def shift(self, by: int) -> None:
        self.selected = (self.selected + by) % len(self.options)

    def confirm(self) -> Move | None:
        """Take the selected option. Returns the move once it is whole."""
        option = self.options[self.selected]
        if not self.goes_on(option):
            return option
        self._go_to(option)
        return None

    def back(self) -> None:
        self._go_to(self.chosen[:-1])

    def take(self, hint: Hint) -> None:
        self.hint = hint
        self._go_to(self.chosen if hint.move[: len(self.chosen)] == self.chosen else ())

    def _go_to(self, chosen: Move) -> None:
        self.chosen = chosen
        self.selected = self.hinted or 0

    def _after(self, move: Move) -> list[Move]:
        return [legal for legal in self._legal if legal[:-1] == move]
