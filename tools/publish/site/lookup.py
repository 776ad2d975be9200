"""A Sphinx extension for the reader who looks something up: the glossary, and search by name."""

import re
from functools import cache

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.publish.relinking import LINK, is_left_out
from tools.publish.sources import COURSE, read

GLOSSARY, MEASURES = "docs/glossary", "docs/measures"
SECTION = re.compile(r"^## Glossary\n(.*?)(?=^## |\Z)", re.M | re.S)


@cache
def glossary() -> str:
    """The terms of the lessons in use, from the lesson that has them, even if that is left out."""
    for lesson in [*COURSE.lessons, *COURSE.unused]:
        cells = read(lesson).cells
        prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        if section := SECTION.search(prose):
            return _moved_to_docs(section[1], lesson.name)
    return ""


def _moved_to_docs(section: str, lesson: str) -> str:
    text = re.sub(r"\]\((?=\d\d_)", "](../notebooks/", section.replace("](#", f"]({lesson}#"))
    terms = {line: re.match(rf"\| *{LINK}", line) for line in text.splitlines()}
    dropped = {line for line, term in terms.items() if term and is_left_out(term["address"])}
    rows = [line for line in text.splitlines() if line not in dropped]
    table = next((at for at, line in enumerate(rows) if line.startswith("|")), 0)
    return "\n".join(rows[table:])  # what stands above the table speaks of its own lesson


def fill_glossary(app: Sphinx, page: str, source: list[str]) -> None:
    if page == GLOSSARY:
        source[0] = (
            f"# Glossary\n\n[The measures](measures.md) have their own page.\n\n{glossary()}"
        )


def index_names(app: Sphinx, document: nodes.document) -> None:
    """Search then puts a measure or a term first, and leads to it, for any word of its name.

    Left to itself, it finds a heading only if the query is at least half as long.
    """
    page, named = app.env.docname, []
    if page == MEASURES:
        entries = (s for s in document.findall(nodes.section) if not s.next_node(nodes.section))
        named = [(entry[0].astext(), entry) for entry in entries]
    elif page == GLOSSARY:
        named = [
            (row[0].astext(), row[0]) for body in document.findall(nodes.tbody) for row in body
        ]
    for name, place in named:
        if not place["ids"]:
            place["ids"].append(nodes.make_id(f"term {name}"))
        function = re.findall(r"^cl\.(\w+)\(", place.astext(), re.MULTILINE)[:1]
        keys = sorted({name, *function, *re.findall(r"\w{3,}", name)})
        document += addnodes.index(
            entries=[("single", k, place["ids"][0], "main", None) for k in keys]
        )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", fill_glossary, priority=100)  # before its links are looked at
    app.connect("doctree-read", index_names)
    return {"parallel_read_safe": True}
