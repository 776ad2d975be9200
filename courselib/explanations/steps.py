"""The frame that every explanation shares, and the tables that several of them use."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from courselib.contingency import Contingency
from courselib.labels import Census, Partition
from courselib.measures.catalogue import PerMeasure
from courselib.views.formula import as_html, as_text
from courselib.views.grid import MOST_COLUMNS, MOST_ROWS, Grid, format_all
from courselib.views.palette import ACCENT, tint
from courselib.views.typesetting import Language
from courselib.views.view import Block, View, blocks_as_html, blocks_as_text, frame_grid

Step = tuple[str, *tuple[Block, ...]]  # what is done, then the formulas and tables that show it
# Each is given a score's working and its printed value.
STEPS: PerMeasure[Callable[[Any, str], Iterator[Step]]] = PerMeasure("steps")

MOST_TERMS, MOST_MEMBERS = 6, 12
CARD = f"border-left:4px solid {ACCENT};padding:2px 0 2px 16px;margin:4px 0;line-height:1.45"
BADGE = f"background-color:{tint(ACCENT, 0.22)};border-radius:4px;padding:1px 8px"


@dataclass(eq=False, repr=False)
class Explanation(View):
    title: str
    value: str
    direction: str
    steps: Sequence[Step]
    about: str = ""  # the clustering's name

    def _repr_html_(self) -> str:
        about = self.about and f" for {as_html(self.about)}"
        heading = (
            f'<div class="cl-heading"><b style="font-size:1.2em">{self.title} '
            f'<span style="{BADGE}">{self.value}</span>{about}</b> '
            f'<span style="opacity:0.75">{self.direction}</span></div>'
        )
        steps = "".join(
            f'<div class="cl-step" style="margin-top:12px"><b style="{BADGE}">{number}</b> '
            f"{as_html(action)}{blocks_as_html(blocks)}</div>"
            for number, (action, *blocks) in enumerate(self.steps, start=1)
        )
        return f'<div class="cl-explanation" style="{CARD}">{heading}{steps}</div>'

    def __repr__(self) -> str:
        parts = [self._heading()]
        for number, (action, *blocks) in enumerate(self.steps, start=1):
            caption = textwrap.fill(f"{number}. {as_text(action)}", 96, subsequent_indent="   ")
            parts.append(f"{caption}\n{textwrap.indent(blocks_as_text(blocks), '   ')}".rstrip())
        return "\n\n".join(parts)

    def _heading(self) -> str:
        direction = self.direction and f" ({self.direction})"
        about = self.about and f", for {as_text(self.about)}"
        return f"{self.title} = {self.value}{direction}{about}"

    def _typeset(self, language: Language) -> Iterator[str]:
        yield language.bold(language.text(self._heading()))
        for number, (action, *blocks) in enumerate(self.steps, start=1):
            yield f"{language.bold(f'{number}.')} {language.inline(action)}"
            yield from map(language.block, blocks)


def added(*factors: Any, pattern: str = "{}", digits: int = 4) -> str:
    """A sum written out, each term made by filling `pattern` with one value from each array.

    >>> added([1, 2], [0.5, 0.25], pattern="{} × {}", digits=2)
    '1 × 0.50 + 2 × 0.25'
    """
    columns = [format_all(factor[:MOST_TERMS], digits) for factor in factors]
    terms = [pattern.format(*values) for values in zip(*columns, strict=True)]
    hidden = len(factors[0]) - len(terms)
    return " + ".join(terms).replace("+ -", "- ") + (f" + … ({hidden:,} more)" if hidden else "")


def members(clusters: Partition, terms: np.ndarray | None = None) -> list[str]:
    """For each cluster shown, its documents by name, each with its term if there is one."""
    listed, edges = [], clusters.members.indptr
    for cluster in range(min(clusters.k, MOST_ROWS)):
        rows = clusters.members.indices[edges[cluster] : edges[cluster + 1]][:MOST_MEMBERS]
        names = [f"{'#' * (clusters.index is None)}{name}" for name in clusters.documents[rows]]
        if terms is not None:
            values = format_all(terms[rows], 3)
            names = [f"{name}\u00a0{value}" for name, value in zip(names, values, strict=True)]
        hidden = clusters.sizes[cluster] - len(rows)
        listed.append(", ".join(names) + (f" and {hidden:,} more" if hidden else ""))
    return listed


def by_cluster(clusters: Census | Partition, *columns: tuple[str, Any], **options: Any) -> Grid:
    return Grid("cluster", clusters.names, [("size", clusters.sizes), *columns], **options)


def by_attribute(w: Any, values: np.ndarray, **options: Any) -> Grid:
    """Clusters × attributes, from the corner of that table which a working has kept."""
    columns = list(zip(w.attributes, values.T, strict=False))
    shape = w.clusters.k, len(w.attributes)
    return Grid("cluster", w.clusters.names, columns, digits=3, shape=shape, **options)


def by_cell(table: Contingency, cells: np.ndarray, **options: Any) -> Grid:
    """Classes × clusters."""
    shape = len(table.classes), len(table.clusters)
    return frame_grid(table.to_frame(cells, most=MOST_ROWS), shape=shape, **options)


def counts(table: Contingency, **options: Any) -> Grid:
    """The contingency table with its totals."""
    grid = by_cell(table, table.counts, **options)
    grid.footer = ["all", *table.cluster_sizes[:MOST_COLUMNS]]
    if len(table.clusters) < MOST_COLUMNS:
        grid.columns = [*grid.columns, ("all", table.class_sizes)]
        grid.footer = [*grid.footer, table.n]
    return grid
