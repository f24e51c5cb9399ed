"""Arithmetic on rows of float32.

Plain code uses numpy for it, and compiled code loops or vector registers.
"""

from typing import Any

import numpy as np

from oddhand.core import bits
from oddhand.core.parts import compiled_as

WIDTHS = (1, 3, 32, 64, 128)
# Up to this many inputs, multiplying by a zero costs less than skipping it.
_FEW_INPUTS = 32
_WORD, LANES = 64, 16


def _copy_by_cell(target: Any, source: Any) -> None:
    for cell in range(len(target)):
        target[cell] = source[cell]


@compiled_as(_copy_by_cell)
def copy(target: Any, source: Any) -> None:
    """`source` may be longer."""
    target[:] = source[: len(target)]


def _clear_by_cell(row: Any) -> None:
    for cell in range(len(row)):
        row[cell] = 0


@compiled_as(_clear_by_cell)
def clear(row: Any) -> None:
    row[:] = 0


def _raise_by_cell(target: Any, source: Any) -> None:
    for cell in range(len(source)):
        target[cell] = max(target[cell], source[cell])


@compiled_as(_raise_by_cell)
def raise_to(target: Any, source: Any) -> None:
    """Each cell becomes the greater of the two. `target` may be longer."""
    np.maximum(target[: len(source)], source, out=target[: len(source)])


def non_zeros(row: Any, first: int) -> int:
    """The set of those of the 64 cells from `first` that are not zero. The row has at least `LANES`."""
    return sum(1 << int(cell) for cell in np.flatnonzero(row[first : first + _WORD]))


def _scatter_by_cell(sums: Any, values: Any, starts: Any, targets: Any) -> None:
    for first in range(0, len(values), _WORD):
        for cell in bits.each(non_zeros(values, first)):
            value = values[np.uint64(first + cell)]
            for place in range(starts[np.uint64(first + cell)], starts[np.uint64(first + cell + 1)]):
                sums[targets[np.uint64(place)]] += value


@compiled_as(_scatter_by_cell)
def scatter(sums: Any, values: Any, starts: Any, targets: Any) -> None:
    """Add value n to the sums `targets[starts[n]:starts[n + 1]]`."""
    np.add.at(sums, targets, values.repeat(np.diff(starts)))


def _gather_by_cell(row: Any, values: Any, cells: Any) -> None:
    for place in range(len(cells)):
        row[place] = values[cells[place]]


@compiled_as(_gather_by_cell)
def gather(row: Any, values: Any, cells: Any) -> None:
    row[: len(cells)] = values[cells]


def affine(out: Any, start: Any, weights: Any, inputs: Any, floor: float) -> None:
    """`out = max(start + inputs @ weights, floor)` on float32 rows.

    `out` has one of the `WIDTHS`. `start` and the flat `weights` may be longer than is needed.
    """
    width = len(out)
    rows = weights[: len(inputs) * width].reshape(len(inputs), width)
    np.maximum(start[:width] + inputs @ rows, np.float32(floor), out=out)


def in_registers() -> dict[Any, Any]:
    """What compiled code runs for `non_zeros` and `affine`. It rounds alike on any processor."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import intrinsic

    word, real = ir.IntType(64), ir.FloatType()

    def arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
        return [
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
            if isinstance(kind, types.Array)
        ]

    def vector_at(builder: Any, array: Any, offset: Any, width: int) -> Any:
        return builder.bitcast(builder.gep(array.data, [offset]), ir.VectorType(real, width).as_pointer())

    def spread(builder: Any, value: Any, width: int) -> Any:
        first = builder.insert_element(ir.VectorType(real, width)(None), value, word(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), width)(None))

    def least(builder: Any, one: Any, other: Any) -> Any:
        return builder.select(builder.icmp_signed("<", one, other), one, other)

    def find_non_zeros(builder: Any, row: Any, first: Any) -> Any:
        members, last = word(0), builder.sub(row.nitems, word(LANES))
        for lane in range(0, _WORD, LANES):
            # Cells that would lie past the end are read from before it, and shifted out.
            wanted = builder.add(first, word(lane))
            at = least(builder, wanted, last)
            cells = builder.load(vector_at(builder, row, at, LANES), align=4)
            found = builder.bitcast(builder.fcmp_unordered("!=", cells, cells.type(None)), ir.IntType(LANES))
            found = builder.lshr(
                builder.zext(found, word), least(builder, builder.sub(wanted, at), word(LANES))
            )
            members = builder.or_(members, builder.shl(found, word(lane)))
        return members

    def generate_affine(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        out, start, weights, inputs = arrays(context, builder, signature, args)
        floor = context.cast(builder, args[4], signature.args[4], types.float32)

        def add_row(total: Any, width: int, index: Any) -> None:
            row = builder.load(vector_at(builder, weights, builder.mul(index, word(width)), width), align=4)
            term = builder.fmul(row, spread(builder, builder.load(builder.gep(inputs.data, [index])), width))
            builder.store(builder.fadd(builder.load(total), term), total)

        def add_non_zero_rows(total: Any, width: int, first: Any) -> None:
            members = cgutils.alloca_once_value(builder, find_non_zeros(builder, inputs, first))
            test, body, done = (builder.append_basic_block() for _ in range(3))
            builder.branch(test)
            builder.position_at_end(test)
            left = builder.load(members)
            builder.cbranch(builder.icmp_unsigned("!=", left, word(0)), body, done)
            builder.position_at_end(body)
            add_row(total, width, builder.add(first, builder.cttz(left, cgutils.true_bit)))
            builder.store(builder.and_(left, builder.sub(left, word(1))), members)
            builder.branch(test)
            builder.position_at_end(done)

        for width in WIDTHS:
            with builder.if_then(builder.icmp_signed("==", out.nitems, word(width))):
                total = cgutils.alloca_once_value(
                    builder, builder.load(vector_at(builder, start, word(0), width), align=4)
                )
                with builder.if_else(builder.icmp_signed("<=", inputs.nitems, word(_FEW_INPUTS))) as (
                    few,
                    many,
                ):
                    with few, cgutils.for_range(builder, inputs.nitems) as loop:
                        add_row(total, width, loop.index)
                    with (
                        many,
                        cgutils.for_range_slice(builder, word(0), inputs.nitems, word(_WORD)) as (first, _),
                    ):
                        add_non_zero_rows(total, width, first)
                sums, floors = builder.load(total), spread(builder, floor, width)
                result = builder.select(builder.fcmp_ordered(">", sums, floors), sums, floors)
                builder.store(result, vector_at(builder, out, word(0), width), align=4)
        return context.get_dummy_value()

    def generate_non_zeros(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return find_non_zeros(builder, arrays(context, builder, signature, args)[0], args[1])

    @intrinsic  # type: ignore[untyped-decorator]
    def _affine(_: Any, out: Any, start: Any, weights: Any, inputs: Any, floor: Any) -> Any:
        return types.void(out, start, weights, inputs, floor), generate_affine

    @intrinsic  # type: ignore[untyped-decorator]
    def _non_zeros(_: Any, row: Any, first: Any) -> Any:
        return types.int64(row, types.int64), generate_non_zeros

    return {
        affine: lambda out, start, weights, inputs, floor: _affine(out, start, weights, inputs, floor),
        non_zeros: lambda row, first: _non_zeros(row, first),
    }
