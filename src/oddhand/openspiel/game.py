"""A game, its parameters and its observers, as OpenSpiel describes them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pyspiel

from oddhand.core.cards import STANDARD_DECK
from oddhand.core.errors import RuleError
from oddhand.core.places import SPECTATOR
from oddhand.core.spec import GameSpec, read_seat
from oddhand.openspiel.state import SpielState
from oddhand.research import Task, position_text

BY_LOT = -1
_NO_LIMIT = 0


@cache
def register(spec: GameSpec) -> None:
    # OpenSpiel lets go of its factories after Python has shut down, which only a class survives.
    pyspiel.register_game(_game_type(spec, zero_sum=True), type(spec.name, (SpielGame,), {"spec": spec}))


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    spec: GameSpec

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given = default_parameters(self.spec) | dict(params or {})
        task = Task(self.spec, given["players"], rules_of(self.spec, given), given["reward"])
        dealer, bounds = given["dealer"], task.bounds
        loss, gain = (bounds.gain, bounds.loss) if self.spec.lowest_wins else (bounds.loss, bounds.gain)
        zero_sum = bounds.zero_sum or not task.by_score
        info = pyspiel.GameInfo(
            num_distinct_actions=task.action_count,
            max_chance_outcomes=max(len(STANDARD_DECK), self.spec.state.schema.card_limit),
            num_players=task.players,
            min_utility=-loss if task.by_score else -1 / (task.players - 1),
            max_utility=gain if task.by_score else 1,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=bounds.moves,
        )
        given |= parameters_of(task.options.to_dict())
        super().__init__(_game_type(self.spec, zero_sum), info, given)
        self.task = task
        self.first_dealers = (
            list(range(task.players)) if dealer == BY_LOT else [read_seat(dealer, task.players, "dealer")]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling would lose the attributes."""
        return _load, (str(self), self.spec)

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """The lot, and a card at a time for shuffles, of which no game has more than it may have moves."""
        return 1 + len(self.spec.state.deck) * self.task.bounds.moves

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        return Observer(self.task, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False), params)


def _load(name: str, spec: GameSpec | None = None) -> Any:
    """Unpickling imports this module, which registers the installed games in a process that has not."""
    if spec:
        register(spec)
    return pyspiel.load_game(name)


def _game_type(spec: GameSpec, zero_sum: bool) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name=f"oddhand_{spec.name}",
        long_name=f"oddhand {spec.name}",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM if zero_sum else kind.Utility.GENERAL_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=spec.max_players,
        min_num_players=spec.min_players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=default_parameters(spec),
    )


class Observer:
    """Strings for a seat or a spectator, with or without recall; a tensor for a seat's present position."""

    def __init__(self, task: Task, kind: Any, params: Any) -> None:
        if params:
            raise RuleError("oddhand's observers take no parameters.")
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise RuleError("An observer sees the public cards, with one player's private cards or none.")
        self._task, self._recalls = task, kind.perfect_recall
        self._is_seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        has_tensor = self._is_seated and not self._recalls
        self.tensor = np.zeros(task.observation_size, np.float32) if has_tensor else None
        self.dict = {} if self.tensor is None else task.split(self.tensor)

    def set_from(self, state: SpielState, player: int) -> None:
        seat = read_seat(player, self._task.players, "player")
        if self.tensor is not None:
            self.tensor[:] = 0 if state.table is None else self._task.observation(state.table.state, seat)

    def string_from(self, state: SpielState, player: int) -> str:
        seat = read_seat(player, self._task.players, "player") if self._is_seated else None
        heading = "spectator" if seat is None else f"seat {seat}"
        if state.table is None:
            return heading
        if self._recalls:
            return "\n".join([heading, *state.table.state.history.logs[SPECTATOR if seat is None else seat]])
        return position_text(state.view(seat))


# OpenSpiel's parameters are only numbers, booleans and texts without commas.


def default_parameters(spec: GameSpec) -> dict[str, Any]:
    rules = parameters_of(spec.options.read(spec.one_deal).to_dict())
    return {"players": spec.default_players, "dealer": BY_LOT, "reward": "win", **rules}


def parameters_of(rules: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _parameter(value) for key, value in rules.items()}


def rules_of(spec: GameSpec, parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: None if field.default is None and parameters[key] == _NO_LIMIT else parameters[key]
        for key, field in spec.options.model_fields.items()
    }


def _parameter(value: object) -> object:
    # Without brackets, a list of one number or none would be read back from a game's name as a number.
    if isinstance(value, list):
        return f"[{' '.join(map(str, value))}]"
    return _NO_LIMIT if value is None else value
