"""A Sphinx extension that lands a link to a lesson on the step that it means."""

import re

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform


def _anchors(app: Sphinx, page: str) -> dict[str, tuple[int, str, str]]:
    """MyST's table of what may follow # in a link to a page: (line, id, text) for each."""
    return app.env.metadata[page].setdefault("myst_slugs", {})


def name_the_steps(app: Sphinx, document: nodes.document) -> None:
    page = app.env.docname
    if not page.startswith("notebooks/"):
        return
    anchors = _anchors(app, page)
    for section in document.findall(nodes.section):
        heading = section[0].astext()
        in_jupyter = heading.replace(" ", "-")
        anchors.setdefault(in_jupyter, (0, section["ids"][0], heading))
        own = [part for part in section.children if not isinstance(part, nodes.section)]
        errata = [
            p for p in own if isinstance(p, nodes.block_quote) and " here." in p.astext()[:40]
        ]
        if len(errata) == 1:
            errata[0]["ids"].append(f"erratum-{section['ids'][0]}")
            anchors.setdefault(f"erratum {in_jupyter}", (0, errata[0]["ids"][-1], heading))
        code = "\n".join(one.astext() for part in own for one in part.findall(nodes.literal_block))
        for function in re.findall(r"\bcl\.(\w+)", code):
            anchors.setdefault(f"call {function}", (0, section["ids"][0], heading))


class AimAtSteps(SphinxPostTransform):
    """An erratum leads to the note on it, and a measure to where its lesson first calls it."""

    default_priority = 8  # just before MyST resolves links

    def run(self) -> None:
        for link in self.document.findall(pending_xref):
            if link["reftarget"] in self.env.metadata[link["refdoc"]].get("myst_slugs", {}):
                within = {"reftarget": link["refdoc"], "reftargetid": link["reftarget"]}
                link.attributes |= {"refdomain": "doc", **within}  # to a step of this same lesson
            if link.get("refdomain") == "doc" and link["reftarget"].startswith("notebooks/"):
                closer = self._closer_anchor(link)
                if closer in self.env.metadata[link["reftarget"]].get("myst_slugs", {}):
                    link["reftargetid"] = closer

    def _closer_anchor(self, link: pending_xref) -> str | None:
        around = [link]
        while around[-1].parent is not None:
            around.append(around[-1].parent)
        if any("errata" in node["ids"] for node in around):
            return f"erratum {link['reftargetid']}"
        if link["refdoc"] == "docs/measures" and not link["reftargetid"]:
            entry = next(node for node in around if isinstance(node, nodes.row | nodes.section))
            call = next(entry.findall(nodes.literal)).astext()
            return f"call {call.removeprefix('cl.').partition('(')[0]}"
        return None


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", name_the_steps, priority=150)
    app.add_post_transform(AimAtSteps)
    return {"parallel_read_safe": True}
