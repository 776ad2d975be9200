"""`assess`: from a user's data to a verdict, with the evidence for it."""

import os
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from courselib.files.preparation import Prepared
from courselib.labels import Partition, read_labels
from courselib.messages import name_some, require_count
from courselib.score import UndefinedError
from courselib.validation import wording
from courselib.validation.passages import Passage, save_page
from courselib.validation.proposal import exactly
from courselib.validation.recurrence import MOST_CLUSTERS
from courselib.validation.scrutiny import scrutinise
from courselib.validation.sources import prepared_from
from courselib.validation.structure import FEWEST_ROWS
from courselib.validation.valleys import can_be_parted, valleys
from courselib.validation.viewpoints import best_viewpoint


def assess(
    source: Any,
    *,
    clusters: Any = None,
    classes: Any = None,
    k: int | None = None,
    seed: int = 0,
    metric: str | None = None,
    **preparing: Any,
) -> "Assessment":
    """Are there clusters, how many, which can be trusted, and what are they?

    `source` is a `prepare` result, a matrix, or whatever `prepare(source, **preparing)` takes.
    `clusters` and `classes` name columns, or give a label for each row. With no clusters, it
    proposes up to 50, or makes exactly `k`. Unless `standardise` is given, and `metric`
    ("euclidean", "cosine" or "gower"), it decides those from the data.
    """
    prepared = prepared_from(source, {"clusters": clusters, "classes": classes}, preparing)
    if (n := len(prepared.names)) < FEWEST_ROWS:
        why = [note for note in prepared.notes if getattr(note, "topic", "") == "lost rows"]
        raise UndefinedError(
            " ".join([f"A report needs at least {FEWEST_ROWS} rows, not {n}.", *why])
        )
    given = _given(prepared, k)
    known = None if prepared.classes is None else _in_order(prepared.classes)
    may_scale = not isinstance(source, Prepared) and "standardise" not in preparing
    view = best_viewpoint(prepared, metric, may_scale, known, list(given.values()), seed)

    points, made = view.points, None
    if not given:
        made = view.proposal if k is None else exactly(k, points, view.test, view.proposal, seed)
    clusterings = given if made is None else {None: read_labels(made.clusters)}
    found = []
    for name, labels in clusterings.items():
        judged = None
        if made is None or (k is not None and view.proposal.found and not made.found):
            judged = valleys(points, labels, seed=seed) if can_be_parted(labels) else None
        is_apart = judged["parted"].all() if judged is not None else bool(made and made.is_apart)
        found.append(scrutinise(view.scored, name, labels, judged, known, is_apart, seed))

    first = next(iter(clusterings.values()))
    labelled = pd.Series(first.names[first.codes], prepared.names, name="cluster")
    return Assessment(
        Path(source).name if isinstance(source, str | os.PathLike) else "",
        wording.sections(prepared.notes, view, list(clusterings.values()), found, made),
        labelled,
        _with_clusters(prepared, labelled, is_their_column=next(iter(clusterings)) == "cluster"),
    )


class Assessment:
    """The report. A notebook shows it whole, `str` gives it as text, and `save` as a web page.

    `sections` holds its parts by key: verdict, clusters, input, structure, k, measures, misfits
    and members. `clusters` is each row's cluster by its name, in the first clustering. `table` is
    the user's own rows as they were read, with a column `cluster` that is empty for any left out.
    """

    def __init__(
        self, title: str, sections: dict[str, Passage], clusters: pd.Series, table: pd.DataFrame
    ) -> None:
        self.title, self.sections, self.clusters, self.table = title, sections, clusters, table

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no other. It replaces no file but an earlier report."""
        heading = f"Clustering report: {self.title}" if self.title else "Clustering report"
        save_page(Path(path).expanduser(), heading, self._repr_html_())

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.sections.values()))

    def _repr_html_(self) -> str:
        return "".join(section._repr_html_() for section in self.sections.values())


def _in_order(labels: pd.Series) -> Partition:
    """`prepare` has lined the labels up with the rows, so they need no index."""
    return replace(read_labels(labels), index=None)


def _given(prepared: Prepared, k: int | None) -> dict[Hashable, Partition]:
    columns = {} if prepared.clusterings is None else prepared.clusterings
    given = {name: _in_order(labels) for name, labels in columns.items()}
    if given and k is not None:
        raise ValueError("k is for data with no clusters yet. Ignore their column, or drop k.")
    if k is not None:
        require_count("k", k, most=min(MOST_CLUSTERS, len(prepared.names)))
    if crowded := [name for name, groups in given.items() if groups.k > MOST_CLUSTERS]:
        raise ValueError(
            f"A report has room for {MOST_CLUSTERS} clusters, and {name_some(crowded)} has more. "
            "Use evaluate, describe and misfits."
        )
    return given


def _with_clusters(prepared: Prepared, clusters: pd.Series, is_their_column: bool) -> pd.DataFrame:
    if prepared.rows is None or prepared.kept is None:  # documents have only their names
        return clusters.rename_axis(clusters.index.name or "document").reset_index()
    table, old = prepared.rows.copy(), "cluster"
    while old in table and not is_their_column:
        old = f"old {old}"
    table = table.rename(columns={"cluster": old})
    positions = np.where(prepared.kept, np.cumsum(prepared.kept) - 1, -1)
    labels = clusters.array if prepared.kept.all() else clusters.convert_dtypes().array
    levels = table.columns.nlevels  # pivot_table makes two
    name = ("cluster", *[""] * (levels - 1)) if levels > 1 else "cluster"
    table[name] = labels.take(positions, allow_fill=True)
    return table
