"""The usual slips with each measure, and the number that each of them leads to.

Each measure has a function of the same name here. It takes the Score and its working `w`, and
redoes one step at a time wrongly. A slip that does not apply to the case is left out.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from courselib.exercises.slips import external, geometry, internal, pairs
from courselib.exercises.slips.common import Slips
from courselib.explanations import explain
from courselib.measures.catalogue import CATALOGUE
from courselib.score import Score
from courselib.table import read_data
from courselib.views.view import View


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
    slips: Slips = {}
    for family in (internal, external, pairs, geometry):
        if hasattr(family, score.measure):
            slips = getattr(family, score.measure)(score, w)
    return Worked(score, explain(score), slips)
