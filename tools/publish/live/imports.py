"""What the lessons and courselib import, read from their sources."""

import ast
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

import courselib
from tools.publish.sources import read


def _statements(sources: Iterable[str]) -> list[str]:
    found = []
    for source in sources:
        with suppress(SyntaxError):  # a lesson may have a cell for its reader to mend
            found += [
                ast.unparse(node) for node in ast.walk(ast.parse(source)) if _is_absolute(node)
            ]
    return list(dict.fromkeys(found))


def _is_absolute(node: ast.AST) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)


def lesson_imports(lesson: Path) -> list[str]:
    """Its import statements. IPython first turns the likes of `cl.mdl??` into Python."""
    cells = [cell.source for cell in read(lesson).cells if cell.cell_type == "code"]
    return _statements(map(TransformerManager().transform_cell, cells))


def library_imports() -> list[str]:
    """courselib's import statements, even those that wait inside a function."""
    paths = sorted(Path(courselib.__file__).parent.rglob("*.py"))
    return _statements(path.read_text(encoding="utf-8") for path in paths)


def modules_loaded_by(statements: Iterable[str]) -> set[str]:
    """The top-level modules that a fresh Python holds after these statements."""
    program = "\n".join([*statements, "import sys", "print(*sys.modules)"])
    names = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    return {name.partition(".")[0] for name in names}
