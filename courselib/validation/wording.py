"""The report's sentences and tables. Each claim names the test that it rests on."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from courselib.measures.catalogue import CATALOGUE
from courselib.messages import name_some, plural
from courselib.validation.clusterable import among, sample
from courselib.validation.how_many import KChoices
from courselib.validation.passages import Part, Passage, Subheading
from courselib.validation.recurrence import DISSOLVED, MOST_CLUSTERS, STABLE, reading
from courselib.validation.scrutiny import K_MEANS, LUCK, YARDSTICKS, Material, Scrutiny
from courselib.validation.structure import GapTest, StructureTest
from courselib.validation.structureless import RECIPES
from courselib.views.grid import format_all
from courselib.views.view import frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

MOST_MEMBERS, FEW_MEMBERS, SHORT_TABLE, MOST_DRAWN = 300, 12, 100, 1000
MOST_STRAYS = 2  # a far outlier is a cluster of its own in every sample
VALLEY = "A valley is a stretch between two centroids that holds fewer rows than either end."
DISTANCES = {
    "numbers": "Distances are Euclidean.",
    "binary": "Distances are Euclidean.",
    "text": "Documents are compared by cosine.",
    "words": "The distance between two rows is the share of their values that differ.",
}


def sections(
    notes: list[str], material: Material, choices: KChoices, found: list[Scrutiny], why: str
) -> dict[str, Passage]:
    test, kind = material.structure, material.points.kind

    def each(parts: Callable[[Scrutiny], Iterator[Part]]) -> Iterator[Part]:
        for one in found:
            if len(found) > 1:
                yield Subheading(f"{one.name}, with {plural(one.groups.k, 'cluster')}")
            yield from parts(one)

    return {
        "verdict": Passage("Verdict", *_verdict(test, choices, found, why)),
        "input": Passage("What went in", *notes, DISTANCES[kind]),
        "structure": Passage(
            "Are there clusters at all?",
            *test.summary(),
            *[VALLEY] * isinstance(test, GapTest),
            f"The reference: {RECIPES[kind]}.",
            *test.notes,
            test.picture,
        ),
        "k": Passage("How many?", *_how_many(test, choices)),
        "measures": Passage("The measures", *each(_measures), *_reading_measures(found)),
        "clusters": Passage(
            "Each cluster",
            *["No gap was found, so even a stable one may be a slice."] * (not test.beats_luck),
            *each(_clusters),
            *_reading_clusters(found),
        ),
        "misfits": Passage("The worst-placed rows", *each(_misfits)),
        "members": Passage("What is in each cluster", *each(_members)),
    }


def _verdict(
    test: StructureTest, choices: KChoices, found: list[Scrutiny], why: str
) -> Iterator[str]:
    yield " ".join(map(str, test.summary()))
    if test.beats_luck:
        groups = "That is evidence of at least two groups. " * isinstance(test, GapTest)
        yield f"{groups}The shortlist for how many: {_listed(choices.shortlist, 'or')}."
    else:
        yield from test.notes
        yield (
            "Any method will cut such data into clusters all the same. However good their scores, "
            "those below may be only slices of one cloud."
        )
    for one in found:
        yield " ".join(_judgement(one, test, why))
        if (shuffles := one.against_classes) is not None:
            yield (
                f"They agree with the classes {'' if shuffles.beats_luck else 'no '}more than luck "
                f"would. Their adjusted Rand index, {shuffles.observed:z.2f} where 1 is perfect, "
                f"was reached in {shuffles.tally('shuffles')}."
            )


def _judgement(one: Scrutiny, test: StructureTest, why: str) -> Iterator[str]:
    table, clusters = one.clusters, plural(one.groups.k, "cluster")
    if one.is_given:
        yield f"Your clustering {name_some([one.name])} has {clusters}."
    else:
        yield f"k-means made {clusters} ({why})."
    if one.left_out:
        n = one.left_out + len(one.groups)
        yield (
            f"It calls {one.left_out:,} of {n:,} rows noise. They are left out, which flatters it: "
            f"its coverage is {len(one.groups) / n:.0%}."
        )
    if one.groups.k == 1:
        return
    if one.is_given and "silhouette" in one.scores.index:
        own, rival, _ = one.scores.loc["silhouette"]
        yield f"Its silhouette is {own:z.2f}, and that of k-means with as many is {rival:z.2f}."
    tiny = table["size"] <= MOST_STRAYS
    if tiny.any():
        yield (
            f"Too small to judge, with {MOST_STRAYS} rows or fewer: cluster"
            f"{'s' if tiny.sum() > 1 else ''} {_listed(table.index[tiny], 'and')}. "
            "If those rows are outliers, leave them out and ask again."
        )
    stable = (table["stability"] >= STABLE) & ~tiny
    how = "when k-means is run on samples of the rows"
    if test.beats_luck or not stable.any():
        yield f"{_some(table.index, stable, 'comes', 'come')} back reliably {how}."
    if "gap" in table and not table["gap"].any():
        yield "No gap was found between any of them and its nearest neighbour."
    elif "gap" in table:
        parted = _some(table.index, table["gap"], "has a gap to its", "have a gap to their")
        rest = "" if table["gap"].all() else "; for the rest, no gap was found"
        yield f"{parted} nearest neighbour{rest}."


def _some(names: pd.Index, chosen: pd.Series, one_does: str, many_do: str) -> str:
    if chosen.all() or not chosen.any():
        return f"{'Every' if chosen.all() else 'No'} cluster {one_does}"
    if chosen.sum() == 1:
        return f"Only cluster {name_some(names[chosen])} {one_does}"
    return f"Clusters {_listed(names[chosen], 'and')} {many_do}"


def _listed(items: Sequence[Any], conjunction: str) -> str:
    if not 1 < len(items) <= 8:
        return name_some(items)
    return f"{name_some(items[:-1])} {conjunction} {name_some(items[-1:])}"


def _how_many(test: StructureTest, choices: KChoices) -> Iterator[Part]:
    if not test.beats_luck:
        yield "With no gap found, these rules say only how the data might be sliced."
    yield from choices.summary()
    if test.beats_luck and len(choices.shortlist) > 1:
        yield "The rules often disagree, and none is reliable alone. Read the clusters at each k."
    yield from choices.notes
    yield choices.picture


def _measures(one: Scrutiny) -> Iterator[Part]:
    entries = [CATALOGUE[name] for name in one.scores.index]
    rows = [format_all(row, 3) for row in one.scores.to_numpy()]
    table = pd.DataFrame(rows, [entry.title for entry in entries], one.scores.columns)
    table.insert(0, "better", ["higher ↑" if e.higher_is_better else "lower ↓" for e in entries])
    yield frame_grid(table.rename_axis(f"k = {one.groups.k}"))
    yield from one.sampled
    if one.counts is not None:
        yield frame_grid(one.counts, most_rows=24, most_columns=14)


def _reading_measures(found: list[Scrutiny]) -> Iterator[str]:
    shuffled = "; against the classes, it is the mean of shuffled labels"
    yield (
        f"“{LUCK.capitalize()}” is the mean of {K_MEANS} on {YARDSTICKS} reference sets, with the "
        f"same k{shuffled * (found[0].counts is not None)}. It is a yardstick and not a test: "
        "a skewed cloud with no gap can beat it."
    )
    if len({one.groups.k for one in found}) > 1:
        yield "Most measures drift with k, so compare within a table and not between them."


def _clusters(one: Scrutiny) -> Iterator[Part]:
    found = one.clusters
    table = found[["size"]].assign(
        stability=[f"{reading(value)}, {value:.2f}" for value in found["stability"]]
    )
    if "gap" in found:
        table["gap"] = np.where(found["gap"], "found", "not found")
    yield frame_grid(table.join(found["marked by"]), most_rows=MOST_CLUSTERS)
    yield partial(_scatter, one)


def _reading_clusters(found: list[Scrutiny]) -> Iterator[str]:
    if found[0].points.kind != "text":
        yield "In brackets: the cluster against all the other rows, in the original units."
    yield (
        "Stability is a cluster's mean Jaccard with its best match, when k-means is run on "
        f"bootstrap samples: stable from {STABLE}, and dissolving at {DISSOLVED} or less. "
        "Slices of one cloud can be stable too."
    )
    if found[0].is_given:
        yield (
            "k-means stands in for your method, and does not find long or curved clusters. "
            "For those, call stability with method=."
        )
    if any("gap" in one.clusters for one in found):
        yield "A gap is found if the valley to the nearest cluster would pass the test above."
    if len(found[0].points) > MOST_DRAWN:
        yield "Sizes and marks are of all the rows. The rest comes from random samples of them."


def _scatter(one: Scrutiny) -> "Picture":
    from courselib.plots import scatter

    rows, _ = sample(len(one.points), MOST_DRAWN, np.random.default_rng(0), one.groups)
    drawn = one.points.take(rows)
    subject = drawn.table if drawn.metric == "euclidean" else drawn.vectors
    return scatter(subject, among(one.groups, rows))


def _misfits(one: Scrutiny) -> Iterator[Part]:
    if one.misfits is None:
        yield "The silhouette has no value for one cluster, or for clusters of one row each."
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
