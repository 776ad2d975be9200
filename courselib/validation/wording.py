"""The report's sections: the evidence under its verdict, in sentences and tables."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from courselib.files.selection import without_unused_words
from courselib.labels import Partition
from courselib.measures.catalogue import CATALOGUE
from courselib.messages import plural
from courselib.validation.clusterable import Points, among, sample
from courselib.validation.passages import Part, Passage, Subheading
from courselib.validation.proposal import Proposal
from courselib.validation.recurrence import MOST_CLUSTERS, reading
from courselib.validation.scrutiny import K_MEANS, LUCK, YARDSTICKS, Scrutiny
from courselib.validation.structure import GapTest
from courselib.validation.verdict import overlapping, shown_apart, verdict
from courselib.validation.viewpoints import Viewpoint
from courselib.views.grid import format_all
from courselib.views.view import frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_MEMBERS, FEW_MEMBERS, SHORT_TABLE, MOST_DRAWN, MOST_PANELS = 300, 12, 100, 1500, 4
GAP = "A gap is a place where far fewer rows lie between two groups than in either, by any path."
DISTANCES = {
    "euclidean": "Distances are Euclidean.",
    "cosine": "Rows are compared by cosine.",
    "gower": "Distances are Gower's, in which every column of words or numbers counts alike.",
    "words": "The distance between two rows is the share of their values that differ.",
}


def sections(
    notes: list[str],
    view: Viewpoint,
    clusterings: list[Partition],
    found: list[Scrutiny],
    made: Proposal | None,
) -> dict[str, Passage]:
    scored, shown = view.scored, shown_apart(view, found)
    if scored.metric == "gower":
        notes = without_unused_words(notes)
    drawn = {str(one.name): labels for one, labels in zip(found, clusterings, strict=True)}

    def each(parts: Callable[[Scrutiny], Iterator[Part]]) -> Iterator[Part]:
        for one in found:
            if len(found) > 1:
                yield Subheading(f"{one.name}, with {plural(one.groups.k, 'cluster')}")
            yield from parts(one)

    return {
        "verdict": Passage("Verdict", *verdict(view, found, made)),
        "clusters": Passage(
            "Each cluster",
            partial(_scatter, view.points, drawn),
            *each(partial(_clusters, made=made)),
            *_reading_clusters(found),
        ),
        "input": Passage(
            "What went in",
            *notes,
            *view.notes,
            DISTANCES.get(scored.kind, DISTANCES[scored.metric]),
        ),
        "structure": Passage("Are there clusters at all?", *_structure(view, shown)),
        "k": Passage("How many?", *_how_many(view, shown, made)),
        "measures": Passage("The measures", *each(_measures), *_reading_measures(found)),
        "misfits": Passage("The worst-placed rows", *each(_misfits)),
        "members": Passage("What is in each cluster", *each(_members)),
    }


def _structure(view: Viewpoint, shown: int) -> Iterator[Part]:
    test = view.test
    if shown and not test.beats_luck:
        yield f"Yes: these clusters show a gap. {GAP}"
        yield (
            "A blind search would have needed a deeper one, since it tries so many borders. So "
            "would a method that hunts for gaps, such as HDBSCAN, along a thin line of rows."
        )
        return
    if view.proposal.found and not test.beats_luck:
        yield "Probably, although they run into each other."
        tally = test.tally("reference sets without clusters")
        yield f"A valley as deep as the data's turned up in {tally}, so they are not clearly apart."
    elif isinstance(test, GapTest):
        yield from [*test.summary(), GAP]
    else:  # its caution about gradients has been settled, if groups were found
        yield from test.summary()[: 1 if view.proposal.found or shown else None]
    yield f"A reference set is {test.working.recipe}."
    yield from test.notes


def _how_many(view: Viewpoint, shown: int, made: Proposal | None) -> Iterator[str]:
    proposal = view.proposal
    if shown:
        yield f"Joining any of these clusters that no gap parts leaves {shown:,} groups."
    elif proposal.found:
        yield from proposal.reasons
    elif view.points.kind == "numbers":
        yield (
            "One, as far as can be seen. Neither k-means nor HDBSCAN found a valley too deep for "
            "luck, and no Gaussian mixture found centres with clearly fewer rows between them."
        )
    else:
        yield "The data do not say. Choose the number that suits your purpose."
    if made is not None and not made.found:
        yield from made.reasons


def _clusters(one: Scrutiny, made: Proposal | None) -> Iterator[Part]:
    found, table = one.clusters, one.clusters[["size"]].copy()
    if one.valleys is not None:
        judged = one.valleys.reindex(table.index)
        touches = np.where(judged["group"] > 0, "touches", "too small")
        table["stands"] = np.where(judged["parted"], "apart", touches)
    elif made is not None and made.found:
        touching = [cluster for each in overlapping(made) for cluster in each]
        table["stands"] = np.where(table.index.isin(touching), "overlaps", "apart")
    if "stability" in found:
        table["stability"] = [f"{reading(value)}, {value:.2f}" for value in found["stability"]]
        if "stands" in table:  # a gap is better evidence than what k-means makes of a sample
            table.loc[table["stands"] == "apart", "stability"] = None
    yield frame_grid(table.join(found["marked by"]), most_rows=MOST_CLUSTERS)


def _reading_clusters(found: list[Scrutiny]) -> Iterator[str]:
    if found[0].points.kind != "text":
        yield "In brackets: the cluster against all the other rows, in the original units."
    if any("stability" in one.clusters for one in found):
        yield (
            "Stability, from 0 to 1, is how much of a cluster comes back when k-means is run on "
            "samples of the rows. Slices of one cloud can be stable too."
        )


def _scatter(points: Points, clusterings: dict[str, Partition]) -> "Picture":
    from courselib.plots import scatter

    first = next(iter(clusterings.values()))
    rows, _ = sample(len(points), MOST_DRAWN, np.random.default_rng(0), first)
    panels = {name: among(groups, rows) for name, groups in list(clusterings.items())[:MOST_PANELS]}
    return scatter(points.take(rows).drawn, panels if len(panels) > 1 else among(first, rows))


def _measures(one: Scrutiny) -> Iterator[Part]:
    entries = [CATALOGUE[name] for name in one.scores.index]
    names = [f"{entry.title} {'↑' if entry.higher_is_better else '↓'}" for entry in entries]
    rows = [format_all(row, 2) for row in one.scores.to_numpy()]
    table = pd.DataFrame(rows, names, one.scores.columns)
    yield frame_grid(table.rename_axis(f"k = {one.groups.k}"))
    yield from one.sampled
    if one.counts is not None:
        yield frame_grid(one.counts, most_rows=24, most_columns=14)


def _reading_measures(found: list[Scrutiny]) -> Iterator[str]:
    shuffled = "; against the classes, it is the mean of shuffled labels"
    yield (
        f"The arrow points to the better scores. “{LUCK.capitalize()}” is the mean of {K_MEANS} on "
        f"{YARDSTICKS} made-up sets of the same size and spread"
        f"{shuffled * (found[0].counts is not None)}. It is a yardstick and not a test."
    )
    if found[0].points.kind in ("numbers", "mixed"):
        yield (
            "The silhouette favours round clusters, and so k-means, even where the groups are "
            "curved. DBCV allows any shape, but is low wherever clusters touch."
        )
    if len({one.groups.k for one in found}) > 1:
        yield "Most measures drift with k, so compare within a table and not between them."


def _misfits(one: Scrutiny) -> Iterator[Part]:
    if one.misfits is None:
        yield "The silhouette has no value for one cluster, or for clusters of one row each."
    elif not one.is_round and one.is_apart:
        yield "By this distance the clusters are not round, so the silhouette cannot name misfits."
    else:
        yield from [*one.misfits.summary(), *one.misfits.notes]


def _members(one: Scrutiny) -> Iterator[Part]:
    names = one.points.table.documents
    in_full = one.points.kind == "text" or len(names) <= SHORT_TABLE
    most = MOST_MEMBERS if in_full else FEW_MEMBERS
    listed = []
    for cluster, size in enumerate(one.groups.sizes):
        first = ", ".join(map(str, names[one.groups.codes == cluster][:most]))
        listed.append(first if size <= most else f"{first} and {size - most:,} more")
    yield frame_grid(pd.DataFrame({"members": listed}, one.clusters.index), most_rows=MOST_CLUSTERS)
