"""Run some of a lesson's own cells, so that a test of its claims uses the code that it shows."""

import io
from contextlib import redirect_stdout
from types import SimpleNamespace

from tests.support.lessons import code_cells, lesson, read


def run_cells(number, *ids):
    """The names that the lesson's imports and then these cells define."""
    cells, names = code_cells(read(lesson(number))), {}
    sources = {cell.id: cell.source for cell in cells}
    with redirect_stdout(io.StringIO()):
        for source in [cells[0].source, *(sources[each] for each in ids)]:
            exec(source, names)
    return SimpleNamespace(**names)
