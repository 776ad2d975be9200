"""Which of the statements above a cell must run before it.

It goes by statement, and not by cell, so that a board waits for no figure and no matplotlib.
"""

import ast
import dis
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import CodeType

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
GENERATOR = re.compile(r"(\w+) = [\w.]*(?:default_rng|RandomState|Random)\([^()]*\)")
ALTERING = re.compile(r"(partial_)?fit(_\w+)?|pop\w*|seed")  # methods, even if their value is used
EVERY_NAME = "*"  # what `from x import *` may bind


@dataclass(frozen=True, eq=False)
class Step:
    """One statement, or a whole cell."""

    code: str
    reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()  # whatever these were before no longer matters
    changes: frozenset[str] = frozenset()  # in place, or only on some condition
    asks: frozenset[str] = frozenset()  # in a cell's last line, `rows` of `rows.append(x)`
    is_import: bool = False
    is_definition: bool = False


def steps_of(source: str, *, whole: bool = False) -> list[Step]:
    """
    >>> [sorted(step.reads) for step in steps_of("a = b; c = a + d")]
    [['b'], ['a', 'd']]
    """
    try:
        statements = ast.parse(source).body
        parts = [statements] if whole else [[statement] for statement in statements]
        return [_step(part, last=statements[-1]) for part in parts if part]
    except (SyntaxError, ValueError):
        # Whatever needs this cell runs it, and so shows its reader the real mistake.
        likely = re.findall(r"^(?:def |class )?(\w+)", source, re.MULTILINE)
        return [Step(source, changes=frozenset(likely))]


def needed(above: Sequence[Step], target: Step) -> list[Step]:
    """Those of `above` on which `target` depends, in their order."""
    functions = {name: step.reads for step in above if step.is_definition for name in step.binds}
    wanted, found = _with_globals(target.reads, functions), []
    for step, altered in reversed(list(zip(above, alterations(above), strict=True))):
        if altered & wanted or EVERY_NAME in altered:
            found.append(step)
            wanted = (wanted - step.binds) | _with_globals(step.reads, functions)
    return found[::-1]


def alterations(steps: Sequence[Step]) -> Iterator[frozenset[str]]:
    """For each step, the names that it leaves different. A draw alters its random generator."""
    imported: set[str] = set()
    generators: set[str] = set()
    for step in steps:
        yield step.binds | step.changes | (step.asks - imported) | (step.reads & generators)
        if step.is_import:
            imported |= step.binds | step.changes
        generators |= set(GENERATOR.findall(step.code))


def _with_globals(names: frozenset[str], functions: dict[str, frozenset[str]]) -> frozenset[str]:
    """A function looks up its globals when it is called, which may be far below."""
    more = names.union(*(functions.get(name, ()) for name in names))
    return names if more == names else _with_globals(more, functions)


def _step(statements: list[ast.stmt], last: ast.stmt) -> Step:
    module = ast.Module(statements, type_ignores=[])
    reads, stores = _names(compile(module, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))
    binds = {name for statement in statements for name in _surely_bound(statement)}
    changes, asks = stores - binds, set()
    for node in _walk(module):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                changes |= _root(node)
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                changes.add(EVERY_NAME)
            case ast.Expr(value=ast.Call(func=ast.Name(id="print" | "display"))):
                pass
            case ast.Call(func=ast.Attribute(attr=method)) if ALTERING.fullmatch(method):
                changes |= _root(node.func)
            case ast.Expr(value=ast.Call(func=function)) if node is last:
                asks |= _root(function) if isinstance(function, ast.Attribute) else set()
            case ast.Expr(value=ast.Call(func=function, args=arguments)):
                changes = changes.union(*map(_root, [function, *arguments]))
    return Step(
        ast.unparse(module),
        *map(frozenset, (reads, binds, changes, asks)),
        is_import=all(isinstance(one, ast.Import | ast.ImportFrom) for one in statements),
        is_definition=any(isinstance(one, DEFINITIONS) for one in statements),
    )


def _names(code: CodeType) -> tuple[set[str], set[str]]:
    """The global names that it reads before it stores them, and those that it stores."""
    reads, stores = set(), set()
    for instruction in dis.get_instructions(code):
        name, kind = instruction.argval, instruction.opname
        if kind in ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME") and name not in stores:
            reads.add(name)
        if kind in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            stores.add(name)
        if isinstance(name, CodeType):
            reads |= _names(name)[0] - stores
    return reads, stores


def _surely_bound(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets=targets):
            names = (node for target in targets for node in ast.walk(target))
            return {n.id for n in names if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {name for one in aliases if (name := one.asname or one.name).isidentifier()}
    return {statement.name} if isinstance(statement, DEFINITIONS) else set()


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """What runs now, which a function's body does not."""
    yield node
    if not isinstance(node, DEFINITIONS):
        for child in ast.iter_child_nodes(node):
            yield from _walk(child)


def _root(node: ast.expr) -> set[str]:
    """`table`, of `table.loc["a"]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
