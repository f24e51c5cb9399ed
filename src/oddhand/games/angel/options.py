"""The rules of Angel that a table can change."""

from typing import Literal, Self

from pydantic import Field, model_validator

from oddhand.core.errors import RuleError
from oddhand.core.options import Options


class AngelOptions(Options):
    start_credits: int = Field(5, ge=0, le=99)
    target: int = Field(10, ge=1, le=100)
    max_rounds: int = Field(100, ge=1, le=1000)
    opening: Literal["blind", "seen"] = "blind"
    trick_tie: Literal["first", "last"] = "first"
    last_cards: Literal["played", "dropped"] = "played"
    two_pair_bonus: int = Field(20, ge=20, le=100)
    devil_suited: bool = True

    @model_validator(mode="after")
    def _target_is_ahead(self) -> Self:
        if self.target <= self.start_credits:
            raise RuleError(
                f"Rule target ({self.target}) must be above start_credits ({self.start_credits}).",
                kind="above",
                rule="target",
                other="start_credits",
            )
        return self
