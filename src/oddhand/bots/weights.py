"""A trained network and its file: a numpy archive that holds no pickle."""

import io
import json
import os
import zipfile
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

from oddhand.bots.inputs import Encoder, Floats, Shape, Varied, encoder_for, structure_of
from oddhand.bots.network import Model, Scale, aligned, model_of, weight_count
from oddhand.core.errors import FileError, RuleError, quote
from oddhand.core.files import read_file
from oddhand.core.rng import Rng
from oddhand.core.spec import GameSpec
from oddhand.core.state import OVER, SHUFFLE
from oddhand.games import Setting
from oddhand.kernels.playout import CASUAL, quick_move

FORMAT = 1
MOST_BYTES = 32 << 20
_GAINS_SAMPLED, _LONGEST_DEAL = 160, 5000


class About(pydantic.BaseModel, frozen=True):
    format: int = FORMAT
    game: str
    players: list[int]  # The table sizes trained at.
    rules: dict[str, Any]
    varied: dict[str, list[Any]]
    reward: str
    shape: Shape
    steps: int
    has_standings: bool = False  # Among its inputs.
    is_best_response: bool = False  # Its rivals stay as they are, so it always makes its best move.


@dataclass(frozen=True, eq=False)
class Network:
    about: About
    weights: Floats

    def model(self, setting: Setting) -> Model:
        """Refuses a setting that the network does not fit. A variant may use its parent's."""
        about, spec = self.about, setting.spec
        family = [vars(game)["schema"].spec.name for game in spec.state.__mro__ if "schema" in vars(game)]
        if about.game not in family:
            raise RuleError(f"This bot was trained for {quote(about.game)}, and cannot play {spec.name}.")
        model = model_for(setting, about.varied, self.weights, about.has_standings)
        if model.shape != about.shape:
            raise RuleError(
                f"This bot was trained for {about.game} with other observations or moves than "
                f"{spec.name} has "
                "with these rules. Train one with `oddhand train`."
            )
        return model._replace(needs_mixing=False) if about.is_best_response else model

    def untrained_rules(self, setting: Setting) -> dict[str, Any]:
        """The setting's rules that lie outside all that the network was trained with."""
        rules, untrained = setting.spec.options.read(None).to_dict() | self.about.rules, {}
        for key, value in setting.options.to_dict().items():
            seen = self.about.varied.get(key, [rules[key]])
            is_between = all(type(each) is int for each in (value, *seen)) and min(seen) <= value <= max(seen)
            if value not in seen and not is_between:
                untrained[key] = value
        return untrained

    def save(self, path: Path | str) -> None:
        write_archive(path, self.about.model_dump(), weights=self.weights.astype(np.float16))


def model_for(setting: Setting, varied: Varied, weights: Floats, has_standings: bool = False) -> Model:
    spec = setting.spec
    encoder, shape = _encoder(
        spec, setting.players, json.dumps(setting.options.to_dict()), json.dumps(varied), has_standings
    )
    return model_of(encoder, shape, structure_of(spec).needs_mixing, weights, setting.players)


@lru_cache(maxsize=256)
def _encoder(
    spec: GameSpec, players: int, rules: str, varied: str, has_standings: bool
) -> tuple[Encoder, Shape]:
    return encoder_for(
        Setting(spec, players, spec.options.read(json.loads(rules))), json.loads(varied), has_standings
    )


def scale_of(setting: Setting, reward: str) -> Scale:
    unit = _points_unit(setting.spec, setting.players, json.dumps(setting.options.to_dict()))
    return Scale(unit, float(reward == "win"))


@lru_cache(maxsize=256)
def _points_unit(spec: GameSpec, players: int, rules: str) -> float:
    """The mean deviation of a seat's points in a deal of casual play."""
    rng, start, gains = Rng(), spec.set_up(spec.options.read(json.loads(rules)), players), []
    for deal in range(_GAINS_SAMPLED // players):
        state = start.copy()
        state.begin_deal()
        for _ in range(_LONGEST_DEAL):
            if state.to_move == OVER or state.deals_done:
                break
            if state.to_move == SHUFFLE:
                state.shuffle_by_key(deal, Rng())
                state.shuffled()
            else:
                state.apply(quick_move(state, CASUAL, rng))
        gains += [now - then for now, then in zip(state.scores, start.scores, strict=True)]
    return (float(np.abs(gains - np.mean(gains)).mean()) or 1.0) * (-1 if spec.lowest_wins else 1)


@cache
def network_of(spec: GameSpec) -> Network | None:
    """The one that comes with the game."""
    path = spec.part("network")
    return load(path) if path else None


def network_for(setting: Setting) -> Network | None:
    """The one that `strong`, `expert` and the coach use: a specialist in this table, or else the game's."""
    for network in _specialists_of(setting.spec):
        about = network.about
        if setting.players in about.players and setting.options == setting.spec.options.read(about.rules):
            return network
    return network_of(setting.spec)


@cache
def _specialists_of(spec: GameSpec) -> list[Network]:
    return [load(path) for path in spec.part("specialists") or ()]


def load(path: Path | str) -> Network:
    return read_file(path, MOST_BYTES, _parse)


def _parse(data: bytes) -> Network:
    header, arrays = read_archive(data)
    try:
        about = About.model_validate(header)
    except pydantic.ValidationError as error:
        raise FileError(f"It is damaged: its {error.errors()[0]['loc'][0]} cannot be read.") from None
    weights = arrays.get("weights", np.zeros(0))
    if (
        weights.shape != (weight_count(about.shape),)
        or weights.dtype.kind != "f"
        or not np.isfinite(weights).all()
    ):
        raise FileError("It is damaged: its weights do not match its description.")
    if not all(
        len(values) == len({json.dumps(value) for value in values}) > 1 for values in about.varied.values()
    ):
        raise FileError("It is damaged: its varied rules cannot be read.")
    return Network(about, aligned(weights))


def write_archive(path: Path | str, header: dict[str, Any], **arrays: Any) -> None:
    """Replace the file in one step. The same contents give the same bytes."""
    arrays["about"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, array in arrays.items():
                contents = io.BytesIO()
                np.save(contents, array, allow_pickle=False)
                archive.writestr(zipfile.ZipInfo(f"{name}.npy"), contents.getvalue(), zipfile.ZIP_DEFLATED)
        draft.replace(target)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def read_archive(data: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise FileError(f"It unpacks to more than {MOST_BYTES >> 20} MiB.")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("about").tobytes())
        version = header["format"]
    except FileError:
        raise
    except Exception:  # zipfile, its codecs and numpy's parser raise a dozen kinds between them.
        raise FileError("It is not a file from `oddhand train`, or it is damaged.") from None
    if version != FORMAT:
        raise FileError(f"It was written by another version of oddhand. This one reads format {FORMAT}.")
    return header, arrays
