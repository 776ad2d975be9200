"""The usual slips with each measure, and the number that each of them leads to.

Each measure has a function here, declared by `@SLIPS.of(name)`. It takes the Score and its working
`w`, and redoes one step at a time wrongly. A slip that does not apply to the case is left out.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from types import SimpleNamespace
from typing import Any

from courselib.exercises.slips import external, geometry, internal, pairs  # noqa: F401
from courselib.exercises.slips.common import SLIPS, Slips
from courselib.explanations import explain
from courselib.measures.catalogue import CATALOGUE
from courselib.score import Score
from courselib.table import read_data
from courselib.views.view import View

SLIPS.require_all()

ROUNDED_EARLY = "That is close. Did you round too early?"


@dataclass
class Worked:
    """A right value, the working behind it, and the usual wrong values."""

    value: float
    working: View
    slips: Slips


def worked(score: Score, data: Any = None) -> Worked:
    """An internal measure's slips need its `data` again, since a Score does not keep them."""
    if data is None and not CATALOGUE[score.measure].is_external:
        return Worked(score, explain(score), {})
    w = SimpleNamespace(**vars(score.working), data=None if data is None else read_data(data))
    return Worked(score, explain(score), SLIPS[score.measure](score, w))


def diagnose(answer: Any, right: Any, slips: Mapping[str, Any], near: Callable[..., bool]) -> str:
    """The mistake that leads to a wrong answer, or "" if no usual one does.

    `near(answer, value, times=1)` says if the two agree to within so many times the tolerance.

    >>> from courselib.exercises.values import near
    >>> diagnose(0.3, 0.7, {"That is the error.": 0.3}, near), diagnose(-0.7, 0.7, {}, near)
    ('That is the error.', 'The size is right, but the sign is not.')
    """
    found = [slip for slip, wrong in slips.items() if near(answer, wrong)]
    numeric = all(isinstance(value, Real) for value in (answer, right))
    if found or not numeric:
        return f" Another slip gives the same {'number' if numeric else 'answer'}: ".join(found)
    if near(-answer, right):
        return "The size is right, but the sign is not."
    if near(answer / 100, right) and not near(0.0, right, times=3):
        return "That is 100 times too large. Give a share, not a percentage."
    return ROUNDED_EARLY if near(answer, right, times=3) else ""
