"""The base of each game's rule options: forgiving about spelling, strict about meaning."""

import re
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from oddhand.core.errors import OddhandError, RuleError, cause_of, quote, unknown

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")


def plain_key(key: object) -> object:
    """`Max Bet` and `max-bet` are `max_bet`."""
    return "_".join(key.lower().replace("-", " ").split()) if isinstance(key, str) else key


def with_plain_keys(given: Mapping[Any, Any]) -> dict[Any, Any]:
    tidied: dict[Any, Any] = {}
    for key, value in given.items():
        if plain_key(key) in tidied:
            raise RuleError(
                f"The key {quote(plain_key(key))} is given twice. Keep one.", kind="twice", name=key
            )
        tidied[plain_key(key)] = value
    return tidied


def whole_number(value: object) -> int | None:
    """`3`, `3.0` and `"3"` are 3. True and False are not numbers."""
    if type(value) is int:
        return value
    if isinstance(value, str) and _WHOLE_NUMBER.fullmatch(value.strip()):
        return int(value.partition(".")[0])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return int(value.__index__())
    return None


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    @classmethod
    def read(cls, given: object) -> Self:
        """Options from rule keys as a person or a file gives them. Keys left out have their defaults."""
        if given is None:
            return cls()
        if not isinstance(given, Mapping):
            raise RuleError(f"Rules are keys with values, not {quote(given)}.")
        rules = with_plain_keys(given)
        for key in rules:
            if key not in cls.model_fields:
                raise RuleError(unknown("rule", key, cls.model_fields), kind="unknown_rule", name=key)
        try:
            return cls.model_validate({key: cls._tidy(key, value) for key, value in rules.items()})
        except ValidationError as error:
            first = error.errors()[0]
            cause = first.get("ctx", {}).get("error")
            if not first["loc"]:
                raise RuleError(
                    str(cause), **(cause_of(cause) if isinstance(cause, OddhandError) else {})
                ) from None
            key = str(first["loc"][0])
            if isinstance(cause, OddhandError):
                raise RuleError(f"Rule {key}: {cause}", kind="value", rule=key) from None
            raise RuleError(
                f"Rule {key} must be {cls.allowed(key)}, not {quote(rules[key])}.", kind="value", rule=key
            ) from None

    @classmethod
    def allowed(cls, key: str) -> str:
        """The values that a key may take, in words."""
        schema = cls.model_json_schema()["properties"][key]
        return " or ".join(_in_words(kind) for kind in schema.get("anyOf", [schema]))

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def _tidy(cls, key: str, value: object) -> object:
        default = cls.model_fields[key].default
        if isinstance(default, tuple):
            return value
        if isinstance(value, str):
            value = value.strip().lower()
            words = {"true": True, "yes": True, "false": False, "no": False, "null": None, "none": None}
            value = words.get(value, value)
        number = whole_number(value)
        return value if number is None else number


def _in_words(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return " or ".join(f'"{choice}"' for choice in schema["enum"])
    if schema["type"] == "integer":
        return f"a whole number from {schema['minimum']} to {schema['maximum']}"
    return {"boolean": "true or false", "null": "null (none)", "array": "a list"}[schema["type"]]
