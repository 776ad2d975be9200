"""Standardised or not, and with the words or without: `assess` tries, and says what it chose."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from courselib.files.preparation import Prepared, standardised
from courselib.labels import Partition
from courselib.validation.clusterable import Points, read_points
from courselib.validation.finding import LEVEL
from courselib.validation.ground import MOST_ROWS
from courselib.validation.proposal import Proposal, finest, propose
from courselib.validation.structure import GapTest, StructureTest, tested
from courselib.validation.valleys import can_be_parted, valleys

# The largest column's standard deviation over the smallest's. Stretching a column thins out the
# parts of a curve that run along it, so columns that are nearly alike are left alone.
ALIKE = 3
CLEARER = 1.2  # standardising also inflates idle columns, so it must earn its place
LUCKY_SETS, MOST_CLASSES = 99, 12
IDLE_CATEGORIES = (
    "Columns of words or of two values show no more groups than the measurements do, so they "
    "do not place the rows. They still count in the measures, and may blur them."
)


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The data in one form, what was found there, and a sentence on why that form was chosen.

    `scored` is what the measures get: the same form, with any categories that it set aside.
    """

    points: Points
    test: StructureTest
    proposal: Proposal
    notes: list[str]
    scored: Points


def best_viewpoint(
    prepared: Prepared,
    metric: str | None,
    may_scale: bool,
    classes: Partition | None,
    given: list[Partition],
    seed: int,
) -> Viewpoint:
    """Words come first if they are most of the columns. The first form that shows groups wins."""
    points = read_points(prepared, metric).named(prepared.names)
    may_scale &= (points.kind, points.metric) == ("numbers", "euclidean")
    scaled = _standardised(points) if may_scale and _unlikeness(points) > ALIKE else None
    forms, words = [points], points.original.holds_words
    if metric is None and words.any() and not words.all():
        with_words = replace(points, table=points.original, kind="mixed", metric="gower")
        forms.insert(0 if words.mean() > 0.5 else 1, with_words)
    has_categories = points.measurements() is not None
    tries = len(forms) + (scaled is not None) + has_categories
    slices = classes.k if classes is not None and 1 < classes.k <= MOST_CLASSES else None

    rounds = LUCKY_SETS if tries * len(points) <= MOST_ROWS else LUCKY_SETS // 2  # for speed

    def test(form: Points) -> StructureTest:
        return tested(form, None, rounds, seed, tries)

    seen = []
    for form in forms:
        result, notes = test(form), []
        if may_scale and form is points:
            is_scaled, why = False, "their spreads are alike"
            if scaled is not None:
                rival = test(scaled)
                raw, standard = _clearness(points, result, given), _clearness(scaled, rival, given)
                is_scaled, why = _is_better_scaled(raw, standard)
                form, result = (scaled, rival) if is_scaled else (form, result)
            notes.append(f"The numbers were {'' if is_scaled else 'not '}standardised: {why}.")
        if tries > 1:
            notes.append(f"The test allows for {tries} ways of looking at the table.")
        seen.append(Viewpoint(form, result, propose(form, result, slices, seed), notes, form))
        if seen[-1].proposal.found:
            break
    view = seen[-1] if seen[-1].proposal.found else seen[0]
    # By Gower's distance, categories can also merge the groups that it does find.
    may_be_hidden = has_categories and (metric == "gower" or not view.proposal.found)
    if may_be_hidden and (numbers := view.points.measurements()):
        return _past_categories(view, numbers, test(numbers), seed)
    return view


def _past_categories(view: Viewpoint, numbers: Points, test: StructureTest, seed: int) -> Viewpoint:
    """Idle categories cut the rows into many small heaps, which can hide any gap in the numbers."""
    proposal = propose(numbers, test, 1, seed)
    if not proposal.found or (view.proposal.found and view.proposal.k > proposal.separate):
        return view
    return Viewpoint(numbers, test, proposal, [*view.notes, IDLE_CATEGORIES], view.scored)


def _is_better_scaled(raw: tuple[int, float], standard: tuple[int, float]) -> tuple[bool, str]:
    (raw_k, raw_depth), (k, depth) = raw, standard
    if raw_k == k == 1:
        return True, "their spreads differ widely"
    if (k, depth) > (raw_k, CLEARER * raw_depth):
        return True, "that shows the groups more clearly"
    return False, "that would show the groups no more clearly"


def _clearness(points: Points, test: StructureTest, given: list[Partition]) -> tuple[int, float]:
    """The most separate groups that the search or the user's clusters show, and their depth.

    Standardising can draw a cloud out into a line with chance holes, so the bar is the strict one.
    """
    cut = finest(test.passing(LEVEL)) if isinstance(test, GapTest) else None
    shown = [valleys(points, labels).separate for labels in given if can_be_parted(labels)]
    return max([(1, 0.0) if cut is None else (cut.k, cut.depth), *((k, 0.0) for k in shown)])


def _unlikeness(points: Points) -> float:
    spreads = points.vectors.std(axis=0)[np.ptp(points.vectors, axis=0) > 0]
    return float(spreads.max() / spreads.min()) if len(spreads) else 1


def _standardised(points: Points) -> Points:
    values = standardised(pd.DataFrame(points.vectors), notes=[]).to_numpy()
    return replace(points, table=replace(points.table, values=values))
