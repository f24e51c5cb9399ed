"""Experiments on rules and bots, as docs/lab.md describes them. The names in `__all__` are the public API."""

from oddhand.lab.comparison import compare
from oddhand.lab.entrants import BotError
from oddhand.lab.exact_odds import odds
from oddhand.lab.report import Report
from oddhand.lab.round_robin import tournament
from oddhand.lab.runner import Interrupted
from oddhand.lab.simulation import simulate
from oddhand.lab.tuning import tune

__all__ = ["BotError", "Interrupted", "Report", "compare", "odds", "simulate", "tournament", "tune"]
