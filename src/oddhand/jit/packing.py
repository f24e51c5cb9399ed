"""Positions and generators as numpy records. Every cell is an int64, and each place is a nested record."""

import zlib
from array import array
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddhand.core.places import Place
from oddhand.core.rng import Rng
from oddhand.core.schema import Option
from oddhand.core.state import CardGame

Packed = NDArray[np.void]

# Two cache lines, as processors fetch them in pairs.
_MARGIN_CELLS = 16

CLASS_OF: dict[np.dtype[np.void], type] = {}
# Options that are neither numbers nor choices are packed as a checksum, which finds them here again.
_OTHER_OPTIONS: dict[int, Any] = {}


@cache
def dtype_of(kind: Any) -> np.dtype[np.void]:
    if kind is Rng:
        return _dtype(Rng, {"position": 0})
    return _dtype(kind, vars(kind.blank(kind.max_players, dict.fromkeys(kind.schema.options, 0))))


def _dtype(kind: type, cells: dict[str, Any]) -> np.dtype[np.void]:
    def entry(name: str, cell: Any) -> tuple[str, Any, tuple[int, ...]]:
        sample, shape = (cell[0], (len(cell),)) if isinstance(cell, list) else (cell, ())
        return name, _dtype(type(sample), _cells_of(sample)) if isinstance(sample, Place) else np.int64, shape

    # An empty field gives each class its own dtype, even if another has the same cells.
    label = f"{kind.__module__}.{kind.__qualname__}"
    while True:
        dtype = np.dtype([*(entry(*cell) for cell in cells.items()), (label, np.int64, (0,))], align=True)
        if CLASS_OF.setdefault(dtype, kind) is kind:
            return dtype
        label += "_"  # The class was declared again, as happens in a notebook.


def _cells_of(place: Place) -> dict[str, Any]:
    return {name: cell for name, cell in vars(place).items() if name != "_address"}


def pack(state: CardGame, copies: int = 1) -> Packed:
    """An array of copies of a position."""
    dtype = dtype_of(state.schema.game)
    return _set_apart(np.frombuffer(array("q", _flattened(state)) * copies, np.int64)).view(dtype)


def _flattened(state: CardGame) -> list[int]:
    schema, cells = state.schema, vars(state)
    flat = [_option_cell(option, cells[name]) for name, option in schema.options.items()]
    spare_seats = state.max_players - state.players
    for name, field in schema.fields.items():
        cell, start = cells[name], len(flat)
        if field.place:
            for place in cell if field.per_seat else [cell]:
                for part, value in vars(place).items():
                    if type(value) is list:
                        flat += value
                    elif part != "_address":
                        flat.append(value)
        else:
            flat += cell if field.per_seat or field.size else [cell]
        if field.per_seat:
            flat += [0] * ((len(flat) - start) // state.players * spare_seats)
    return flat


def _option_cell(option: Option, value: Any) -> int:
    if option.is_number:
        return int(value)
    if option.choices:
        return option.choices.index(value)
    checksum = zlib.crc32(repr(value).encode())
    _OTHER_OPTIONS[checksum] = value
    return checksum


def unpack(kind: Any, record: np.void) -> Any:
    options = {name: _option_value(option, int(record[name])) for name, option in kind.schema.options.items()}
    players = int(record["players"])
    state = kind.blank(players, options)
    for name, field in kind.schema.fields.items():
        if not field.place:
            setattr(state, name, (record[name][:players] if field.per_seat else record[name]).tolist())
    for name, owner, place in kind.schema.places_in(vars(state)):
        packed = record[name] if owner is None else record[name][owner]
        vars(place).update({cell: packed[cell].tolist() for cell in _cells_of(place)})
    return state


def _option_value(option: Option, cell: int) -> Any:
    if option.is_number:
        return option.annotation(cell)
    return option.choices[cell] if option.choices else _OTHER_OPTIONS.get(cell, option.declaration.default)


def generators(*keys: int) -> Packed:
    return _set_apart(np.array(keys, np.int64)).view(dtype_of(Rng))


def _set_apart(cells: NDArray[np.int64]) -> NDArray[np.int64]:
    """Kernels write these at every move, which stalls any thread with data in the same cache line."""
    padded = np.empty(len(cells) + 2 * _MARGIN_CELLS, np.int64)[_MARGIN_CELLS:-_MARGIN_CELLS]
    padded[:] = cells
    return padded


class Unpacked:
    """What a kernel that runs as plain Python is given in place of a packed array."""

    def __init__(self, packed: Packed) -> None:
        self._packed, self._kind = packed, CLASS_OF[packed.dtype]
        self._items: dict[int, Any] = {}

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: int) -> Any:
        if index not in self._items:
            record = self._packed[index]
            self._items[index] = (
                Rng(int(record["position"])) if self._kind is Rng else unpack(self._kind, record)
            )
        return self._items[index]

    def __setitem__(self, index: int, state: CardGame) -> None:
        """In place, as in an array: an earlier reference to the item sees the change."""
        self[index].__dict__ = vars(state.copy())

    def write_back(self) -> None:
        for index, item in self._items.items():
            self._packed[index] = (generators(item.position) if self._kind is Rng else pack(item))[0]
