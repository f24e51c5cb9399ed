"""From a typed function to LLVM's code. Loads numba.

numba's own lowering keeps every variable in memory, and copies each array's header and each tuple whole
wherever they are used. LLVM removes all that again, but writing and removing it was most of a compile. This
one writes only what is needed for calls, indexing, tuples and ranges, and leaves all else to numba.
"""

import math
import operator
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba.core import analysis, cgutils, errors, lowering, types
from numba.core import ir as numba_ir
from numba.core.callconv import RETCODE_OK, excinfo_ptr_t

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_ZERO, _ONE, _NO_END = _WORD(0), _WORD(1), _WORD((1 << 63) - 1)
# Members of numba's array header.
_DATA, _SHAPE = 4, 5
# Limits on inlining, in instructions.
_SHORT_METHOD, _LONG_LOOP, _MOST_COPIED = 300, 200, 2000


@dataclass(eq=False)
class Callee:
    """A compiled function, not yet optimised. It stands in for numba's code library while it is written.

    It takes where to put its result and any exception, and then its arguments. It returns a status.
    """

    signature: Any
    symbol: str
    is_method: bool
    is_in_vectors: bool
    context: Any
    can_fail: bool = False
    has_loop: bool = False
    size: int = 0  # In instructions.
    text: str = ""
    calls: Counter["Callee"] = field(default_factory=Counter)
    libraries: dict[Any, None] = field(default_factory=dict)  # Of what numba compiled for it.

    def create_ir_module(self, name: str) -> Any:
        return self.context.create_module(name)

    def add_linking_library(self, library: Any) -> None:
        self.libraries[library] = None

    def declared_in(self, module: Any) -> Any:
        if self.symbol in module.globals:
            return module.globals[self.symbol]
        parameters = [self.context.get_value_type(self.signature.return_type).as_pointer()]
        parameters.append(excinfo_ptr_t.as_pointer())
        for kind in self.signature.args:
            if _is_dense(kind):
                parameters += [self.context.get_data_type(kind.dtype).as_pointer(), *[_WORD] * kind.ndim]
            else:
                value = self.context.get_value_type(kind)
                parameters.append(value.as_pointer() if _holds_arrays(kind) else value)
        return ir.Function(module, ir.FunctionType(_INDEX, parameters), self.symbol)

    def link_into(self, library: Any) -> None:
        """With all that it calls."""
        reached = [self]
        for callee in reached:
            reached += [each for each in callee.calls if each not in reached]
            for other in callee.libraries:
                library.add_linking_library(other)
        # In pairs, as each link reads all of the module that it adds to.
        modules = [binding.parse_assembly(callee.text) for callee in reached]
        while len(modules) > 1:
            modules.append(modules.pop(0))
            modules[-1].link_in(modules.pop(0))
        for callee, attribute in _inlining(reached):
            modules[0].get_function(callee.symbol).add_function_attribute(attribute)
        library.add_llvm_module(modules[0])


def _inlining(callees: list[Callee]) -> Iterator[tuple[Callee, str]]:
    """LLVM optimises a function again in each caller that it is put into, which is only worth it for some.

    A game's rules are many small methods, which gain much. A long loop gains next to nothing.
    """
    sites: Counter[Callee] = sum((callee.calls for callee in callees), Counter())
    added: dict[Callee, int] = {}  # The instructions that a call adds to its caller.
    for callee in TopologicalSorter({callee: callee.calls for callee in callees}).static_order():
        size = callee.size + sum(added[each] * count for each, count in callee.calls.items())
        if callee.is_method:
            is_inlined = size * (sites[callee] - 1) <= _MOST_COPIED or size <= _SHORT_METHOD
        else:
            is_inlined = size <= _LONG_LOOP or not callee.has_loop
        added[callee] = size * is_inlined
        if callee.is_method or not is_inlined:
            yield callee, "alwaysinline" if is_inlined else "noinline"


def write_entry(function: Any, kernel: Callee) -> None:
    """The body of a function that is given Python's objects, and runs the kernel without the GIL."""
    context, builder = kernel.context, ir.IRBuilder(function.append_basic_block())
    builder.branch(body := function.append_basic_block())
    builder.position_at_end(body)
    python = context.get_python_api(builder)

    def unbox(kind: Any, given: Any, pointer: Any) -> None:
        """This cannot fail, as the dispatcher has checked the types."""
        if isinstance(kind, types.BaseTuple):
            for index, item in enumerate(kind):
                unbox(item, python.tuple_getitem(given, index), cgutils.gep(builder, pointer, 0, index))
        elif isinstance(kind, types.Array):
            python.numba_array_adaptor(given, builder.bitcast(pointer, python.voidptr))
        else:
            builder.store(python.to_native_value(kind, given).value, pointer)

    args = [_Stored(_variable(builder, context.get_value_type(kind))) for kind in kernel.signature.args]
    for kind, given, stored in zip(kernel.signature.args, function.args[2:], args, strict=True):
        unbox(kind, given, stored.pointer)
    thread = python.save_thread()
    status, result = _attempt(builder, kernel, args)
    python.restore_thread(thread)
    builder.store(context.get_return_value(builder, kernel.signature.return_type, result), function.args[0])
    builder.ret(status)


def call(builder: Any, callee: Callee, args: Any) -> Any:
    """The result. If the callee fails, so does the function that is being built."""
    status, result = _attempt(builder, callee, args)
    # Within `try`, numba looks for an exception by itself.
    if callee.can_fail and not hasattr(builder, "_in_try_block"):
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, RETCODE_OK)):
            builder.ret(status)
    return result


def _attempt(builder: Any, callee: Callee, args: Any) -> tuple[Any, Any]:
    function = callee.declared_in(builder.module)
    result = _variable(builder, function.args[0].type.pointee)
    given = [result, builder.function.args[1]]
    for kind, value in zip(callee.signature.args, args, strict=True):
        if _is_dense(kind):
            array = _as_array(callee.context, builder, kind, value)
            given += [array.data, *array.shape]
        elif _holds_arrays(kind) and isinstance(value, _Stored):
            given.append(value.pointer)
        elif _holds_arrays(kind):
            given.append(cgutils.alloca_once_value(builder, _whole(builder, value)))
        else:
            given.append(_whole(builder, value))
    status, is_void = builder.call(function, given), callee.signature.return_type == types.none
    return status, callee.context.get_dummy_value() if is_void else builder.load(result)


# A variable may hold one of these in place of a value. `_whole` makes the value, where numba needs it.


class _Parts(NamedTuple):
    """A tuple, a slice, a range or a pair."""

    type: Any
    items: list[Any]


class _Stored(NamedTuple):
    """A tuple in memory that nothing writes to."""

    pointer: Any


class _Array(NamedTuple):
    type: Any
    item_size: int
    data: Any
    shape: list[Any]


class _Counter(NamedTuple):
    """The iterator of a range with a constant step."""

    next: Any
    start: Any
    stop: Any
    step: Any


def _is_dense(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned and kind.ndim > 0


def _holds_arrays(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple) and any(
        isinstance(item, types.Array) or _holds_arrays(item) for item in kind
    )


def _variable(builder: Any, kind: Any) -> Any:
    with builder.goto_entry_block():
        return builder.alloca(kind)


def _part(builder: Any, whole: Any, index: int) -> Any:
    if isinstance(whole, _Parts):
        return whole.items[index]
    if not isinstance(whole, _Stored):
        return builder.extract_value(whole, index)
    pointer = builder.gep(whole.pointer, [_INDEX(0), _INDEX(index)], inbounds=True)
    return _Stored(pointer) if isinstance(pointer.type.pointee, ir.Aggregate) else builder.load(pointer)


def _whole(builder: Any, value: Any) -> Any:
    if isinstance(value, _Stored):
        return builder.load(value.pointer)
    if isinstance(value, _Array):
        owner, parent, _, _, _, sizes, _ = value.type.elements
        strides = [_WORD(value.item_size)]
        for size in value.shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        header = [owner(None), parent(None), reduce(builder.mul, value.shape), strides[-1], value.data]
        value = _Parts(value.type, [*header, _Parts(sizes, value.shape), _Parts(sizes, strides)])
    if not isinstance(value, _Parts):
        return value
    whole = value.type(ir.Undefined)
    for index, item in enumerate(value.items):
        whole = builder.insert_value(whole, _whole(builder, item), index)
    return whole


def _array(context: Any, kind: Any, data: Any, shape: list[Any]) -> _Array:
    item_size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    return _Array(context.get_value_type(kind), item_size, data, shape)


def _as_array(context: Any, builder: Any, kind: Any, value: Any) -> _Array:
    if isinstance(value, _Array):
        return value
    sizes = _part(builder, value, _SHAPE)
    shape = [_part(builder, sizes, axis) for axis in range(kind.ndim)]
    return _array(context, kind, _part(builder, value, _DATA), shape)


class Lowering(lowering.Lower):
    """Fills in the `Callee` that it is given as a library."""

    def lower(self) -> None:
        callee, function = self.library, self.library.declared_in(self.module)
        self.function, self.builder = function, ir.IRBuilder(function.append_basic_block("entry"))
        self.emit_environment_object()
        self.pyapi, self.fnargs = None, list(self._arguments())
        self.blkmap = {label: function.append_basic_block() for label in self._flow.topo_order()}
        self.builder.branch(self.blkmap[self.firstblk])
        for label, target in self.blkmap.items():
            self.builder.position_at_end(target)
            self.lower_block(self.blocks[label])
            if any((label, later) in self._flow._back_edges for later, _ in self._flow.successors(label)):
                self.builder.block.terminator.set_metadata("llvm.loop", self._loop_options())
        ends = [block.terminator for block in function.blocks]
        callee.can_fail = any(isinstance(end, ir.Ret) and end.return_value is not RETCODE_OK for end in ends)
        callee.has_loop = bool(self._flow._back_edges)
        callee.size = sum(len(block.instructions) for block in function.blocks)
        callee.text = cgutils.normalize_ir_text(str(self.module))

    def _arguments(self) -> Any:
        given = iter(self.function.args)
        for pointer in (next(given), next(given)):
            pointer.add_attribute("noalias")
        for kind in self.fndesc.argtypes:
            value = next(given)
            if _is_dense(kind):
                yield _array(self.context, kind, value, [next(given) for _ in range(kind.ndim)])
            elif _holds_arrays(kind):
                # With these, LLVM may read a member once for a whole loop.
                value.add_attribute("noalias")
                value.attributes.dereferenceable = self.context.get_abi_sizeof(value.type.pointee)
                yield _Stored(value)
            else:
                yield value

    def _loop_options(self) -> Any:
        """Loops of unknown length are short here. Unrolling them would double the code, and gain nothing."""
        wanted: list[list[Any]] = [["llvm.loop.unroll.runtime.disable"]]
        if self.library.is_in_vectors:
            # With a mask for the turns that are left over, in place of a second loop.
            wanted = [
                ["llvm.loop.unroll.disable"],
                ["llvm.loop.vectorize.predicate.enable", cgutils.true_bit],
            ]
        options = ir.MDValue(self.module, [], str(len(self.module.metadata)))
        options.operands = options, *map(self.module.add_metadata, wanted)
        return options

    # Variables.

    def init(self) -> None:
        """A variable needs no memory if it is assigned in one place, which comes before every use."""
        blocks = self.func_ir.blocks
        self._flow = analysis.compute_cfg_from_blocks(blocks)
        names, before = analysis.compute_use_defs(blocks), self._flow.dominators()
        counts = Counter(
            step.target.name for block in blocks.values() for step in block.find_insts(numba_ir.Assign)
        )
        homes = {name: label for label, made in names.defmap.items() for name in made if counts[name] == 1}
        for label, used in names.usemap.items():
            for name in used & homes.keys():
                if homes[name] == label or homes[name] not in before.get(label, ()):
                    del homes[name]
        self._held: dict[str, Any] = dict.fromkeys(homes)
        self._not_negative: set[int] = set()  # The ids of values.

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            self.varmap[name] = cgutils.alloca_once(
                self.builder, self.context.get_value_type(self.typeof(name))
            )
        return self.varmap[name]

    def loadvar(self, name: str) -> Any:
        return _whole(self.builder, self._read(name))

    def _read(self, name: str) -> Any:
        return self._held[name] if name in self._held else self.builder.load(self.getvar(name))

    def _converted(self, value: Any, kind: Any, wanted: Any) -> Any:
        if kind == wanted:
            return value
        return self.context.cast(self.builder, _whole(self.builder, value), kind, wanted)

    def _read_as(self, variable: Any, wanted: Any) -> Any:
        return self._converted(self._read(variable.name), self.typeof(variable.name), wanted)

    # Statements.

    def lower_block(self, block: Any) -> None:
        if self.func_ir.func_id.code.co_exceptiontable:
            self.pre_block(block)
        for step in block.body:
            self.loc = step.loc
            try:
                self.lower_inst(step)
            except NotImplementedError as error:
                raise errors.LoweringError(str(error), self.loc) from error
        self.post_block(block)

    def lower_inst(self, step: Any) -> None:
        match step:
            case numba_ir.Assign(target=numba_ir.Var(name=name)):
                value = self._value(self.typeof(name), step)
                if name in self._held:
                    self._held[name] = value
                else:
                    self.builder.store(_whole(self.builder, value), self.getvar(name))
            case numba_ir.Return():
                if self.fndesc.restype != types.none:
                    value = self._read_as(step.value, self.fndesc.restype)
                    self.builder.store(_whole(self.builder, value), self.function.args[0])
                self.builder.ret(RETCODE_OK)
            case numba_ir.SetItem(index=index) | numba_ir.StaticSetItem(index_var=index) if self._is_cell(
                step.target, index
            ):
                self._set_cell(step.target, index, step.value)
            case _:
                super().lower_inst(step)

    def _value(self, kind: Any, step: Any) -> Any:
        match step.value:
            case numba_ir.Arg(index=index):
                return self._converted(self.fnargs[index], self.fndesc.argtypes[index], kind)
            case numba_ir.Var() as source:
                return self._read_as(source, kind)
            case numba_ir.Expr(op="cast") as cast:
                return self._read_as(cast.value, kind)
            case numba_ir.Expr(op="getiter") as loop if self._counts(loop.value, step.target):
                start, stop, stride = self._read(loop.value.name).items
                counter = _Counter(_variable(self.builder, _WORD), start, stop, stride)
                self.builder.store(start, counter.next)
                return counter
            case numba_ir.Expr() as expression:
                value = self._shortcut(kind, expression)
                return self.lower_expr(kind, expression) if value is None else value
        return self.lower_assign(kind, step)

    # Expressions. A shortcut is None where it is left to numba.

    def _shortcut(self, kind: Any, expression: Any) -> Any:
        operation, builder = expression.op, self.builder
        if operation == "call":
            return None if expression.vararg else self._call(kind, expression)
        if operation == "build_tuple":
            items = [self._read_as(*item) for item in zip(expression.items, kind, strict=True)]
            return _Parts(self.context.get_value_type(kind), items)
        source = expression._kws.get("value")
        if not isinstance(source, numba_ir.Var):
            return None
        owner = self.typeof(source.name)
        match operation, owner:
            case "iternext", _ if isinstance(self._held.get(source.name), _Counter):
                return self._count(kind, self._held[source.name])
            case "pair_first" | "pair_second", _:
                return _part(builder, self._read(source.name), int(operation == "pair_second"))
            case "exhaust_iter", types.BaseTuple():
                return self._read(source.name)
            case "static_getitem", types.BaseTuple() if type(expression.index) is int:
                return self._member(source, expression.index % len(owner), kind)
            case "getattr", types.BaseNamedTuple() if expression.attr in owner.fields:
                return self._member(source, owner.fields.index(expression.attr), kind)
            case "getattr", types.Record() if isinstance(kind, types.NestedArray) and _is_dense(kind):
                item, offset = self.context.get_data_type(kind.dtype), owner.offset(expression.attr)
                data = cgutils.get_record_member(builder, self._read(source.name), offset, item)
                return _array(self.context, kind, data, [_WORD(size) for size in kind.shape])
            case "getattr", _ if expression.attr == "shape" and _is_dense(owner):
                return _Parts(self.context.get_value_type(kind), self._array_in(source).shape)
            case "getitem", _:
                return self._item(kind, expression, expression.index)
            case "static_getitem", _:
                return self._item(kind, expression, expression.index_var)
        return None

    def _member(self, source: Any, index: int, wanted: Any) -> Any:
        kind, value = self.typeof(source.name)[index], _part(self.builder, self._read(source.name), index)
        if _is_dense(kind):
            value = _as_array(self.context, self.builder, kind, value)
        return self._converted(value, kind, wanted)

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        if operation in (operator.pow, operator.ipow):
            return super().lower_binop(kind, expression, operation)
        typing, signature = self.context.typing_context, self.fndesc.calltypes[expression]
        function = typing.resolve_value_type(operation)
        emit = self.context.get_function(function, typing.resolve_function_type(function, signature.args, {}))
        args = map(self._cast_var, (expression.lhs, expression.rhs), signature.args)
        return self._converted(emit(self.builder, tuple(args)), signature.return_type, kind)

    def _call(self, kind: Any, expression: Any) -> Any:
        function, signature = self.typeof(expression.func.name), self.fndesc.calltypes[expression]
        if callee := self.context.typing_context.callee_of(function, signature):
            named = signature.pysig.bind(*expression.args, **dict(expression.kws))
            named.apply_defaults()
            given = [*[expression.func] * (signature.recvr is not None), *named.arguments.values()]
            args = [self._argument(*each) for each in zip(given, callee.signature.args, strict=True)]
            self.library.calls[callee] += 1
            return self._converted(call(self.builder, callee, args), signature.return_type, kind)
        name, kinds = getattr(function, "typing_key", None), signature.args
        if name is len and _is_dense(kinds[0]):
            return self._converted(self._array_in(expression.args[0]).shape[0], types.int64, kind)
        if name is bool and kinds == (types.boolean,):
            return self._read_as(expression.args[0], kind)
        if name is range and kind == types.range_state64_type:
            bounds = [self._read_as(bound, types.int64) for bound in expression.args]
            bounds = [*[_ZERO] * (len(bounds) == 1), *bounds, _ONE]
            return _Parts(self.context.get_value_type(kind), bounds[:3])
        if name is slice and len(kinds) == 2 and not any(isinstance(each, types.Optional) for each in kinds):
            bounds = [
                end if self.typeof(bound.name) == types.none else self._read_as(bound, types.int64)
                for bound, end in zip(expression.args, (_ZERO, _NO_END), strict=True)
            ]
            return _Parts(self.context.get_value_type(kind), [*bounds, _ONE])
        return None

    def _argument(self, given: Any, kind: Any) -> Any:
        if not isinstance(given, numba_ir.Var):
            return self.context.get_constant_generic(self.builder, kind, given)
        is_receiver = isinstance(self.typeof(given.name), types.BoundFunction)
        return self._read(given.name) if is_receiver else self._read_as(given, kind)

    # Ranges.

    def _counts(self, source: Any, iterator: Any) -> bool:
        """Whether it is a range with a constant step, whose iterator is only passed on to its loop."""
        held = self._held.get(source.name)
        if self.typeof(source.name) != types.range_state64_type or not isinstance(held, _Parts):
            return False
        names = [iterator.name]
        for name in names:
            for target, values in self.func_ir._definitions.items():
                if any(isinstance(value, numba_ir.Var) and value.name == name for value in values):
                    names += [target] * (target not in names)
        return bool(getattr(held.items[2], "constant", 0)) and all(name in self._held for name in names)

    def _count(self, kind: Any, counter: _Counter) -> _Parts:
        builder, rises = self.builder, counter.step.constant > 0
        value = builder.load(counter.next)
        goes_on = builder.icmp_signed("<" if rises else ">", value, counter.stop)
        builder.store(builder.add(value, counter.step, flags=["nsw"]), counter.next)
        if rises and self._is_not_negative(counter.start):
            self._not_negative.add(id(value))
        return _Parts(self.context.get_value_type(kind), [value, goes_on])

    def _is_not_negative(self, value: Any) -> bool:
        return id(value) in self._not_negative or (isinstance(value, ir.Constant) and value.constant >= 0)

    # Arrays.

    def _array_in(self, variable: Any) -> _Array:
        return _as_array(self.context, self.builder, self.typeof(variable.name), self._read(variable.name))

    def _index_types(self, index: Any) -> list[Any]:
        kind = self.typeof(index.name) if index else types.none
        return list(kind) if isinstance(kind, types.BaseTuple) else [kind]

    def _is_cell(self, array: Any, index: Any) -> bool:
        kind, kinds = self.typeof(array.name), self._index_types(index)
        return _is_dense(kind) and [isinstance(each, types.Integer) for each in kinds] == [True] * kind.ndim

    def _item(self, wanted: Any, expression: Any, index: Any) -> Any:
        """For whole numbers, perhaps followed by one slice with no step."""
        owner, kinds = self.typeof(expression.value.name), self._index_types(index)
        numbers = kinds[:-1] if kinds and isinstance(kinds[-1], types.SliceType) else kinds
        if not _is_dense(owner) or not all(isinstance(kind, types.Integer) for kind in numbers):
            return None
        if not kinds or getattr(kinds[-1], "has_step", False):
            return None
        data, shape = self._indexed(expression.value, index)
        if not shape:
            return self._converted(
                self.context.unpack_value(self.builder, owner.dtype, data), owner.dtype, wanted
            )
        kind = self.fndesc.calltypes[expression].return_type
        return self._converted(_array(self.context, kind, data, shape), kind, wanted)

    def _set_cell(self, array: Any, index: Any, source: Any) -> None:
        kind = self.typeof(array.name).dtype
        value, (cell, _) = self._cast_var(source, kind), self._indexed(array, index)
        if isinstance(kind, types.Record):
            cgutils.raw_memmove(self.builder, cell, value, _ONE, kind.size, align=math.gcd(kind.size, 8))
        else:
            self.context.pack_value(self.builder, kind, value, cell)

    def _indexed(self, source: Any, index: Any) -> tuple[Any, list[Any]]:
        """Where the part of the array starts, and its shape."""
        builder, array, given = self.builder, self._array_in(source), self._read(index.name)
        is_tuple = isinstance(self.typeof(index.name), types.BaseTuple)
        offset, shape = None, []
        kinds = self._index_types(index)
        for axis, size in enumerate(array.shape):
            if offset is not None:
                offset = builder.mul(offset, size, flags=["nsw"])
            if axis >= len(kinds):
                shape.append(size)
                continue
            value = _part(builder, given, axis) if is_tuple else given
            if isinstance(kinds[axis], types.SliceType):
                start, stop = (self._bound(_part(builder, value, end), size) for end in range(2))
                length = builder.sub(stop, start, flags=["nsw"])
                shape.append(builder.select(builder.icmp_signed(">", length, _ZERO), length, _ZERO))
            else:
                start = self._converted(value, kinds[axis], types.int64)
                start = self._from_start(start, size) if kinds[axis].signed else start
                if self.context.enable_boundscheck:
                    cgutils.do_boundscheck(self.context, builder, start, size, axis)
            offset = start if offset is None else builder.add(offset, start, flags=["nsw"])
        return builder.gep(array.data, [offset], inbounds=True), shape

    def _from_start(self, index: Any, size: Any) -> Any:
        if self._is_not_negative(index):
            return index
        builder = self.builder
        return builder.select(builder.icmp_signed("<", index, _ZERO), builder.add(index, size), index)

    def _bound(self, index: Any, size: Any) -> Any:
        if index is _ZERO or index is _NO_END:
            return index if index is _ZERO else size
        builder, bound = self.builder, self._from_start(index, size)
        if bound is not index:
            bound = builder.select(builder.icmp_signed("<", bound, _ZERO), _ZERO, bound)
        return builder.select(builder.icmp_signed("<", bound, size), bound, size)
