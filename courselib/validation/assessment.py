"""`assess`: from a user's data to a verdict, with the evidence for it."""

import os
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from courselib.files.preparation import Prepared
from courselib.labels import Partition
from courselib.messages import name_some, require_count
from courselib.table import read_data
from courselib.validation import wording
from courselib.validation.clusterable import Points, read_points
from courselib.validation.how_many import KChoices, choose_k
from courselib.validation.passages import Passage, save_page
from courselib.validation.recurrence import MOST_CLUSTERS
from courselib.validation.scrutiny import K_MEANS, Material, k_means_of_all, scrutinise
from courselib.validation.sources import prepared_from
from courselib.validation.structure import structure_test

USUAL_MOST_K, MOST_K = 8, 13


def assess(
    source: Any,
    *,
    clusters: Any = None,
    classes: Any = None,
    k: int | None = None,
    seed: int = 0,
    **preparing: Any,
) -> "Assessment":
    """Are there clusters, how many, which can be trusted, and what are they?

    `source` is a `prepare` result, a matrix, or whatever `prepare(source, **preparing)` takes.
    `clusters` and `classes` name columns, or give a label for each row. With no clusters, k-means
    makes `k`: by default one for each class, or else as many as the silhouette prefers.
    """
    prepared = prepared_from(source, {"clusters": clusters, "classes": classes}, preparing)
    points = read_points(prepared)
    given = {name: points.groups(labels) for name, labels in _given(prepared).items()}
    if given and k is not None:
        raise ValueError("k is for data with no clusters yet. Ignore their column, or drop k.")
    if k is not None:
        require_count("k", k, most=min(MOST_CLUSTERS, len(points)))
    if crowded := [name for name, groups in given.items() if groups.k > MOST_CLUSTERS]:
        raise ValueError(
            f"A report has room for {MOST_CLUSTERS} clusters, and {name_some(crowded)} has more. "
            "Use evaluate, describe and misfits."
        )
    known = None if prepared.classes is None else points.groups(prepared.classes, "classes")

    structure = structure_test(points, seed=seed)
    wanted = [k or 0, *(groups.k for groups in [*given.values(), known] if groups is not None)]
    # On sparse data the gap statistic is slow, and keeps rising.
    rounds = 10 if points.metric == "euclidean" else 0
    choices = choose_k(points, _ks(points, wanted), rounds=rounds, seed=seed)
    clusterings, why = given, ""
    if not given:
        k, why = _settle_k(k, known, choices)
        clusterings = {K_MEANS: k_means_of_all(points, k, seed)}

    def named(rows: Points) -> Points:
        return replace(rows, table=replace(rows.table, index=prepared.names))

    whole = points.table if prepared.terms is not None else read_data(prepared.unscaled)
    material = Material(named(points), named(replace(points, table=whole)), known, structure, seed)
    found = [scrutinise(material, *each, is_given=bool(given)) for each in clusterings.items()]
    first = next(iter(clusterings.values()))
    title = Path(source).name if isinstance(source, str | os.PathLike) else ""
    return Assessment(
        title,
        wording.sections(prepared.notes, material, choices, found, why),
        pd.Series(first.names[first.codes], prepared.names, name="cluster"),
    )


class Assessment:
    """The report. A notebook shows it whole, `str` gives it as text, and `save` as a web page.

    `sections` holds its parts by key: verdict, input, structure, k, measures, clusters, misfits
    and members. `clusters` is each row's cluster, in the first clustering.
    """

    def __init__(self, title: str, sections: dict[str, Passage], clusters: pd.Series) -> None:
        self.title, self.sections, self.clusters = title, sections, clusters

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no other. It replaces no file but an earlier report."""
        heading = f"Clustering report: {self.title}" if self.title else "Clustering report"
        save_page(Path(path).expanduser(), heading, self._repr_html_())

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.sections.values()))

    def _repr_html_(self) -> str:
        return "".join(section._repr_html_() for section in self.sections.values())


def _given(prepared: Prepared) -> dict[Hashable, pd.Series]:
    return {} if prepared.clusterings is None else dict(prepared.clusterings.items())


def _ks(points: Points, wanted: list[int]) -> range:
    """Up to one past any k of interest, with at least two rows to a cluster."""
    most = max([USUAL_MOST_K, *(k + 1 for k in wanted if k < MOST_K)])
    return range(1, min(most, len(points) // 2) + 1)


def _settle_k(k: int | None, classes: Partition | None, choices: KChoices) -> tuple[int, str]:
    if k is not None:
        return k, "as asked"
    if classes is not None and classes.k in choices.index[1:]:
        return classes.k, "one for each class"
    return choices.picks["silhouette"], "the silhouette's choice"
