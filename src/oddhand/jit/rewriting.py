"""Turning a function as an author writes it into one that numba compiles.

Event calls are dropped; `super()`, class constants and references to moves and phases are resolved; a choice
among words becomes a number; and `sum(... for ...)` and its like become loops. Line numbers are kept.
"""

import ast
import inspect
import linecache
import warnings
from collections.abc import Mapping
from functools import cache, reduce
from types import CodeType, FunctionType
from typing import Any, cast

import numpy as np

from oddhand.core.errors import GameError
from oddhand.core.state import CardGame
from oddhand.jit.cache import EVENT_CALLS

# For each, the start and the step of a loop that does the same.
_REDUCTIONS = {
    "sum": ("total = 0", "total += ITEM"),
    "any": ("total = False", "if ITEM: return True"),
    "all": ("total = True", "if not ITEM: return False"),
    "max": ("total = -(1 << 62)", "total = _jit_max(total, ITEM)"),
    "min": ("total = 1 << 62", "total = _jit_min(total, ITEM)"),
}
# The modules whose compiled code has no negative index.
_NEVER_FROM_THE_END = tuple(f"oddhand.core.{name}" for name in ("places", "rng", "encoding"))
_ALLOCATING = {
    ast.List: "a list",
    ast.ListComp: "a list",
    ast.Dict: "a dict",
    ast.DictComp: "a dict",
    ast.Set: "a set",
    ast.SetComp: "a set",
    ast.JoinedStr: "a text",
    ast.GeneratorExp: "a generator",
    ast.Yield: "a generator",
}


# numba would compile and optimise a function of its own for each use of `max`, `min` and `int`.


def _greater(one: Any, other: Any) -> Any:
    return other if other > one else one


def _lesser(one: Any, other: Any) -> Any:
    return other if other < one else one


class CannotCompile(Exception):
    """Says where in the author's code, and why."""

    def __init__(self, message: str, is_lasting: bool = True) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting  # False if the same code may compile in another process.


def rewritten(function: FunctionType, classes: Mapping[str, type]) -> FunctionType:
    """`classes` holds the class of each parameter that is a position or a place."""
    tree = _tree_of(function)
    if tree is None:
        return function
    names = {**function.__globals__, "_jit_max": _greater, "_jit_min": _lesser}
    names.update(
        zip(function.__code__.co_freevars, (c.cell_contents for c in function.__closure__ or ()), strict=True)
    )
    rewriter = _Rewriter(function, classes, names)
    tree.body = [rewriter.visit(statement) for statement in tree.body]
    tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
    for parameter in (*tree.args.posonlyargs, *tree.args.args):
        parameter.annotation = None
    module = ast.fix_missing_locations(ast.Module([*rewriter.helpers, tree], []))
    defined: dict[str, Any] = {}
    exec(compile(module, function.__code__.co_filename, "exec"), names, defined)
    result: FunctionType = defined.pop(tree.name)
    names.update(defined)
    result.__defaults__, result.__qualname__ = function.__defaults__, function.__qualname__
    for helper in defined.values():
        helper.is_rewritten = True
    return result


def _tree_of(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not source or code.co_name == "<lambda>" or hasattr(function, "is_rewritten"):
        return None
    found = _functions_in(source, code.co_filename).get((code.co_name, code.co_firstlineno))
    # pytest and notebooks compile a file in their own ways, so the names and constants are compared.
    if found is None or _outline(found[1]) != _outline(code):
        raise CannotCompile(f"{code.co_filename} has changed since it was loaded.", is_lasting=False)
    text, first = found[0], code.co_firstlineno
    indent = "if 1:\n" if text[0].isspace() else ""
    statement: Any = ast.increment_lineno(ast.parse(indent + text), first - 1 - bool(indent)).body[0]
    return cast(ast.FunctionDef, statement.body[0] if indent else statement)


@cache
def _functions_in(source: str, filename: str) -> dict[tuple[str, int], tuple[str, CodeType]]:
    """Each function's text and code, by its name and first line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            codes = [compile(tree, filename, "exec", dont_inherit=True)]
    except SyntaxError:
        return {}
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    by_start, lines = {(code.co_name, code.co_firstlineno): code for code in codes}, source.split("\n")
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            start = node.name, min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            if start in by_start:
                found[start] = "\n".join(lines[start[1] - 1 : node.end_lineno]), by_start[start]
    return found


def _outline(code: CodeType) -> tuple[Any, ...]:
    numbers = [constant for constant in code.co_consts if isinstance(constant, int | float)]
    return code.co_names, code.co_varnames, numbers


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, classes: Mapping[str, type], names: dict[str, Any]) -> None:
        self._code, self._names = function.__code__, names
        self._classes = classes
        self._games: dict[str, Any] = {
            name: kind for name, kind in classes.items() if issubclass(kind, CardGame)
        }
        self._locals = {*self._code.co_varnames, *self._code.co_cellvars}
        self.helpers: list[ast.stmt] = []

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        call = node.value
        if isinstance(call, ast.Call) and self._member(call.func) in EVENT_CALLS:
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        """Compiled code cannot build a message."""
        texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
        has_values = any(isinstance(part, ast.JoinedStr) for part in ast.walk(node))
        problem = f" {texts[0]!s}" if len(texts) == 1 and not has_values else ""
        message = f"The game broke one of its own rules.{problem} `oddhand check` shows where."
        return ast.copy_location(
            ast.Raise(ast.Call(self._global(GameError), [ast.Constant(message)], [])), node
        )

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_If(self, node: ast.If) -> Any:
        """numba loses the value of `if x := ...`, so that becomes two statements."""
        self.generic_visit(node)
        if not isinstance(node.test, ast.NamedExpr):
            return node
        assignment = ast.copy_location(ast.Assign([node.test.target], node.test.value), node)
        node.test = ast.Name(node.test.target.id, ast.Load())
        return ast.copy_location(ast.If(ast.Constant(True), [assignment, node], []), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super"), []), name)):
                first = self._code.co_varnames[0]
                order = self._classes[first].__mro__
                later = order[order.index(self._names["__class__"]) + 1 :]
                node.func = self._global(next(vars(kind)[name] for kind in later if name in vars(kind)))
                node.args.insert(0, ast.Name(first, ast.Load()))
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items], []) if name in _REDUCTIONS:
                return ast.copy_location(self._loop(name, items), node)
            case ast.Call(ast.Name("max" | "min" as name), [field], []) if self._member(field):
                each: Any = ast.parse(f"(_item for _item in {ast.unparse(field)})", mode="eval").body
                for part in ast.walk(each):
                    ast.copy_location(part, field)
                return ast.copy_location(self._loop(name, each), node)
            case ast.Call(ast.Name("max" | "min" as name), [_, _, *_], []) if self._is_built_in(name, node):
                choose = ast.Name("_jit_max" if name == "max" else "_jit_min", ast.Load())
                values: list[ast.expr] = [self.visit(argument) for argument in node.args]
                return ast.copy_location(reduce(lambda *pair: ast.Call(choose, list(pair), []), values), node)
            case ast.Call(ast.Name("print")):
                raise self._refusal(node, "compiled code cannot print")
            case ast.Call(ast.Name("int"), [_], []) if self._is_built_in("int", node):
                node.func = self._global(np.int64)
        name = self._member(node.func)
        if name and inspect.isfunction(inspect.getattr_static(self._game(node.func), name, None)):
            # A method that is called, and not handed to `offer` or `enter`.
            node.args = [self.visit(argument) for argument in node.args]
            node.keywords = [self.visit(keyword) for keyword in node.keywords]
            return node
        return self.generic_visit(node)

    def _is_built_in(self, name: str, call: ast.Call) -> bool:
        is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
        return name not in self._locals and name not in self._names and not is_starred

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        name = self._member(node.left)
        option = self._game(node.left).schema.options.get(name) if name else None
        if not option or not option.choices:
            return self.generic_visit(node)
        words = getattr(node.comparators[0], "elts", node.comparators)
        for word in words:
            if not isinstance(word, ast.Constant) or word.value not in option.choices:
                raise self._refusal(node, f"{name} can only be compared with {' or '.join(option.choices)}")
            word.value = option.choices.index(word.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        name = self._member(node.value)
        is_from_start = not isinstance(node.slice, ast.Slice | ast.UnaryOp)
        if name and name in self._game(node.value).schema.fields and is_from_start:
            node.slice = self.visit(node.slice)
        else:
            self.generic_visit(node)
        # numba allows for a negative index at every use, which costs a tenth of a random game's time.
        is_seat = name and ast.unparse(node.slice) in ("seat", "self.to_move", "state.to_move")
        is_engines = self._names["__name__"] in _NEVER_FROM_THE_END and not isinstance(node.slice, ast.Slice)
        if is_seat or is_engines:
            node.slice = ast.Call(self._global(np.uint64), [node.slice], [])
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        name = self._member(node)
        if not name:
            return self.generic_visit(node)
        game = self._game(node)
        if name not in game.schema.fields and name not in game.schema.options:
            return ast.copy_location(self._constant(node, game, name), node)
        option, field = game.schema.options.get(name), game.schema.fields.get(name)
        if option and not option.is_number:
            use = (
                "only compared with its choices"
                if option.choices
                else "read only in set_up, into a lasting field"
            )
            raise self._refusal(node, f"the option {name} is not a number, so it can be {use}")
        if not isinstance(node.ctx, ast.Load):
            if field and (field.per_seat or field.size or field.place):
                raise self._refusal(node, f"{name} is replaced whole. Assign its entries, and move cards")
            return node
        if game.min_players == game.max_players:
            return ast.copy_location(ast.Constant(game.max_players), node) if name == "players" else node
        if field and field.per_seat:
            # A packed field has room for the largest table.
            players = ast.Attribute(node.value, "players", ast.Load())
            return ast.copy_location(ast.Subscript(node, ast.Slice(upper=players), ast.Load()), node)
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if type(node) in _ALLOCATING:
            advice = "Use a tuple, a set of bits or a loop"
            raise self._refusal(node, f"compiled code cannot build {_ALLOCATING[type(node)]}. {advice}")
        return super().generic_visit(node)

    def _constant(self, node: ast.Attribute, game: Any, name: str) -> ast.expr:
        if not isinstance(node.ctx, ast.Load) or not hasattr(game, name):
            raise self._refusal(node, f"{name} is not a declared field")
        if name in game.schema.verbs:
            return self._global(game.schema.verbs[name].numbering)
        if name in game.schema.phases:
            return ast.Constant(game.schema.phases[name])
        if isinstance(member := inspect.getattr_static(game, name), property):
            return ast.Call(self._global(member.fget), [node.value], [])
        value = getattr(game, name)
        if isinstance(value, tuple | list) and all(isinstance(item, int) for item in value):
            return self._global(np.array(value, np.int64))
        return self._global(value)

    def _loop(self, reduction: str, items: ast.GeneratorExp) -> ast.expr:
        """A call of a new function that loops over the items."""
        start, step = _REDUCTIONS[reduction]
        own = {n.id for loop in items.generators for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
        outer = sorted({n.id for n in ast.walk(items) if isinstance(n, ast.Name)} & self._locals - own)
        name = f"_{reduction}_at_{items.lineno}_{items.col_offset}"
        lines, self._locals = (
            [f"def {name}({', '.join(outer)}):", f" {start.replace('total', '_total')}"],
            self._locals | own,
        )
        for loop in items.generators:
            lines.append(
                f"{' ' * (len(lines) - 1)}for {ast.unparse(loop.target)} in {self._text(loop.iter)}:"
            )
            for test in loop.ifs:
                lines.append(f"{' ' * (len(lines) - 1)}if {self._text(test)}:")
        step = step.replace("total", "_total").replace("ITEM", f"({self._text(items.elt)})")
        helper = ast.parse("\n".join([*lines, " " * (len(lines) - 1) + step, " return _total"])).body[0]
        for part in ast.walk(helper):
            ast.copy_location(part, items)
        self.helpers.append(helper)
        return ast.Call(ast.Name(name, ast.Load()), [ast.Name(given, ast.Load()) for given in outer], [])

    def _text(self, node: ast.expr) -> str:
        return ast.unparse(self.visit(node))

    def _member(self, node: ast.expr) -> str:
        """The attribute's name, if the node is an attribute of a position."""
        match node:
            case ast.Attribute(ast.Name(owner), name) if owner in self._games:
                return name
        return ""

    def _game(self, node: Any) -> Any:
        return self._games[node.value.id]

    def _global(self, value: object) -> ast.Name:
        name = f"_constant_{len(self._names)}"
        self._names[name] = value
        return ast.Name(name, ast.Load())

    def _refusal(self, node: Any, problem: str) -> CannotCompile:
        return CannotCompile(f"{self._code.co_filename}, line {node.lineno}: {problem}.")
