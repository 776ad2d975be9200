"""Small courses and decks to try things on."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.publish import slides
from tools.publish.course import read_course


def write_lesson(folder, stem, *cells):
    """A lesson whose title is made from its name: 07_trial is "7. Trial"."""
    (folder / "notebooks").mkdir(exist_ok=True)
    heading = new_markdown_cell(f"# {int(stem[:2])}. {stem[3:].capitalize()}")
    path = folder / "notebooks" / f"{stem}.ipynb"
    nbformat.write(new_notebook(cells=[heading, *cells]), path)
    return path


def trial_deck(folder, text, outputs=None, stem="00_trial"):
    """A deck's file, beside a lesson that has a cell for each of these outputs, by id."""
    cells = [new_code_cell(id=name, outputs=[shown]) for name, shown in (outputs or {}).items()]
    write_lesson(folder, stem, *cells)
    (folder / "decks").mkdir(exist_ok=True)
    deck = folder / "decks" / f"{stem}.md"
    deck.write_text(text, encoding="utf-8", newline="")
    return deck


def trial_course(folder, lessons, title="Trials", lecturer=""):
    settings = f"title = {title!r}\nlecturer = {lecturer!r}\nlessons = {lessons}\n"
    (folder / "course.toml").write_text(settings, encoding="utf-8")
    return read_course(folder)


def build_course(course):
    slides.build(course.root / "slides", course.decks, course=course)
    return course.root / "slides"


def displayed(view):
    return new_output("display_data", view._repr_mimebundle_())
