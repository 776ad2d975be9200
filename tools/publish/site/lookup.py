"""A Sphinx extension for the reader who looks something up: the glossary, and search by name."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.publish.relinking import LINK, is_left_out
from tools.publish.sources import COURSE

GLOSSARY, MEASURES = "docs/glossary", "docs/measures"
TERM = re.compile(rf"^\| *{LINK}.*\n?", re.M)


def glossary() -> str:
    """docs/glossary.md, with the terms of the lessons in use. It is empty if they have none."""
    path = COURSE.root / f"{GLOSSARY}.md"
    page = path.read_text(encoding="utf-8") if path.is_file() else ""
    page = TERM.sub(lambda term: "" if is_left_out(term["address"]) else term[0], page)
    return page if TERM.search(page) else ""


def fill_glossary(app: Sphinx, page: str, source: list[str]) -> None:
    if page == GLOSSARY:
        source[0] = glossary()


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
