"""A game's entries in the catalogue: those made from its names and docstring, its parents', and its own."""

import inspect
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from oddhand.core.schema import mistake
from oddhand.core.spec import GameSpec, name_of_game
from oddhand.core.state import CardGame
from oddhand.words import shared_entries


def words_of(spec: GameSpec, language: str) -> dict[str, Any]:
    """Keys start with the game's name. What is missing in the language is given in English."""
    own = dict(_from_names(spec, language))
    for game in reversed(spec.state.__mro__):
        if issubclass(game, CardGame) and game is not CardGame:
            if game is spec.state:
                own |= _from_docstring(game, own.get("rules", []), language)
            for code in dict.fromkeys(("en", language)):
                own |= _written(game, code)
    return {f"{spec.name}.{key}": entry for key, entry in own.items()}


def _label(name: str) -> str:
    return name.strip("_").replace("_", " ").capitalize()


def _from_names(spec: GameSpec, language: str) -> Iterator[tuple[str, Any]]:
    def labelled(kind: str, name: str) -> tuple[str, str]:
        """Common names, such as `trumps` and `fold`, have translations."""
        return f"{kind}.{name}", shared_entries(language).get(f"name.{kind}.{name}", _label(name))

    schema = spec.state.schema
    yield "blurb", ""
    for option in schema.options.values():
        yield f"option.{option.name}", _label(option.name)
        yield f"option.{option.name}.help", option.declaration.limits.get("description", "")
        yield from ((f"option.{option.name}.{choice}", _label(choice)) for choice in option.choices)
    yield from ((f"preset.{name}", _label(name)) for name in spec.presets)
    if spec.part("view") is None:
        yield from (labelled("field", field.name) for field in schema.own_fields)
        yield from (labelled("verb", verb.text) for verb in schema.verbs.values())
        for name in schema.phases:
            yield labelled("phase", name)
            yield f"phase.{name}.help", " ".join((inspect.getdoc(getattr(spec.state, name)) or "").split())


def _from_docstring(game: type[CardGame], inherited: list[Any], language: str) -> dict[str, Any]:
    """Its first paragraph is the blurb, and the others are the rules. A variant's come first."""
    title = _label(name_of_game(game))
    paragraphs = [" ".join(part.split()) for part in inspect.cleandoc(game.__doc__ or "").split("\n\n")]
    sections = [{"heading": title, "text": paragraphs[1:] or paragraphs}] if paragraphs[0] else []
    if sections and inherited:
        sections[0]["text"] = [*sections[0]["text"], shared_entries(language)["rules.inherited"]]
    return {"title": title, "blurb": paragraphs[0], "rules": sections + inherited}


def _written(game: type[CardGame], language: str) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    folder = getattr(vars(game).get("parts"), "words", None)
    for path in sorted(Path(folder).glob(f"*.{language}.json")) if folder else ():
        try:
            listed = json.loads(path.read_text(encoding="utf-8-sig")).items()
        except (OSError, ValueError, AttributeError) as error:
            raise mistake(game, f"{path} must hold one JSON object: {error}.", "parts") from None
        entries |= {key.removeprefix(f"{name_of_game(game)}."): entry for key, entry in listed}
    given: Mapping[str, Any] = vars(game).get("words", {})
    by_language = given if all(len(key) == 2 for key in given) else {"en": given}
    return entries | dict(by_language.get(language, {}))
