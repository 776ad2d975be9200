"""A Sphinx extension that makes pages written for GitHub and Jupyter work as a site."""

import re
import string
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import download_reference, pending_xref
from sphinx.application import Sphinx

from tools.publish.relinking import for_students, relinked
from tools.publish.sources import COURSE

LOOK_UP = ["docs/measures", "docs/api", "docs/glossary", "docs/errata"]
PUNCTUATION = f"[{re.escape(string.punctuation)}]"  # any of which Markdown may act on


def follow_the_course(app: Sphinx, page: str, source: list[str]) -> None:
    if page.startswith("notebooks/"):
        source[0] = for_students(f"{Path(page).name}.ipynb", source[0].encode()).decode()
    else:
        source[0] = relinked(source[0])


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    """The README takes the title that course.toml gives, and lists every page for the sidebar."""
    if page != app.config.root_doc:
        return
    title = re.sub(PUNCTUATION, r"\\\g<0>", COURSE.title)
    source[0] = f"# {title}\n" + re.sub(r"\A# .*", "", source[0])
    lessons = [f"notebooks/{lesson.stem}" for lesson in COURSE.lessons]
    look_up = [name for name in LOOK_UP if name in app.env.found_docs]
    rest = app.env.found_docs - {page, *lessons, *look_up}
    manual = sorted(rest, key=lambda name: (not name.startswith("docs/"), name))
    for caption, pages in {"Lessons": lessons, "Look up": look_up, "Manual": manual}.items():
        listed = "\n".join(pages)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{listed}\n```\n"


def link_to_other_files(app: Sphinx, document: nodes.document) -> None:
    """A file that is no page becomes a download, and a folder, having no address, plain text.

    A link to what does not exist is left alone, to fail the build.
    """
    for link in list(document.findall(pending_xref)):
        if link["reftype"] != "myst" or link["reftarget"] in app.env.found_docs:
            continue
        if link.get("refdomain") == "doc":
            for suffix in app.config.source_suffix:
                if (app.srcdir / (path := link["reftarget"] + suffix)).is_file():
                    link.replace_self(download_reference("", "", *link, reftarget=f"/{path}"))
        elif (Path(document["source"]).parent / link["reftarget"]).is_dir():
            link.replace_self(link.children)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", follow_the_course, priority=200)
    app.connect("source-read", add_contents)
    app.connect("doctree-read", link_to_other_files, priority=100)  # before downloads are collected
    return {"parallel_read_safe": True}
