"""`explain`: a score's working, laid out step by step.

These modules only arrange what a measure kept. They calculate nothing, so the working cannot
disagree with the number. Importing them declares each measure's steps, by `@STEPS.of(name)`.
"""

from collections.abc import Hashable
from typing import Any

from courselib.explanations import external, geometry, information, internal, pairs  # noqa: F401
from courselib.explanations.steps import STEPS, Explanation
from courselib.measures.catalogue import CATALOGUE
from courselib.measures.pairs import PairConfusion
from courselib.score import Score, format_number

STEPS.require_all()

UNTELLING_NAMES = ("cluster", "clusters", "rule")  # what this package calls any clustering


def explain(score: Score | PairConfusion, *, about: Hashable = None) -> Explanation:
    """The formula, the counts, each term and the sum. A notebook draws it; `str` gives it as text.

    The heading names the clustering: `about`, or else the name of its Series or of its column in
    `evaluate`. `to_markdown()` and `to_latex()` give the working for a report.

    >>> from courselib import recall
    >>> print(explain(recall(list("AAB"), [0, 0, 1], positive="A")))  # doctest: +ELLIPSIS
    Recall = 1.000000 (higher is better)
    ...
       TP / (TP + FN) = 2 / (2 + 0) = 1.000000
    """
    if hasattr(score, "_explain_"):  # a result that lays out its own steps
        return score._explain_()
    if isinstance(score, PairConfusion):
        steps, name = list(pairs.counting(score)), _name(score.table, about)
        return Explanation("Pair counts", f"{score.total:,} pairs", "", steps, name)
    if not isinstance(score, Score):
        raise ValueError(
            "explain takes the result of a measure, as in explain(entropy(classes, clusters)), "
            f"not a {type(score).__name__}. Rounding or arithmetic leaves only the bare number."
        )
    entry, value, w = CATALOGUE[score.measure], format_number(score), score.working
    direction = f"{'higher' if entry.higher_is_better else 'lower'} is better"
    name = _name(w.table if entry.is_external else w.clusters, about)
    return Explanation(entry.title, value, direction, list(STEPS[entry.name](w, value)), name)


def _name(clustering: Any, about: Hashable) -> str:
    if about is None and clustering.name not in UNTELLING_NAMES:
        about = clustering.name
    return "" if about is None else str(about)
