"""The table of classes against clusters, which every external measure reads."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from courselib.labels import Labels, Partition, read_labels


@dataclass(frozen=True, eq=False)
class Contingency:
    """The non-empty cells: `counts[c]` documents of class `rows[c]` are in cluster `columns[c]`.

    There are never more such cells than documents, however many classes and clusters there are.
    """

    counts: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    classes: pd.Index
    clusters: pd.Index
    class_sizes: np.ndarray
    cluster_sizes: np.ndarray
    n: int
    name: Hashable  # of the clustering

    def to_frame(self, cells: np.ndarray | None = None, most: int | None = None) -> pd.DataFrame:
        """Lay out the counts, or another value per cell, in at most `most` rows and columns."""
        cells = self.counts if cells is None else cells
        classes, clusters = self.classes[:most], self.clusters[:most]
        shown = (self.rows < len(classes)) & (self.columns < len(clusters))
        grid = np.zeros((len(classes), len(clusters)), dtype=cells.dtype)
        grid[self.rows[shown], self.columns[shown]] = cells[shown]
        return pd.DataFrame(grid, classes.rename("class"), clusters.rename("cluster"))


def contingency(classes: Labels, clusters: Labels) -> Contingency:
    """Count the documents of each class in each cluster.

    >>> contingency(["A", "A", "B"], [0, 1, 1]).to_frame().to_numpy().tolist()
    [[1, 1], [0, 1]]
    """
    actual = read_labels(classes, "classes")
    found = read_labels(clusters).aligned_to(actual.index, len(actual), "classes")
    if actual not in found.crossings:  # so that the measures in one `evaluate` share the pass
        found.crossings[actual] = _count(actual, found)
    return found.crossings[actual]


def _count(classes: Partition, clusters: Partition) -> Contingency:
    height, width = len(classes.slot_names), len(clusters.slot_names)
    if height * width <= len(classes):
        cell_of_document = classes.slots * width
        cell_of_document += clusters.slots
        every_cell = np.bincount(cell_of_document)
        cells = np.flatnonzero(every_cell)
        counts = every_cell[cells]
    else:  # with so many cells, their numbers can outgrow a browser's 32-bit indexes
        cell_of_document = classes.slots.astype(np.int64, copy=False) * width + clusters.slots
        cells, counts = np.unique(cell_of_document, return_counts=True)
    rows, class_names, class_sizes = _margin(cells // width, counts, classes)
    columns, cluster_names, cluster_sizes = _margin(cells % width, counts, clusters)
    return Contingency(
        counts, rows, columns, class_names, cluster_names, class_sizes, cluster_sizes,
        len(classes), clusters.name,
    )  # fmt: skip


def _margin(
    slots: np.ndarray, counts: np.ndarray, groups: Partition
) -> tuple[np.ndarray, pd.Index, np.ndarray]:
    of_cells = Partition(slots.astype(np.intp, copy=False), groups.slot_names, None)
    return of_cells.codes, of_cells.names, of_cells.total(counts).astype(np.int64)
