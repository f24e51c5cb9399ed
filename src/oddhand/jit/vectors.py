"""Arithmetic on rows of float32.

Plain code uses numpy for it, and compiled code loops or vector registers.
"""

from typing import Any

import numpy as np

from oddhand.core.parts import compiled_as

WIDTHS = (32, 64, 128)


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


def _dot_by_cell(row: Any, weights: Any, stride: int) -> Any:
    total = np.float32(0)
    for cell in range(len(row)):
        total += row[cell] * weights[cell * stride]
    return total


@compiled_as(_dot_by_cell)
def dot(row: Any, weights: Any, stride: int) -> Any:
    return row @ weights[: len(row) * stride : stride]


def _scatter_by_cell(sums: Any, values: Any, starts: Any, targets: Any) -> None:
    for cell in range(len(values)):
        value = values[cell]
        if value:
            for place in range(starts[cell], starts[cell + 1]):
                sums[targets[place]] += value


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


def affine_in_registers() -> Any:
    """What compiled code runs for `affine`.

    It skips inputs that are zero, and rounds alike on any processor.
    """
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.extending import intrinsic

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        out, start, weights, inputs = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], args[:4], strict=True)
        )
        floor = context.cast(builder, args[4], signature.args[4], types.float32)
        word, real = ir.IntType(64), ir.FloatType()

        def spread(value: Any, vector: Any) -> Any:
            first = builder.insert_element(vector(None), value, word(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))

        def vector_at(array: Any, offset: Any, vector: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())

        def non_zeros(first: Any) -> Any:
            """A cell holding the set of those of the next 64 inputs that are not zero. Most are."""
            left = builder.sub(inputs.nitems, first)
            members = cgutils.alloca_once(builder, word)
            builder.store(word(0), members)
            count = builder.select(builder.icmp_signed("<", left, word(64)), left, word(64))
            with cgutils.for_range(builder, count) as loop:
                value = builder.load(builder.gep(inputs.data, [builder.add(first, loop.index)]))
                member = builder.shl(
                    builder.zext(builder.fcmp_unordered("!=", value, real(0)), word), loop.index
                )
                builder.store(builder.or_(builder.load(members), member), members)
            return members

        def add_rows(total: Any, vector: Any, first: Any) -> None:
            members = non_zeros(first)
            test, body, done = (builder.append_basic_block() for _ in range(3))
            builder.branch(test)
            builder.position_at_end(test)
            left = builder.load(members)
            builder.cbranch(builder.icmp_unsigned("!=", left, word(0)), body, done)
            builder.position_at_end(body)
            index = builder.add(first, builder.cttz(left, ir.IntType(1)(1)))
            row = builder.load(vector_at(weights, builder.mul(index, word(vector.count)), vector), align=4)
            term = builder.fmul(row, spread(builder.load(builder.gep(inputs.data, [index])), vector))
            builder.store(builder.fadd(builder.load(total), term), total)
            builder.store(builder.and_(left, builder.sub(left, word(1))), members)
            builder.branch(test)
            builder.position_at_end(done)

        for width in WIDTHS:
            vector = ir.VectorType(real, width)
            with builder.if_then(builder.icmp_signed("==", out.nitems, word(width))):
                total = cgutils.alloca_once(builder, vector)
                builder.store(builder.load(vector_at(start, word(0), vector), align=4), total)
                with cgutils.for_range_slice(builder, word(0), inputs.nitems, word(64)) as (first, _):
                    add_rows(total, vector, first)
                sums, floors = builder.load(total), spread(floor, vector)
                result = builder.select(builder.fcmp_ordered(">", sums, floors), sums, floors)
                builder.store(result, vector_at(out, word(0), vector), align=4)
        return context.get_dummy_value()

    @intrinsic  # type: ignore[untyped-decorator]
    def in_registers(_: Any, out: Any, start: Any, weights: Any, inputs: Any, floor: Any) -> Any:
        return types.void(out, start, weights, inputs, floor), generate

    return lambda out, start, weights, inputs, floor: in_registers(out, start, weights, inputs, floor)
