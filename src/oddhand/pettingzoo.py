"""The games as PettingZoo environments, in which agents take turns (AEC)."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand import games
from oddhand.core.errors import RecordError, RuleError, unknown
from oddhand.core.game import Game, dealer_by_lot, shuffle_by_key, shuffle_unpredictably
from oddhand.core.record import replay_record
from oddhand.core.rng import Rng, key_of
from oddhand.core.view import View
from oddhand.kernels.stepping import next_key
from oddhand.research import Task, needing_extra, position_text

with needing_extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["env"]

_RENDER_MODES = ("ansi", "human")


def env(
    game: str,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    reward: str = "win",
    render_mode: str | None = None,
) -> AECEnv:
    """An environment whose episode is a whole game. Seat n is the agent `player_n`."""
    return OrderEnforcingWrapper(_Table(Task(game, players, rules, reward), render_mode))


class _Table(AECEnv):  # type: ignore[misc]
    def __init__(self, task: Task, render_mode: str | None) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise RuleError(unknown("render mode", render_mode, _RENDER_MODES))
        self.render_mode = render_mode
        self.metadata = {
            "name": f"oddhand_{task.spec.name}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(task.players)]
        self.action_spaces = {agent: spaces.Discrete(task.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*task.observation_range(), dtype=np.float32),
                action_mask=spaces.Box(0, 1, (task.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._task = task
        self._next_key: int | None = None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal as `oddhand.new` does with the seed, or play on from `options["record"]`."""
        key = self._next_key if seed is None else key_of(seed)
        self._game = self._start(key, (options or {}).get("record"))
        self._next_key = None if key is None else next_key(key)
        # A game that is played on from a record has paid its earlier points already.
        self._paid = (
            self._task.returns(self._game.state) if self._game.move_count else [0.0] * self._task.players
        )
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[self._game.state.to_move]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._game.play(self.move_of(action))
        paid_before, self._paid = self._paid, self._task.returns(self._game.state)
        self.rewards = {agent: self._paid[s] - paid_before[s] for s, agent in enumerate(self.possible_agents)}
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        if self._game.to_move is None:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[self._game.to_move]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        state, seat = self._game.state, self._seat_of(agent)
        return {
            "observation": self._task.observation(state, seat),
            "action_mask": self._task.mask(state, seat),
        }

    def render(self) -> str | None:
        """The position as the selected agent knows it."""
        text = position_text(self.view(self.agent_selection))
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    # Bridges to the rest of oddhand.

    def view(self, agent: str) -> View:
        return self._game.view(self._seat_of(agent))

    def action_of(self, move: str) -> int:
        return self._task.action_of(self._game.state, move)

    def move_of(self, action: int | None) -> str:
        return self._task.move_of(self._game.state, action)

    def features(self, observation: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        return self._task.split(observation)

    def record(self) -> dict[str, Any]:
        return self._game.record()

    def _seat_of(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise RuleError(unknown("agent", agent, self.possible_agents))
        return self.possible_agents.index(agent)

    def _start(self, key: int | None, record: Mapping[str, Any] | None) -> Game:
        task = self._task
        shuffler = shuffle_unpredictably if key is None else partial(shuffle_by_key, key)
        if record is None:
            dealer = dealer_by_lot(key_of(None) if key is None else key, task.players, Rng())
            return Game(task.spec, task.options, task.players, dealer, shuffler)
        game = replay_record(record, games.find, shuffler)
        if (game.name, game.players, game.options) != (task.spec.name, task.players, task.options):
            raise RecordError("The record's game, players and rules must be those of the environment.")
        if game.is_over:
            raise RecordError("The record's game is over, so it cannot be played on.")
        return game
