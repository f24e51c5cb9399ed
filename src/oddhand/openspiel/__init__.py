"""Importing this registers each game with OpenSpiel, as `oddhand_angel` and so on."""

from oddhand.research import needing_extra

with needing_extra("openspiel"):
    import pyspiel

from oddhand import games as _games
from oddhand.bots import Bot as _OwnBot
from oddhand.openspiel import game as _game
from oddhand.openspiel.state import SpielState

__all__ = ["Bot", "register"]


def register(game: object) -> str:
    """Register a game from a file or a class, and return the name that `pyspiel.load_game` takes."""
    spec = _games.load(game)
    _game.register(spec)
    return f"oddhand_{spec.name}"


for _name in _games.GAMES:
    register(_name)


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """One of oddhand's bots, or any object with `choose(view)`, as an OpenSpiel bot."""

    def __init__(self, bot: _OwnBot) -> None:
        super().__init__()
        self._bot = bot

    def step(self, state: SpielState) -> int:
        return state.action_of(self._bot.choose(state.view(state.current_player())))

    def provides_policy(self) -> bool:
        return hasattr(self._bot, "policy")

    def get_policy(self, state: SpielState) -> list[tuple[int, float]]:
        """Each action and its probability. A bot without a `policy` gives all to the move that it chooses."""
        if not hasattr(self._bot, "policy"):
            return [(self.step(state), 1.0)]
        odds = self._bot.policy(state.view(state.current_player()))
        return sorted((state.action_of(move), probability) for move, probability in odds.items())

    def step_with_policy(self, state: SpielState) -> tuple[list[tuple[int, float]], int]:
        policy = self.get_policy(state)
        return policy, policy[0][0] if len(policy) == 1 else self.step(state)

    def action_probabilities(self, state: SpielState, player_id: int | None = None) -> dict[int, float]:
        """With this the bot is also a policy, for OpenSpiel's algorithms in Python."""
        return dict.fromkeys(state.legal_actions(), 0.0) | dict(self.get_policy(state))

    def restart_at(self, state: SpielState) -> None:
        """A view holds all that the bot needs, so there is nothing to forget."""
