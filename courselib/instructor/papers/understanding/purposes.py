"""Which measure suits a purpose? Two measures disagree about two clusterings, X and Y."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.small_data import documents, from_counts
from courselib.instructor.papers.question import Question, choice
from courselib.instructor.papers.understanding import drawing
from courselib.instructor.papers.understanding.tables import counts, table_of
from courselib.measures.catalogue import look_up
from courselib.views.view import View, show


@dataclass
class TwoClusterings:
    text: str
    shown: dict[str, Any]  # a table or a picture
    clusterings: dict[str, Any]
    data: Any = None
    classes: Any = None


@dataclass
class Purpose:
    measure: Callable[..., float]
    needs: list[str]
    reason: str

    @property
    def title(self) -> str:
        return look_up(self.measure)[0].title

    def scores(self, case: TwoClusterings) -> pd.Series:
        given = case.classes if look_up(self.measure)[0].is_external else case.data
        scores = {name: self.measure(given, its) for name, its in case.clusterings.items()}
        return pd.Series(scores, name=self.title, dtype=float)

    def prefers(self, case: TwoClusterings) -> str:
        is_higher = look_up(self.measure)[0].higher_is_better
        return str(self.scores(case).idxmax() if is_higher else self.scores(case).idxmin())


@dataclass
class RivalMeasures:
    topic: str
    draw: Callable[[Random], TwoClusterings]
    purposes: tuple[Purpose, Purpose]

    def __call__(self, dice: Random, topic: str = "") -> Question:
        case, purpose = self.draw(dice), dice.choice(self.purposes)
        scores = show(pd.DataFrame([each.scores(case) for each in self.purposes]))
        return choice(
            f"Which measure? {topic or self.topic}",
            f"{case.text} {dice.choice(purpose.needs)} "
            "Which measure suits that purpose, and which clustering does it prefer?",
            [f"{each.title}, which prefers {name}" for each in self.purposes for name in "XY"],
            f"{purpose.title}, which prefers {purpose.prefers(case)}",
            View(purpose.reason, *scores.blocks),
            **case.shown,
        )


def _named(dice: Random, *clusterings: Any) -> dict[str, Any]:
    return dict(zip("XY", dice.sample(clusterings, 2), strict=True))


def _on_a_line(dice: Random) -> TwoClusterings:
    minutes = sorted(dice.sample(range(2, 9), 3) + dice.sample(range(20, 29), 3))
    classes = dice.sample("AAB", 3) + dice.sample("ABB", 3)
    named = _named(dice, [1, 1, 1, 2, 2, 2], [1 + (each == "B") for each in classes])
    table = show(documents(minutes=minutes, subject=classes, **named))
    text = "X and Y are two clusterings of six articles, each with its reading time and subject."
    return TwoClusterings(text, {"table": table}, named, np.c_[minutes], classes)


def _term_counts(dice: Random) -> TwoClusterings:
    while True:
        table = table_of("similarity", dice)
        data = table.drop(columns=["P", "Q"])
        if cl.sse(data, table["P"]) > 1.5 * cl.sse(data, table["Q"]):  # so that the eye can tell
            break
    named = _named(dice, table["P"], table["Q"])
    text = "X and Y are two clusterings of six documents, which are given by their term counts."
    return TwoClusterings(text, {"table": show(data.assign(**named))}, named, data)


def _two_searches(dice: Random) -> TwoClusterings:
    wanted, others = dice.randint(18, 24), dice.randint(30, 40)
    found = [(dice.randint(9, 13), dice.randint(0, 1)), (wanted - 1, dice.randint(9, 14))]
    labels = [from_counts({"A": [a, wanted - a], "B": [b, others - b]}) for a, b in found]
    classes, named = labels[0][0], _named(dice, labels[0][1], labels[1][1])
    text = (
        "X and Y each cut the same documents in two. The first cluster, X1 or Y1, is shown to a "
        "reader who wants class A."
    )
    return TwoClusterings(
        text, {"table": counts(np.array(classes), **_arrays(named))}, named, None, classes
    )


def _arrays(named: dict[str, Any]) -> dict[str, np.ndarray]:
    return {name: np.array(labels) for name, labels in named.items()}


def _folders(dice: Random) -> TwoClusterings:
    sizes = {name: dice.randint(8, 12) for name in "ABC"}
    classes = np.repeat(list(sizes), list(sizes.values()))
    whole = np.repeat([1, 2, 3], list(sizes.values()))
    halved = 2 * whole - np.arange(len(whole)) % 2
    strays = dice.sample(range(len(whole)), 3)
    whole[strays] = whole[strays] % 3 + 1
    named = _named(dice, whole, halved)
    text = "X and Y are two clusterings of the same documents, and each cluster becomes a folder."
    return TwoClusterings(text, {"table": counts(classes, **named)}, named, None, classes)


def _on_rings(dice: Random) -> TwoClusterings:
    random = drawing.generator(dice)
    points, groups = drawing.rings(random)
    named = _named(dice, groups, points @ random.normal(size=2) > 0)
    text = "X and Y are two clusterings of the same houses on a map."
    return TwoClusterings(text, {"picture": drawing.scatter(points, named)}, named, points)


CONTENT_OR_LABELS = RivalMeasures("Content or labels", _on_a_line, (
    Purpose(cl.sse, [
        "Each cluster will be labelled with one reading time, which should fit all its articles.",
        "A commuter wants to pick a cluster, and know how long any article in it will take.",
    ], "The purpose is about the data, not the subjects, so it needs an internal measure."),
    Purpose(cl.accuracy, [
        "A librarian wants to know whether the method could replace filing by subject.",
        "Each cluster will be sent to the editor of its commonest subject.",
    ], "The purpose is to match known classes, so it needs an external measure."),
))  # fmt: skip
DISTANCE_OR_DIRECTION = RivalMeasures("Distance or direction", _term_counts, (
    Purpose(cl.sse, [
        "To save space, each document's counts will be replaced by its cluster's mean counts.",
        "Each cluster's mean counts will be used as a forecast of its documents' counts.",
    ], "What is lost is each document's distance from its centroid, and length is part of that."),
    Purpose(cl.centroid_similarity, [
        "A reader wants documents on one subject together, be they long or short.",
        "A summary should be in the same cluster as the long report that it sums up.",
    ], "The cosine sees the mix of terms, and ignores a document's length."),
))  # fmt: skip
CLEAN_OR_COMPLETE = RivalMeasures("Clean or complete", _two_searches, (
    Purpose(partial(cl.precision, positive="A"), [
        "The reader needs only a few, and hates to open one that is not wanted.",
        "The reader will delete them all unread, and must not lose any of class B.",
    ], "False positives are the costly mistake, and precision counts them."),
    Purpose(partial(cl.recall, positive="A"), [
        "The reader is a lawyer, who will read any number and must not miss one.",
        "Class A reports a fault in an aircraft, and a needless look costs little.",
    ], "False negatives are the costly mistake, and recall counts them."),
))  # fmt: skip
PURE_OR_WHOLE = RivalMeasures("Pure or whole", _folders, (
    Purpose(cl.entropy, [
        "One document from each folder will be read, and its class given to the whole folder.",
        "No folder should mix classes. It does not matter how many folders a class has.",
    ], "Only the mix within a cluster matters, and entropy does not mind a class being split."),
    Purpose(cl.f_measure, [
        "A reader will open just one folder, and should find most of a class there.",
        "Each class's editor gets one folder, which should hold their documents and few others.",
    ], "Each class is judged by its one best cluster, so splitting it loses recall."),
))  # fmt: skip
ROUND_OR_JOINED = RivalMeasures("Round or joined up", _on_rings, (
    Purpose(cl.silhouette, [
        "A drone flies between houses of one cluster, and its mean flight should be short.",
        "Each cluster will share one school, so its houses should all be near one another.",
    ], "The silhouette compares mean distances, so it prefers compact clusters."),
    Purpose(cl.dbcv, [
        "Each cluster will be one postal round, walked from door to door with no long stretch.",
        "Each cluster should be a street, of any shape, with open land between it and the next.",
    ], "DBCV asks for short steps within a cluster and a long step out, whatever its shape."),
))  # fmt: skip


def review(dice: Random) -> Question:
    return dice.choice([DISTANCE_OR_DIRECTION, CLEAN_OR_COMPLETE, PURE_OR_WHOLE])(dice, "Review")
