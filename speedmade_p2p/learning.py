"""The race as a PettingZoo environment, for training policies. It needs the extra named `learning`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import permutations
from random import Random
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    error.msg += ". speedmade_p2p.learning needs PettingZoo: pip install pettingzoo"
    raise

from speedmade_p2p.bots.simple import progress
from speedmade_p2p.rules import (
    CONES,
    DICE,
    HOME,
    PARKED,
    Board,
    BoardLike,
    IllegalMove,
    Move,
    Place,
    Position,
    load_board,
)

__all__ = ["ACTIONS", "PolicyBot", "env", "observe"]

Observation = dict[str, NDArray[np.int8]]

ACTIONS = tuple(cones for count in range(1, CONES + 1) for cones in permutations(range(CONES), count))
"""What each action's number means: the cones that move, in order, by their index in `Position.cones`."""


def env(
    board: BoardLike = "garden",
    seats: int = 2,
    *,
    rules: str | Iterable[str] = (),
    head_starts: Sequence[int] = (),
    render_mode: str | None = None,
) -> "AECEnv[str, Observation, int]":
    """A race between `player_0`, `player_1` and so on. An agent acts after its die has fallen."""
    board = load_board(board)
    start = Position.start(board.with_rules(rules or board.rules), seats, head_starts)
    return OrderEnforcingWrapper(_Race(start, render_mode))


def observe(position: Position, die: int, seat: int) -> Observation:
    """What a seat sees: flags for the die, for who rolls and for each cone's place, itself always first."""
    cones, index = position.cones, _place_index(position.board)
    die_flags, rolls = np.zeros(len(DICE), np.int8), np.zeros(len(cones), np.int8)
    places, mask = np.zeros((len(cones), CONES, len(index)), np.int8), np.zeros(len(ACTIONS), np.int8)
    for other, own in enumerate(cones):
        for cone, place in enumerate(own):
            places[other - seat, cone, index[place]] = 1
    if position.seat is not None:
        die_flags[die - 1] = rolls[position.seat - seat] = 1
    if position.seat == seat:
        mask[list(_moves(position, die))] = 1
    return {"observation": np.concatenate([die_flags, rolls, places.ravel()]), "action_mask": mask}


@dataclass(frozen=True)
class PolicyBot:
    """A function from an observation to an action, as a bot and as an entrant of a league."""

    policy: Callable[[Observation], int]

    def __call__(self, rng: Random) -> "PolicyBot":
        return self

    def choose(self, position: Position, die: int) -> Move:
        return _move(position, die, self.policy(observe(position, die, position.seat or 0)))


class _Race(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "speedmade_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, start: Position, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is None, 'ansi' or 'human', not {render_mode!r}")
        self.position = self._start = start
        self.render_mode = render_mode
        self._dice = Random()
        self.possible_agents = [f"player_{seat}" for seat in start.racing]
        shapes = {key: flags.shape for key, flags in observe(start, 1, 0).items()}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({key: spaces.Box(0, 1, shape, np.int8) for key, shape in shapes.items()})
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dice.seed(int(seed))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive(self._start)

    def observe(self, agent: str) -> Observation:
        return observe(self.position, self.die, self.possible_agents.index(agent))

    def step(self, action: int) -> None:
        if self.position.over:
            self._was_dead_step(action)
        else:
            self._arrive(self.position.play(self.die, _move(self.position, self.die, action)))

    def render(self) -> str | None:
        lines = [
            f"{agent}: {', '.join(map(str, cones))}" + f" - rolled {self.die}" * (seat == self.position.seat)
            for seat, (agent, cones) in enumerate(zip(self.possible_agents, self.position.cones, strict=True))
        ]
        if self.render_mode == "ansi":
            return "\n".join(lines)
        if self.render_mode == "human":
            print(*lines, sep="\n", end="\n\n")
        else:
            logger.warn("render() needs a render_mode: give env() 'ansi' or 'human'.")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _arrive(self, position: Position) -> None:
        """Roll for the next agent, or give each its reward: rivals behind less rivals ahead, as a share."""
        self.position, self.die = position, self._dice.choice(DICE)
        if position.seat is not None:
            self.agent_selection = self.agents[position.seat]
        else:
            places, rivals = position.places, len(self.agents) - 1
            for seat, agent in enumerate(self.agents):
                lead = rivals - 2 * places.index(seat) if seat in places else -len(places)
                self.rewards[agent], self.terminations[agent] = lead / rivals, True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


def _moves(position: Position, die: int) -> dict[int, Move]:
    """The legal moves by their actions. Of several cones on one place, the first that is left is meant."""
    moves = {}
    for move in position.moves(die):
        left: list[Place | None] = list(position.cones[position.seat or 0])
        cones = []
        for place in move:
            cones.append(left.index(place))
            left[cones[-1]] = None
        moves[ACTIONS.index(tuple(cones))] = move
    return moves


def _move(position: Position, die: int, action: int) -> Move:
    moves = _moves(position, die)
    if action is None or int(action) not in moves:
        raise IllegalMove(f"action {action} is not in the action_mask, which allows {sorted(moves)}")
    return moves[int(action)]


@lru_cache(maxsize=16)
def _place_index(board: Board) -> dict[Place, int]:
    places: list[Place] = [HOME, *range(1, board.finish), PARKED, *(bay.place for bay in board.bays)]
    return {place: index for index, place in enumerate(sorted(places, key=partial(progress, board)))}
