"""What will a change do? The answer is found by scoring the data before and after it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.small_data import documents, from_counts
from courselib.instructor.papers.question import Question, choice
from courselib.instructor.papers.understanding.tables import counts, table_of
from courselib.views.view import View, show

Change = tuple[str, Callable[[pd.DataFrame], pd.DataFrame]]  # a table has a column "cluster"
WAYS = RISES, FALLS, STAYS = "rises", "falls", "stays the same"
MOST_OPTIONS = 5


@dataclass
class Changes:
    topic: str
    draw: Callable[[Random], pd.DataFrame]
    measures: dict[str, Callable[[Any, Any], float]]
    reasons: dict[Change, str]

    def __call__(self, dice: Random) -> Question:
        before = self.draw(dice)
        (told, change), reason = dice.choice(list(self.reasons.items()))
        scores = pd.DataFrame({"before": self.score(before), "after": self.score(change(before))})
        right = tuple(_way(*row) for row in scores.to_numpy())
        wrong = [ways for ways in product(WAYS, repeat=len(right)) if ways != right]
        offered = sorted([right, *dice.sample(wrong, min(len(wrong), MOST_OPTIONS - 1))])
        has_classes = "class" in before
        table = counts(before["class"], **{"": before["cluster"]}) if has_classes else show(before)
        return choice(
            f"What will change? {self.topic}",
            f"The table {'counts documents' if has_classes else 'gives the clusters'}. {told} "
            f"What happens to {' and to '.join(self.measures)}?",
            [self._said(ways) for ways in offered],
            self._said(right),
            View(reason, *show(scores).blocks),
            table=table,
        )

    def score(self, table: pd.DataFrame) -> dict[str, float]:
        given = table["class"] if "class" in table else table.drop(columns="cluster")
        return {name: float(of(given, table["cluster"])) for name, of in self.measures.items()}

    def _said(self, ways: tuple[str, ...]) -> str:
        text = ", and ".join(f"{name} {way}" for name, way in zip(self.measures, ways, strict=True))
        return text[0].upper() + text[1:]


def _way(before: float, after: float) -> str:
    return (
        STAYS if math.isclose(before, after, abs_tol=1e-9) else RISES if after > before else FALLS
    )


def _times(factor: float) -> Callable[[pd.DataFrame], pd.DataFrame]:
    return lambda table: (table * factor).assign(cluster=table["cluster"])


def _twice(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table], ignore_index=True)


def _halved(table: pd.DataFrame) -> pd.DataFrame:
    turns = table.groupby(["class", "cluster"]).cumcount() % 2
    return table.assign(cluster=2 * table["cluster"] + turns)


def _without_errors(table: pd.DataFrame) -> pd.DataFrame:
    majority = table.groupby("cluster")["class"].transform(lambda its: its.mode()[0])
    return table[table["class"] == majority]


def _moved(by: int) -> Callable[[pd.DataFrame], pd.DataFrame]:
    return lambda table: table.assign(x=table["x"] + by * (table["cluster"] == 2))


ALONE: Change = "Each document is given a cluster of its own.", lambda t: t.assign(cluster=t.index)
MERGED: Change = "All the clusters are merged into one.", lambda t: t.assign(cluster=1)
COPIED: Change = "Each document is entered twice, in the same cluster.", _twice
RENUMBERED: Change = "The clusters are numbered backwards.", lambda t: t.assign(cluster=-t.cluster)
HALVED: Change = "Each cluster is cut in two, and each half gets half of every class.", _halved


def _term_counts(dice: Random) -> pd.DataFrame:
    return table_of("similarity", dice).drop(columns="Q").rename(columns={"P": "cluster"})


def _pages(dice: Random) -> pd.DataFrame:
    """Two clusters that share no format or language, and vary within."""
    tails = [(length, images) for length in ("long", "short") for images in ("no", "yes")]
    kinds = zip(dice.sample(["html", "pdf"], 2), dice.sample(["de", "en"], 2), (1, 2), strict=True)
    rows = [(f, tongue, *tail, j) for f, tongue, j in kinds for tail in dice.sample(tails, 3)]
    names = ["format", "language", "length", "images", "cluster"]
    return documents(**dict(zip(names, zip(*rows, strict=True), strict=True)))


def _labelled(dice: Random) -> pd.DataFrame:
    """Even counts, so that a cluster can be halved exactly."""
    table = {
        name: [
            2 * (dice.randint(5, 7) if j == i else dice.randint(0, 1) + (j > i)) for j in range(3)
        ]
        for i, name in enumerate(dice.sample("ABC", 3))
    }
    classes, clusters = from_counts(table)
    return pd.DataFrame({"class": classes, "cluster": clusters})


def _points(dice: Random) -> pd.DataFrame:
    x = sorted(dice.sample(range(1, 8), 3) + dice.sample(range(18, 25), 3))
    return documents(x=x, cluster=np.repeat([1, 2], 3).tolist())


OF_COUNTS = Changes(
    "Term counts",
    _term_counts,
    {"SSE": cl.sse, "centroid similarity": cl.centroid_similarity},
    {
        ("Every count is tripled.", _times(3)): "Distances grow, and no direction changes.",
        ("Every count is halved.", _times(0.5)): "Distances shrink, and no direction changes.",
        ALONE: "Each document is then its own centroid: the distance is 0 and the cosine 1.",
        MERGED: "One centroid fits the documents less well than two, by distance or by direction.",
        COPIED: "The centroids stay, and both sums have each term twice.",
    },
)
OF_PROBABILITIES = Changes(
    "Probabilities",
    _pages,
    {"the log-likelihood": cl.log_likelihood, "category utility": cl.category_utility},
    {
        COPIED: "No probability changes, but the log-likelihood adds each negative term twice.",
        MERGED: "One cluster loses what went together, and tells nothing that was not known.",
        ALONE: "Singletons remember each page, but category utility divides their gain by k.",
        ("An attribute is added that has one value for all.", lambda t: t.assign(site="ours")): (
            "Its probability is 1, in a cluster and overall."
        ),
        ("The column format is entered twice.", lambda t: t.assign(again=t["format"])): (
            "Within a cluster the copy has probability 1, and it is one more value to guess."
        ),
    },
)
OF_BITS = Changes(
    "Bits",
    _pages,
    {
        "L(H)": lambda *given: cl.mdl(*given).working.hypothesis_bits,
        "L(D | H)": lambda *given: cl.mdl(*given).working.data_bits,
    },
    {
        COPIED: "The rules list the same pairs, and twice as many pages are sent.",
        ALONE: "There are more rules to send, and each leaves its page nothing to pick.",
        MERGED: "One rule that lists every pair is free, and each page picks from a longer list.",
        RENUMBERED: "A label costs the same bits, whichever it is.",
    },
)
OF_ACCURACY = Changes(
    "Accuracy",
    _labelled,
    {"the accuracy by majority labels": cl.accuracy},
    {
        ALONE: "Each document is then its own majority.",
        MERGED: "Only the largest class is then right.",
        HALVED: "Each half has the same majority as the whole.",
        RENUMBERED: "A cluster's number is only a name.",
        (
            "The documents outside their cluster's majority class are left out.",
            _without_errors,
        ): "Only the errors are left out.",
        ("Clusters 1 and 2 are merged.", lambda t: t.replace({"cluster": {2: 1}})): (
            "They had different majorities, and only one of those can stay."
        ),
    },
)
OF_LABELS = Changes(
    "Entropy and F",
    _labelled,
    {"the entropy": cl.entropy, "the F-measure": cl.f_measure},
    {
        ALONE: "Every cluster is pure, but each class's best cluster has a tiny recall.",
        MERGED: "The one cluster is as mixed as the data, and its precision is low.",
        HALVED: "The mix in each cluster is the same, but each class's best recall is halved.",
        COPIED: "Both measures depend only on shares.",
    },
)
OF_DISTANCES = Changes(
    "Distances",
    _points,
    {"the silhouette": cl.silhouette, "SSE": cl.sse},
    {
        ("Every x is multiplied by 10.", _times(10)): "The silhouette is a ratio, and SSE is not.",
        ("Every x is divided by 10.", _times(0.1)): "The silhouette is a ratio, and SSE is not.",
        ("Cluster 2 is moved 20 to the right.", _moved(20)): "Only distances across clusters grow.",
        ("Cluster 2 is moved 8 to the left.", _moved(-8)): "Only distances across clusters shrink.",
    },
)
