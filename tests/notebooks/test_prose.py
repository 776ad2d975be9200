"""nbval reads no prose. These tests check that a number quoted in a lesson is one computed.

A number passes if, rounded as it is quoted, it stands in the code or the output of a cell beside
it. Any other must lie in a phrase that `quoted()`, in the lesson's file under claims/, builds from
a computed value.
"""

import re
from importlib import import_module

import pytest

from tests.support.lessons import LESSONS, lesson, output_text, prose, read

CELLS_ABOVE, CELLS_BELOW = 2, 1
SMALL = 20  # whole numbers up to this name pages, nodes and lessons, or stand in formulas
NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(%| per cent| million)?")
UNITS = {"": 1, "%": 0.01, " per cent": 0.01, " million": 1e6}
QUESTION = re.compile(r"\*\*\d+\.\d+ [A-Z]")  # an exercise brings numbers of its own
READING = "further-reading"  # its numbers are years and chapters
NAMES = re.compile(r'\]\(.*?\)|\("\d+\.\d+"|[Ee]xercises? \d+\.\d+|\b(?:19|20)\d\d\)')

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def phrases_of(path):
    return list(import_module(f"tests.notebooks.claims.test_{path.stem}").quoted())


def values_in(cells):
    text = "\n".join(f"{cell.source}\n{output_text(cell)}" for cell in cells)
    text += re.sub(r"(?<=\d)[_,](?=\d{3})", "", text)
    return [
        float(f"{whole.replace(',', '')}.{decimals or 0}") * UNITS[unit]
        for whole, decimals, unit in NUMBER.findall(text)
    ]


def nearest(cells, count):
    """The first cells, until `count` of them have shown something."""
    for cell in cells:
        if count:
            yield cell
            count -= bool(cell.outputs)


def unsupported(notebook, phrases):
    """The numbers in a notebook's prose that nothing computes, each with its cell's id."""
    found = []
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type != "markdown" or QUESTION.match(cell.source) or cell.id == READING:
            continue
        above, below = (
            [other for other in side if other.cell_type == "code"]
            for side in (notebook.cells[:position], notebook.cells[position:])
        )
        beside = [*nearest(above[::-1], CELLS_ABOVE), *nearest(below, CELLS_BELOW)]
        values, text = values_in(beside), cell.source
        for phrase in sorted(phrases, key=len, reverse=True):
            text = text.replace(phrase, " ")
        for number in NUMBER.finditer(NAMES.sub(" ", text)):
            whole, decimals, unit = number.groups("")
            quoted = float(f"{whole.replace(',', '')}.{decimals or 0}")
            if not decimals and not unit and quoted <= SMALL:
                continue
            slack = 0.5 * 10 ** -len(decimals) + 1e-9
            if not any(abs(value / UNITS[unit] - quoted) <= slack for value in values):
                found.append(f"{cell.id}: {number[0]}")
    return found


@each_lesson
def test_every_number_in_the_prose_is_computed(path):
    assert unsupported(read(path), phrases_of(path)) == []


@each_lesson
def test_every_computed_phrase_is_in_the_prose(path):
    text = prose(path)
    assert [phrase for phrase in phrases_of(path) if phrase not in text] == []


@pytest.mark.parametrize(
    ("true", "false"), [("or 0.636", "or 0.637"), ("falls to 0.3283", "falls to 0.3238")]
)
def test_a_falsified_number_is_noticed(true, false):
    notebook = read(lesson(3))
    (cell,) = (cell for cell in notebook.cells if true in cell.source)
    cell.source = cell.source.replace(true, false)
    assert unsupported(notebook, phrases_of(lesson(3))) == [f"{cell.id}: {false.split()[-1]}"]
