"""Clusterings made by attributes: rule hypotheses, and the ranking of single attributes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from courselib.algebra.nominal import NominalTable
from courselib.labels import Labels, read_labels
from courselib.measures.catalogue import look_up
from courselib.measures.description_length import mdl
from courselib.measures.external import accuracy
from courselib.measures.fast_forms import Terms
from courselib.messages import name_some
from courselib.progress import progress, tracked
from courselib.table import Data, Table, read_data


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """`rules` maps R1, R2, … to their IF … THEN text; `clusters` gives each document's rule."""

    rules: dict[str, str]
    clusters: pd.Series | np.ndarray

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {rule}" for name, rule in self.rules.items())


def hypothesis(
    data: Data, attributes: "str | Iterable[Hashable]", *, classes: "Labels | None" = None
) -> Hypothesis:
    """One rule for each combination of the attributes' values that occurs in the data.

    Given `classes`, each rule predicts its majority class, and rules are listed class by class.

    >>> hypothesis(pd.DataFrame({"x": [1, 0, 1]}), ["x"], classes=list("ABA"))
    R1: IF x = 1 THEN class = A
    R2: IF x = 0 THEN class = B
    """
    table = read_data(data)
    attributes = list(dict.fromkeys([attributes] if isinstance(attributes, str) else attributes))
    positions = [_position(table, attribute) for attribute in attributes]
    pairs = np.array([_pair_of_document(table.nominal, at) for at in positions], dtype=int)
    pairs = pairs.reshape(len(positions), len(table)).T
    _, examples, codes = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    codes, order = codes.ravel(), np.arange(len(examples))
    outcomes = [f"cluster = {number + 1}" for number in order]
    if classes is not None:
        actual = read_labels(classes, "classes").aligned_to(table.index, len(table), "data")
        majorities = accuracy(actual, codes).working.assigned
        order = np.argsort(majorities, kind="stable")
        outcomes = [f"class = {name}" for name in actual.names[majorities]]

    width = len(str(len(order)))  # R01 … R20 sort as they should
    names = np.array([f"R{number + 1:0{width}}" for number in np.argsort(order)], dtype=object)
    conditions = [" AND ".join(map(table.nominal.describe, pairs[row])) for row in examples]
    rules = {names[r]: f"IF {conditions[r] or 'anything'} THEN {outcomes[r]}" for r in order}
    return Hypothesis(rules, table.labelled(names[codes], "rule"))


def rank_attributes(data: Data, measure: Any = mdl, **options: Any) -> pd.Series:
    """Split the documents by each attribute in turn, and list the splits' scores, best first.

    >>> data = pd.DataFrame({"noise": [0, 1, 0, 1], "x": [0, 0, 1, 1], "y": [0, 0, 1, 1]})
    >>> rank_attributes(data).index.tolist()
    ['x', 'y', 'noise']
    """
    entry, fixed = look_up(measure)
    if entry.is_external:
        raise ValueError(
            f"{entry.name} needs classes; attributes are ranked by an internal measure."
        )
    table, options = read_data(data), fixed | options

    def score(attribute: int) -> float:
        return entry.function(table, _pair_of_document(table.nominal, attribute), **options)

    if entry.fast_form and entry.needs == "nominal":
        score(0)  # the measure itself checks the options
        scores = _all_at_once(table.nominal, entry.fast_form(table, **options))
    else:
        scores = np.array([score(at) for at in tracked(range(len(table.columns)), "Attributes")])
    losses = (-scores if entry.higher_is_better else scores).round(9)  # ties keep their order
    attributes = table.columns.to_flat_index().rename("attribute")
    ranking = pd.Series(scores, attributes, name=entry.name)
    return ranking.iloc[np.argsort(losses, kind="stable")]


def _all_at_once(nominal: NominalTable, terms: Terms) -> np.ndarray:
    """Each attribute-value pair makes one cluster of its attribute's split; add up their shares."""
    owners, shares = nominal.attribute_of_pair, np.zeros(len(nominal.frequencies))
    k = np.bincount(owners, nominal.frequencies > 0)
    with progress("Attributes") as advance:
        for pairs, counts in nominal.counts_by_pair():
            shares[pairs] = terms(counts, k[owners[pairs]])
            advance(len(pairs) / nominal.n_pairs)
    return np.bincount(owners, shares)


def _position(table: Table, attribute: Hashable) -> int:
    if attribute not in table.columns:
        raise ValueError(
            f"No attribute is {attribute!r}; there are {name_some(table.columns, 20)}."
        )
    return table.columns.tolist().index(attribute)


def _pair_of_document(nominal: NominalTable, attribute: int) -> np.ndarray:
    """The number of the pair that each document has for one attribute."""
    width = len(nominal.attributes)
    steps_from_zero = (np.arange(len(nominal.attribute_of_pair)) - attribute)[width:]
    own = nominal.attribute_of_pair[width:] == attribute
    return attribute + (nominal.has_pair @ (steps_from_zero * own)).astype(int)
