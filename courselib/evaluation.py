"""`evaluate`: every measure that applies, for one clustering or several side by side."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from courselib.algebra.distances import read_metric
from courselib.explanations.comparison import Evaluation, side_by_side
from courselib.frames import as_pandas
from courselib.labels import NOISE, Labels, Partition, doubt_about, read_labels
from courselib.measures.catalogue import CATALOGUE, FOREMOST, Measure, look_up
from courselib.measures.external import position_of_class
from courselib.messages import Remark, name_some
from courselib.noise import are_noise
from courselib.score import Score
from courselib.table import TAKEN_FOR_FEATURES, Data, Table, read_data

MOST_COMPARISONS = 50_000**2
MOST_SHOWN = 8  # a table with more rows shows the foremost, unless its measures were chosen
UNNAMED = "clusters"

Chosen = list[tuple[Measure, dict[str, Any]]]
Arguments = dict[str, tuple[Table | Partition, Partition]]  # by what a measure needs


def evaluate(
    clusters: "Labels | pd.DataFrame",
    data: "Data | None" = None,
    classes: "Labels | None" = None,
    *,
    measures: Iterable[Any] | None = None,
    positive: Hashable = None,
    drop_missing: bool = False,
    metric: str | float | None = None,
    noise: Hashable = None,
) -> Evaluation:
    """Score a clustering, or each column of a DataFrame of them; the best in a row is marked.

    Internal measures need `data`, external ones `classes`, and precision and recall also the
    `positive` class. `measures` picks some, with options fixed by `functools.partial` if wanted.
    Otherwise the result has them all, and shows the few that matter most first.
    A table of both words and numbers is divided between the nominal and the numeric measures,
    and `drop_missing` lets the numeric ones leave out rows with missing numbers.

    `metric` goes to the measures of distance. With "gower" they use every column, words and
    missing values included; with "precomputed", `data` are the distances. `noise=-1` leaves out the
    rows of that cluster, and adds a row for each clustering's coverage. DBCV keeps them, since it
    charges for noise itself; beyond 2,000 rows it is slow, and is scored only if it is named.

    >>> evaluate([0, 0, 0, 1], classes=list("AABB"), measures=["accuracy", "sse"])
    measure   better    clusters
    accuracy  higher ↑    0.7500
    No sse. The documents' data were not given.
    """
    if data is None and classes is None:
        raise ValueError("There is nothing to judge the clusters by: give data, classes or both.")
    if metric not in (None, "precomputed"):
        read_metric(metric)  # a misspelt metric is an error
    chosen = _choose(measures, positive=positive, metric=metric, noise=noise)
    precomputed = any(options.get("metric") == "precomputed" for _, options in chosen)
    subjects = Subjects(data, classes, positive, drop_missing, precomputed)
    notes, coverage, has_noise = subjects.notes, {}, False
    scores: dict[Hashable, dict[str, Score]] = {}
    reasons: dict[str, dict[Hashable, Remark]] = {entry.name: {} for entry, _ in chosen}
    for column, labels in _clusterings(clusters).items():
        groups = replace(read_labels(labels), name=None if column == UNNAMED else column)
        notes += _doubts(groups, "clusters", noise)
        every_row, scores[column] = subjects.arguments(groups), {}
        without_noise = every_row if noise is None else _without(noise, every_row)
        has_noise = has_noise or _has(groups, NOISE if noise is None else noise)
        if noise is not None:
            coverage[column] = 1 - are_noise(groups.slot_names, noise)[groups.slots].mean()
        for entry, options in chosen:
            arguments = every_row if entry.takes("noise") else without_noise
            try:
                scores[column][entry.name] = _score(entry, options, arguments, measures is not None)
            except ValueError as error:
                why = next((a for a in error.args if isinstance(a, Remark)), Remark(str(error)))
                reasons[entry.name][column] = why

    result = side_by_side(scores, reasons, coverage)
    if measures is None and len(result) > MOST_SHOWN:
        result.foremost = [name for name in ["coverage", *FOREMOST] if name in result.index]
    applied = [entry for entry, _ in chosen if entry.name in result.index]
    if subjects.taken_for_features and not all(entry.is_external for entry in applied):
        notes.append(TAKEN_FOR_FEATURES)
    by_metric = [e.name for e, its in chosen if its.get("metric") == metric and e in applied]
    if metric is not None and by_metric:
        notes.append(f"The metric {name_some([metric])} is for {', '.join(by_metric)} only.")
    by_gower = [e.name for e, its in chosen if e in applied and _reads(e, its) == "every column"]
    if by_gower and subjects.numbers is not subjects.table:
        notes.append(f"By Gower's distance, {', '.join(by_gower)} used every column and every row.")
    if coverage:
        notes.append(
            f"Rows labelled {name_some([noise])} are left out, and coverage is the share that "
            "remains. Leaving out the hard rows flatters a score, so read the two together."
        )
    for entry in applied:
        if has_noise and entry.takes("noise"):
            notes.append(f"Only {entry.name} counts the rows of noise as noise: each scores 0.")
    result.notes = notes + result.notes
    return result


def _choose(measures: Iterable[Any] | None, **shared: Any) -> Chosen:
    """Each measure with its own options, and those shared ones that it takes."""
    chosen = []
    for entry, own in map(look_up, CATALOGUE if measures is None else measures):
        options = {o: v for o, v in shared.items() if v is not None and entry.takes(o)} | own
        chosen.append((entry.given(options), options))
    names = pd.Index([entry.name for entry, _ in chosen])
    if not names.is_unique:
        raise ValueError(f"List each measure once: {name_some(names[names.duplicated()])}.")
    return chosen


def _reads(entry: Measure, options: dict[str, Any]) -> str:
    """Which of the Arguments a measure is given."""
    metric = options.get("metric")
    if metric == "precomputed":
        return "distances"
    return "every column" if str(metric).lower() == "gower" else entry.needs


def _without(noise: Hashable, arguments: Arguments) -> Arguments:
    kept: Arguments = {}
    for needs, (subject, groups) in arguments.items():
        rows = ~are_noise(groups.slot_names, noise)[groups.slots]
        part = subject.take(rows)
        if needs == "distances" and isinstance(part, Table):
            part = Table(part.values[:, rows], part.documents, part.index)
        kept[needs] = part, groups.take(rows)
    return kept


def _score(entry: Measure, options: dict[str, Any], arguments: Arguments, named: bool) -> Score:
    needs = _reads(entry, options)
    if needs not in arguments:
        if entry.is_external:
            raise ValueError(Remark("The documents' classes were not given.", topic="classes"))
        if "distances" in arguments:
            raise ValueError("Attributes are needed, and the data are distances.")
        raise ValueError("The documents' data were not given.")
    subject, clusters = arguments[needs]
    if len(clusters) == 0:
        raise ValueError("Every row is noise.")
    compared = entry.compares_all
    others = len(clusters) if compared == "documents" else clusters.k if compared else 0
    if len(clusters) * others > MOST_COMPARISONS:
        raise ValueError(
            f"Comparing {len(clusters):,} documents with {others:,} {compared} is too "
            "slow to do unasked. Take a sample, or call the measure itself in Python."
        )
    if len(clusters) > entry.most_unasked and not named:
        raise ValueError(
            f"Beyond {entry.most_unasked:,} rows it is too slow to do unasked. "
            f"In Python, call {entry.name} itself, or name it in measures=."
        )
    return entry.function(subject, clusters, **options)


def _doubts(groups: Partition, role: str, noise: Hashable = None) -> list[str]:
    """Notes on labels that may not mean what they will be taken to mean."""
    doubt = doubt_about(groups, role)
    notes: list[str] = [doubt] if doubt else []
    if noise is None and _has(groups, NOISE):
        where = f"the {role}" if groups.name is None else name_some([groups.name])
        for label in groups.names[are_noise(groups.names)]:
            cause = f"In {where}, {name_some([label])} counts as a label like any other."
            advice = f"If it marks noise, noise={NOISE} leaves those rows out."
            notes.append(Remark(cause, advice, topic="noise") if role == "clusters" else cause)
    return notes


def _has(groups: Partition, noise: Hashable) -> bool:
    # The slots' names cost nothing, but may include numbers that no row has.
    return bool(are_noise(groups.slot_names, noise).any() and are_noise(groups.names, noise).any())


def _clusterings(clusters: Any) -> dict[Hashable, Any]:
    if isinstance(table := as_pandas(clusters), pd.DataFrame):
        if table.columns.empty or not table.columns.is_unique:
            raise ValueError("Give at least one clustering, each under a name of its own.")
        return {name: its if table is clusters else its.array for name, its in table.items()}
    if isinstance(clusters, Mapping) and clusters and all(map(is_list_like, clusters.values())):
        return dict(clusters)
    name = getattr(table, "name", None)
    return {UNNAMED if name is None else name: clusters}


class Subjects:
    """What the clusters are judged by, read once for all measures and clusterings."""

    def __init__(
        self,
        data: Any,
        classes: Any = None,
        positive: Hashable = None,
        drop_missing: bool = False,
        precomputed: bool = False,
    ) -> None:
        self.table = None if data is None else read_data(data)
        self.classes = None if classes is None else read_labels(classes, "classes")
        self.notes = [] if self.classes is None else _doubts(self.classes, "classes")
        self.complete: np.ndarray | None = None
        self.precomputed, self.taken_for_features = precomputed, False
        if self.classes is not None and positive is not None:
            position_of_class(self.classes.names, positive)  # a misspelt class is an error
        if self.table is None:
            return
        if self.classes is not None:
            self.classes = self.classes.aligned_to(self.table.index, len(self.table), "data")
        if precomputed:
            self.table = Table(self.table.distances, self.table.documents, self.table.index)
            return
        self.numbers, self.nominal = self._divide(self.table)
        self.taken_for_features = self.numbers.looks_like_distances
        if drop_missing:
            self._drop_missing()

    def arguments(self, clusters: Partition) -> Arguments:
        """The two arguments for each kind of measure that can be given any."""
        arguments: Arguments = {}
        if self.table is not None:
            clusters = clusters.aligned_to(self.table.index, len(self.table), "data")
            kept = clusters if self.complete is None else clusters.take(self.complete)
            if self.precomputed:
                arguments = {"distances": (self.table, clusters)}
            else:
                arguments = {"numbers": (self.numbers, kept), "nominal": (self.nominal, clusters)}
                arguments["every column"] = self.table, clusters
        if self.classes is not None:
            aligned = clusters.aligned_to(self.classes.index, len(self.classes), "classes")
            arguments["classes"] = self.classes, aligned
        return arguments

    def _divide(self, table: Table) -> tuple[Table, Table]:
        words = table.holds_words
        if words.all() or not words.any():
            return table, table
        nominal = words | (table.values.isin([0, 1]) | table.values.isna()).all().to_numpy()
        for kind, columns in {"Numeric": ~words, "Nominal": nominal}.items():
            self.notes.append(f"{kind} measures used {name_some(table.columns[columns], 20)}.")
        numbers, names = (read_data(table.values.iloc[:, mask]) for mask in (~words, nominal))
        return replace(numbers, index=table.index), replace(names, index=table.index)

    def _drop_missing(self) -> None:
        table = self.numbers
        if table.holds_words.any():
            return
        missing = np.isnan(table.values.sum(axis=1))
        if missing.any() and not missing.all():
            self.complete = ~missing
            self.numbers = table.take(~missing)
            self.notes.append(
                f"Numeric measures left out {missing.sum():,} of {len(table):,} rows, for "
                f"missing numbers: {name_some(table.documents[missing])}."
            )
