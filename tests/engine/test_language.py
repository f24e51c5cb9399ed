"""Each piece of Python that the compiler writes its own code for means what it does in plain Python."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import pytest

from oddhand.core.errors import GameError
from oddhand.games import GAMES
from oddhand.jit import compiled, why_not_compiled

pytest.importorskip("numba")
GAME = GAMES["angel"].state
NUMBERS = (-7, -5, -2, -1, 0, 1, 2, 4, 5, 9)
TABLE = np.arange(12).reshape(3, 4) ** 2


class Inner(NamedTuple):
    row: Any
    scale: float


class Outer(NamedTuple):
    flag: bool
    inner: Inner
    grid: Any
    sizes: tuple[int, int]


def weighed(row):
    total = 1000 * len(row)
    for index in range(len(row)):
        total += (index + 1) * row[index]
    return total


def slices(one, other, data):
    row, grid, span = data.inner.row, data.grid, slice(one, other)
    return (
        weighed(row[one:other]),
        weighed(row[one:]),
        weighed(row[:other]),
        weighed(row[:]),
        weighed(row[1:-1]),
        weighed(row[span]),
        weighed(row[one:other:2]),
        weighed(grid[-1, 2, one:other]),
        weighed(grid[1, one:other, 3]),
        grid[1, one:other].shape,
        grid[0, one:].size,
        weighed(TABLE[1, one:]),
    )


def cells(one, other, data):
    row, grid = data.inner.row, data.grid
    one, other = one % 10 - 5, other % 6 - 3
    row[one] += 100
    grid[-1, other, one] = 7.9
    grid[0][other][1:3] = one
    grid[1, 1, 1], row[-1] = row[-1], grid[1, 1, 1]
    return row[one], grid[1, other, one], grid[0][other][one], grid[1, other][-2], TABLE[other, -1]


def ranges(one, other, data):
    total = 0
    for up in range(one, other):
        total = 3 * total + up + data.inner.row[up % 10 - 5]
    for down in range(one, other, -2):
        for inner in range(3):
            if inner == down:
                break
            total = 2 * total + down * inner
    for any_step in range(one, 6, other or 3):
        total += any_step * any_step
    for negative in range(-3, 0):
        total += data.inner.row[negative]
    shared = range(one)
    for place, value in enumerate(shared):
        total += place * value + len(shared)
    return total


def changed_in_loops(one, other, data):
    row, last, pair = data.inner.row, -1, (one, other)
    while len(row) > 1 and one < other:
        row, pair = row[1:], (pair[1], pair[0] + last)
        last, one = row[0], one + 1
    chosen = data.grid[0, 0] if other > 0 else data.grid[1, 2]
    return weighed(row), weighed(chosen), pair[-1], last


def scaled(inner, by=2, extra=0):
    row, scale = inner
    return row[0] * scale * by + inner[0][1] + extra


def maybe(number):
    return number if number > 0 else None


def calls(one, other, data):
    def nearby(number):
        return number + one

    made, found = Inner(data.grid[1, 1], 0.25), maybe(one)
    return (
        scaled(data.inner),
        scaled(made, extra=other),
        scaled((data.inner, made)[other % 2], by=one),
        -1 if found is None else found + 0,
        nearby(other),
        data.sizes[one % 2] * data.flag,
    )


def numbers(one, other, data):
    return (
        max(one, other, -1),
        min(one, other / 2),
        max(data.inner.row),
        int(one / 2),
        int(one < other),
        one // 3 + other % 3 + one**2,
        math.floor(one / 4),
    )


def positive(number):
    if number <= 0:
        raise GameError("Too small.")
    return number


def failing(one, other, data):
    try:
        first = positive(one)
    except Exception:
        first = -1
    return first + positive(other)


def outcome(function, *numbers):
    data = Outer(True, Inner(np.arange(5) * 3 + 1, 1.5), np.arange(30).reshape(2, 3, 5), (4, 6))
    try:
        result = function(*numbers, data)
    except GameError as error:
        result = "Too small." in str(error)
    return result, data.inner.row.tolist(), data.grid.tolist()


@pytest.mark.parametrize("kernel", [slices, cells, ranges, changed_in_loops, calls, numbers, failing])
def test_compiled_code_does_as_python_does(kernel):
    for pair in itertools.product(NUMBERS, NUMBERS):
        assert outcome(compiled(kernel, GAME), *pair) == outcome(kernel, *pair), pair
    assert why_not_compiled(kernel, GAME) is None
