"""A Sphinx extension that lands a link to a lesson on the step that it means."""

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform


def _anchors(env: BuildEnvironment, page: str) -> dict[str, tuple[int, str, str]]:
    """MyST's table of what may follow # in a link to a page: (line, id, text) for each."""
    return env.metadata[page].setdefault("myst_slugs", {})


def name_the_steps(app: Sphinx, document: nodes.document) -> None:
    page = app.env.docname
    if not page.startswith("notebooks/"):
        return
    anchors = _anchors(app.env, page)
    for section in document.findall(nodes.section):
        heading = section[0].astext()
        in_jupyter = heading.replace(" ", "-")
        anchors.setdefault(in_jupyter, (0, section["ids"][0], heading))
        own = [part for part in section.children if not isinstance(part, nodes.section)]
        errata = [  # a note that starts "The slides differ here"
            p for p in own if isinstance(p, nodes.block_quote) and " here" in p.astext()[:40]
        ]
        if len(errata) == 1:
            errata[0]["ids"].append(f"erratum-{section['ids'][0]}")
            anchors.setdefault(f"erratum {in_jupyter}", (0, errata[0]["ids"][-1], heading))


class AimAtSteps(SphinxPostTransform):
    """Resolves a link within a lesson, and leads one in a list of errata to the note on it."""

    default_priority = 8  # just before MyST resolves links

    def run(self) -> None:
        for link in self.document.findall(pending_xref):
            if link["reftarget"] in _anchors(self.env, link["refdoc"]):
                within = {"reftarget": link["refdoc"], "reftargetid": link["reftarget"]}
                link.attributes |= {"refdomain": "doc", **within}
            note = f"erratum {link.get('reftargetid')}"
            if _among_errata(link) and note in _anchors(self.env, link["reftarget"]):
                link["reftargetid"] = note


def _among_errata(node: nodes.Element | None) -> bool:
    return node is not None and ("errata" in node["ids"] or _among_errata(node.parent))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", name_the_steps, priority=150)
    app.add_post_transform(AimAtSteps)
    return {"parallel_read_safe": True}
