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

    def restart_at(self, state: SpielState) -> None:
        """A view holds all that the bot needs, so there is nothing to forget."""
