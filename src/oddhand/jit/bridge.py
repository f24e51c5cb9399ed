"""Teaching numba plain functions, the methods of packed records, and loops over sets and places. Loads numba.

This uses numba's typing and lowering internals, which is why numba is held to one minor version.
"""

import gc
import inspect
import itertools
import operator
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import (
    analysis,
    bytecode,
    caching,
    cgutils,
    codegen,
    compiler,
    errors,
    funcdesc,
    imputils,
    interpreter,
    ir_utils,
    itanium_mangler,
    rewrites,
    ssa,
    targetconfig,
    typed_passes,
    types,
    typing,
    untyped_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from oddhand.core import bits
from oddhand.core.moves import Moves
from oddhand.core.places import Place
from oddhand.jit import vectors
from oddhand.jit.cache import is_to_compile
from oddhand.jit.lowering import Callee, Lowering, call, write_entry
from oddhand.jit.packing import CLASS_OF
from oddhand.jit.rewriting import CannotCompile, rewritten

_compiled: dict[tuple[Any, tuple[Any, ...]], Any] = {}
_numbers = itertools.count()


def dispatcher_for(kernel: Callable[..., Any], cache_folder: Path | None) -> Any:
    config: Any = numba.config
    if config.DISABLE_JIT:
        raise CannotCompile("numba's DISABLE_JIT is set.")
    dispatcher = numba.njit(pipeline_class=_KernelCompiler)(kernel)
    if cache_folder:
        # numba reads these settings when a cache is made, and keeps the folder with the function.
        usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(cache_folder), ""
        try:
            dispatcher._cache = _Cache(kernel)
        finally:
            config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual
    return dispatcher


def compile_for(dispatcher: Any, args: tuple[Any, ...]) -> None:
    signature = tuple(dispatcher.typeof_pyval(arg) for arg in args)
    try:
        with _rarely_collecting():
            dispatcher.compile(signature)
    except OSError:
        # On a full disk the code is compiled all the same, and only not kept.
        if signature not in dispatcher.overloads:
            raise


@contextmanager
def _rarely_collecting() -> Iterator[None]:
    """Compiling makes millions of objects, and collecting as often as usual takes a fifth of its time."""
    with global_compiler_lock:
        usual = gc.get_threshold()
        gc.set_threshold(200_000)
        try:
            yield
        finally:
            gc.set_threshold(*usual)


class _Cache(caching.FunctionCache):
    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """numba would first import all that it can compile, and much of scipy. Loading needs none of it."""
        rtsys.initialize(target_context)
        return self._load_overload(signature, target_context)


# numba optimises every function, and makes machine code of it, alone and again within each of its callers.
# Here callees are only gathered, and the kernel is optimised once as a whole, which is several times quicker.


class _Kernel(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name != self.name:
                function.linkage = "internal"
        tuning = binding.create_pipeline_tuning_options(speed_level=int(numba.config.OPT))
        tuning.loop_vectorization, tuning.loop_interleaving = True, False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _KernelCompiler:
    """What a dispatcher calls in place of numba's compiler."""

    def __init__(self, typing_context: Any, target_context: Any, library: Any, args: Any, *rest: Any) -> None:
        self._args = tuple(args)

    def compile_extra(self, kernel: Any) -> Any:
        cpu_target.target_context.refresh()
        callee = _compile(kernel, self._args)
        context, returned, name = callee.context, callee.signature.return_type, kernel.__qualname__
        parameters = tuple(inspect.signature(kernel).parameters)
        about = funcdesc.PythonFunctionDescriptor(
            *(True, kernel.__module__, name, name, "", None, returned, None, parameters, ()),
            mangler=_unique_symbol,
            argtypes=(types.pyobject,) * len(parameters),
        )
        library = _Kernel(context.codegen(), about.llvm_cpython_wrapper_name)
        library.enable_object_caching()
        module, environment = context.create_module(name), Environment.from_fndesc(about)
        write_entry(context.declare_function(module, about), callee)
        library.add_ir_module(module)
        with context.push_code_library(library):
            context.create_cpython_wrapper(library, about, environment, None)
        callee.link_into(library)
        return compiler.compile_result(
            typing_context=cpu_target.typing_context,
            target_context=context,
            entry_point=context.get_executable(library, about, environment),
            signature=callee.signature,
            objectmode=False,
            lifted=(),
            fndesc=about,
            library=library,
            environment=environment,
            metadata={},
        )


def _unique_symbol(name: str, *_: Any, **__: Any) -> str:
    """numba's own are unique only within a process, so code cached for two games could run the wrong one."""
    return str(itanium_mangler.mangle(f"{name}_{uuid.uuid4().hex}", ()))


def _compile(function: Any, args: tuple[Any, ...]) -> Any:
    if hasattr(function, "for_game"):
        return _compile(function.for_game(_class_of(args[0])), args)
    function = _IN_ONE_INSTRUCTION.get(function) or getattr(function, "compiled_twin", function)
    code = function.__code__
    if (function, args) not in _compiled:
        _compiled[function, args] = None
        try:
            _compiled[function, args] = _compile_anew(function, args)
        except (errors.NumbaError, errors.UnsupportedBytecodeError, errors.NumbaRuntimeError) as error:
            line = getattr(getattr(error, "loc", None), "line", None) or code.co_firstlineno
            raise CannotCompile(f"{code.co_filename}, line {line}: {_in_plain_words(error)}") from error
        finally:
            if _compiled[function, args] is None:
                del _compiled[function, args]
    if _compiled[function, args] is None:
        raise CannotCompile(
            f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name} calls itself. Use a loop."
        )
    return _compiled[function, args]


def _compile_anew(function: Any, args: tuple[Any, ...]) -> Callee:
    parameters = zip(function.__code__.co_varnames, args, strict=False)
    ready = rewritten(function, {name: kind for name, arg in parameters if (kind := _class_of(arg))})
    flags = compiler.Flags()
    # Kernels allocate nothing, so they need no reference counts.
    flags.nrt, flags.error_model = False, "numpy"
    context = compiler._make_subtarget(cpu_target.target_context, flags).subtarget(typing_context=_typing())
    with targetconfig.ConfigStack().enter(flags):
        code = _read(ready, args)
        kinds, returned, calls, _ = typed_passes.type_inference_stage(_typing(), context, code, args, None)
        code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        ir_utils.raise_on_unsupported_feature(code, kinds)
        is_method = function.__code__.co_varnames[:1] == ("self",)
        symbol = f"{function.__name__}.{next(_numbers)}"
        is_in_vectors = hasattr(function, "in_vectors")
        callee = Callee(typing.signature(returned, *args), symbol, is_method, is_in_vectors, context)
        about = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code, kinds, returned, calls, lambda *_, **__: symbol, False, False, ()
        )
        with context.push_code_library(callee):
            Lowering(context, callee, about, code).lower()
    return callee


def _read(function: Any, args: tuple[Any, ...]) -> Any:
    """The function in numba's own form, through only those of its passes that a game's code needs."""
    identity = bytecode.FunctionIdentity.from_function(function)
    if identity.is_generator:
        raise errors.UnsupportedError("it is a generator.")
    if any(isinstance(constant, CodeType) for constant in function.__code__.co_consts):
        code = compiler.run_frontend(function, inline_closures=True)
        code._definitions = ir_utils.build_definitions(code.blocks)
    else:
        code = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    state = compiler.StateDict(func_ir=code, func_id=identity, args=args, typemap=None, calltypes=None)
    analysis.rewrite_semantic_constants(code, args)
    analysis.dead_branch_prune(code, args)
    rewrites.rewrite_registry.apply("before-inference", state)
    untyped_passes.RewriteDynamicRaises().run_pass(state)
    untyped_passes.MakeFunctionToJitFunction().run_pass(state)
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    analysis.dead_branch_prune(code, args)
    return code


def _in_plain_words(error: Exception) -> str:
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    if found := re.search(r"Untyped global name '(\w+)'.*?type of <class '(\w+)'>", text):
        what = "this value" if found[1].startswith("_constant") else found[1]
        return f"{what} is a {found[2]}. Compiled code reads only numbers, tuples and numpy arrays."
    if found := re.search(r"Untyped global name '(\w+)'|Unknown attribute '(\w+)'", text):
        return f"compiled code does not know {found[1] or found[2]}."
    if found := re.search(r"Cannot unify .* for '(\w+)", text):
        return f"{found[1]} holds values of different types."
    if found := re.search(
        r"No implementation of function Function\(<(?:built-in function|function|class) '?([\w.]+)", text
    ):
        return f"compiled code cannot use {found[1]} on these values."
    if "NRT" in text:
        return "compiled code cannot build a list, a text or an array."
    reasons = [
        line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")
    ]
    return f"numba cannot compile this: {reasons[0][:200]}"


def _class_of(kind: Any) -> type | None:
    if isinstance(kind, types.Record):
        return CLASS_OF.get(kind.dtype)
    return Moves if getattr(kind, "instance_class", None) is Moves else None


def _is_place(kind: Any) -> bool:
    return issubclass(_class_of(kind) or object, Place)


def _signature(function: Any, args: tuple[Any, ...], keywords: Any) -> Any:
    def given(index: int, parameter: Any, value: Any) -> Any:
        return types.unliteral(value)

    def by_default(index: int, parameter: Any, value: Any) -> Any:
        return numba.typeof(value)

    is_dispatch = hasattr(function, "for_game")
    python_signature = inspect.signature(function.for_game(_class_of(args[0])) if is_dispatch else function)
    folded = tuple(fold_arguments(python_signature, args, keywords, given, by_default, None))
    return _compile(function, folded).signature.replace(pysig=python_signature)


def _call(function: Any, context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    caller, callee = context.active_code_library, _compile(function, tuple(kinds))
    if not isinstance(caller, Callee):
        raise errors.UnsupportedError("a function that has numba's own decorator cannot use a place.")
    caller.calls[callee] += 1
    return call(builder, callee, args)


@cache
def _template(function: Any, is_method: bool) -> type:
    class Call(AbstractTemplate):
        key = (function, is_method)
        called = staticmethod(function)

        def generic(self, args: Any, keywords: Any) -> Any:
            if is_method:
                return _signature(function, (self.this, *args), keywords).as_method()
            return _signature(function, args, keywords)

    return Call


class _Typing(typing.Context):
    """numba's own, which also knows plain functions and methods, and remembers what it has worked out."""

    def __init__(self) -> None:
        vars(self).update(vars(cpu_target.typing_context))
        self._call_types: dict[Any, Any] = {}
        self._attribute_types: dict[Any, Any] = {}

    def resolve_value_type(self, value: Any) -> Any:
        if is_to_compile(value) and value is not bits.each:
            return types.Function(_template(value, False))
        return super().resolve_value_type(value)

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        if isinstance(kind, types.Module):
            return super().resolve_getattr(kind, name)
        if (kind, name) not in self._attribute_types:
            method = inspect.getattr_static(_class_of(kind), name, None)
            self._attribute_types[kind, name] = (
                types.BoundFunction(_template(method, True), kind)
                if inspect.isfunction(method)
                else super().resolve_getattr(kind, name)
            )
        return self._attribute_types[kind, name]

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(arg, types.Type) for arg in args):
            return super().resolve_function_type(function, args, keywords)
        is_operator = getattr(getattr(function, "typing_key", None), "__module__", "") == "_operator"
        if is_operator and all(isinstance(arg, types.Number) for arg in args):
            args = tuple(map(types.unliteral, args))
        key = function, *args
        if key not in self._call_types:
            self._call_types[key] = super().resolve_function_type(function, args, keywords)
        return self._call_types[key]

    def callee_of(self, function: Any, signature: Any) -> Callee | None:
        template = getattr(function, "template", None) or getattr(function, "templates", [None])[0]
        called = getattr(template, "called", None)
        return called and _compile(called, signature.as_function().args)


_typing = cache(_Typing)


def _as_method(operation: Any, name: str) -> None:
    @infer_global(operation)
    class Operator(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            method = vars(Moves).get(name) if _class_of(args[0]) is Moves else None
            method = getattr(_class_of(args[0]), name, None) if _is_place(args[0]) else method
            return method and _signature(method, args, keywords)

    owner = types.BaseNamedTuple if name == "__or__" else types.Record

    @lower_builtin(operation, owner, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(getattr(_class_of(signature.args[0]), name), context, builder, signature.args, args)


for _operation, _name in [
    (operator.or_, "__or__"),
    (operator.ior, "__or__"),
    (operator.contains, "__contains__"),
    (len, "__len__"),
    (bool, "__bool__"),
    (operator.not_, "_is_empty"),
]:
    _as_method(_operation, _name)


# Loops. An iterator points to its own copy of the set or the place, so the body may change the original.


class _Iterator(types.SimpleIteratorType):
    def __init__(self, over: Any) -> None:
        self.over = over
        super().__init__(f"each({over})", types.int64)


@register_model(_Iterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Iterator) -> None:
        super().__init__(manager, kind, [("over", kind.over), ("rest", types.EphemeralPointer(types.int64))])


def _iterator(context: Any, builder: Any, kind: _Iterator, over: Any, rest: Any) -> Any:
    iterator = context.make_helper(builder, kind)
    iterator.over, iterator.rest = over, cgutils.alloca_once_value(builder, rest)
    return iterator._getvalue()


@infer_global(bits.each)
class _Each(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        return (
            typing.signature(_Iterator(types.int64), types.int64)
            if isinstance(args[0], types.Integer)
            else None
        )


@lower_builtin(bits.each, types.int64)
def _start_on_set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _iterator(context, builder, signature.return_type, args[0], args[0])


@infer
class _GetIterator(AbstractTemplate):
    key = "getiter"

    def generic(self, args: Any, keywords: Any) -> Any:
        return typing.signature(_Iterator(args[0]), args[0]) if _is_place(args[0]) else None


@lower_builtin("getiter", types.Record)
def _start_on_place(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    copy = cgutils.alloca_once(builder, args[0].type.pointee)
    cgutils.raw_memcpy(builder, copy, args[0], cgutils.intp_t(1), signature.args[0].size)
    return _iterator(context, builder, signature.return_type, copy, cgutils.intp_t(0))


@lower_builtin("iternext", _Iterator)
@imputils.iternext_impl(imputils.RefType.BORROWED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0].over
    iterator = context.make_helper(builder, signature.args[0], args[0])
    rest = builder.load(iterator.rest)
    is_set, one = kind == types.int64, rest.type(1)
    end = rest.type(0) if is_set else _call(Place.__len__, context, builder, [kind], [iterator.over])
    goes_on = builder.icmp_signed("!=", rest, end)
    result.set_valid(goes_on)
    with builder.if_then(goes_on):
        if is_set:
            result.yield_(builder.cttz(rest, cgutils.true_bit))
            builder.store(builder.and_(rest, builder.sub(rest, one)), iterator.rest)
        else:
            nth = getattr(_class_of(kind), "_nth")  # noqa: B009
            result.yield_(_call(nth, context, builder, [kind, types.int64], [iterator.over, rest]))
            builder.store(builder.add(rest, one), iterator.rest)


# Sets of bits.


@intrinsic
def _count_ones(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _count_trailing_zeros(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def _count_leading_zeros(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctlz(args[0], cgutils.false_bit)


@intrinsic
def _deposit_above(_: Any, members: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(builder, bits.without_lowest, signature, args)
        word = args[0].type
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(word, [word, word]), "llvm.x86.bmi.pdep.64"
        )
        return builder.call(deposit, [builder.shl(word(-1), args[1]), args[0]])

    return types.int64(types.int64, types.int64), generate


_IN_ONE_INSTRUCTION: dict[Any, Any] = {
    **vectors.in_registers(),
    bits.count: lambda members: _count_ones(members),
    bits.lowest: lambda members: _count_trailing_zeros(members),
    bits.highest: lambda members: 63 - _count_leading_zeros(members),
    bits.without_lowest: lambda members, count: _deposit_above(members, count),
}

# numba works these out afresh at each use, and a position has some hundreds of cells.
types.Record.dtype = property(cache(types.Record.dtype.fget))
types.Record.__repr__ = cache(types.Record.__repr__)
