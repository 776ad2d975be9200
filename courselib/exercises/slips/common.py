"""Slips that several measures share."""

from collections.abc import Callable
from typing import Any

from courselib.measures.catalogue import PerMeasure
from courselib.score import Score

Slips = dict[str, float]  # what to tell the student, and the number that the slip leads to
SLIPS: PerMeasure[Callable[[Score, Any], Slips]] = PerMeasure("slips")

NATURAL_LOG = "That uses the natural logarithm. Bits need base 2."
BASE_TEN = "That uses logarithms to base 10. Bits need base 2."
UNWEIGHTED = "That counts every cluster alike. Weight each by its share of the documents."
NO_DIVISION = "That leaves out the division by k, the number of clusters."
IS_PRECISION = "That is the precision. Recall divides by TP + FN: all that are really positive."
IS_RECALL = "That is the recall. Precision divides by TP + FP: all that are predicted positive."
PLAIN_MEAN = "That takes the plain mean of precision and recall. F is 2PR / (P + R)."
NO_TWO = "That leaves out the 2 in 2PR / (P + R)."


def share(part: int, rest: int) -> float:
    return part / (part + rest) if part else 0.0
