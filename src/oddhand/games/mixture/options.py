"""The rules of Mixture that a table can change."""

from typing import Literal, Self

from pydantic import Field, model_validator

from oddhand.core.errors import RuleError
from oddhand.core.options import Options

HIGHEST_PLAY_LIMIT = 100
HIGHEST_BET = 100_000


class MixtureOptions(Options):
    deals: int = Field(10, ge=1, le=1000)
    stack: int = Field(50, ge=1, le=10_000)
    ante: int = Field(1, ge=1, le=10_000)
    play_limit: int = Field(2, ge=1, le=HIGHEST_PLAY_LIMIT)
    max_bet: int | None = Field(None, ge=1, le=HIGHEST_BET)
    circuits: int = Field(3, ge=1, le=10)
    max_redeals: int = Field(1, ge=0, le=10)
    lone_pot: Literal["carried", "taken"] = "carried"

    @model_validator(mode="after")
    def _ante_is_affordable(self) -> Self:
        if self.ante > self.stack:
            raise RuleError(
                f"Rule ante ({self.ante}) must be no more than stack ({self.stack}).",
                kind="at_most",
                rule="ante",
                other="stack",
            )
        return self
