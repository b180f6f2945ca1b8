"""A race as it is drawn: a state of the table, and what animation and the choosing of a move add to it."""

from collections.abc import Sequence

from speedmade_cli.model.choice import Choice
from speedmade_cli.model.game import Game
from speedmade_cli.model.table import TableState
from speedmade_cli.paints import CONES
from speedmade_cli.screen.art.maggots import Maggot
from speedmade_cli.screen.art.race import Moment, Shout
from speedmade_p2p import events
from speedmade_p2p.rules import Step


def maggots_of(players: Sequence[events.Player | events.Member]) -> tuple[Maggot, ...]:
    return tuple(Maggot(player.letter, CONES[player.colour]) for player in players)


class Scene:
    def __init__(self, state: TableState, game: Game, before: "Scene | None" = None) -> None:
        """A shout and a half-made choice are taken over from the scene `before`, while they still fit."""
        self.state, self.game, self.players, self.position = state, game, game.players, game.position
        self.maggots = maggots_of(game.players)
        self.cones = self.position.cones
        """Where the cones are drawn, which is on the way to the next position while they move."""
        seat = self.position.seat
        to_roll = seat is not None and game.players[seat].who not in (None, *state.autopilot)
        roll = state.rolled or (None if to_roll else game.last_move)
        self.die = roll.die if roll else None
        self.die_seat: int | None = roll.seat if roll else seat
        self.rolled = state.rolled is not None
        self.traced: Step | None = None
        self.shout: Shout | None = before.shout if before and game.steps else None
        wanted = state.wanted_from(None)
        self.roll_wanted = isinstance(wanted, events.RollWanted)
        self.choice: Choice | None = None
        if isinstance(wanted, events.MoveWanted):
            kept = before and before.choice
            self.choice = kept if kept and kept.question is wanted else Choice(wanted)

    def moment(self) -> Moment:
        cones, traced, position = self.cones, self.traced, self.position
        offers: tuple[Step, ...] = ()
        if choice := self.choice:
            cones = choice.cones
            offers = tuple(choice.outcome(move).steps[-1] for move in choice.options if move != choice.chosen)
            traced = offers[choice.selected] if choice.selected < len(offers) else None
        names = tuple(player.name for player in self.players)
        return Moment(position.board, names, self.maggots, cones, position.seat, offers, traced, self.shout)
