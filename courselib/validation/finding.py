"""What every result of this package can do: say itself, draw itself and show its working."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from courselib.explanations.steps import Explanation, Step
from courselib.score import UndefinedError
from courselib.validation.thresholds import LEVEL
from courselib.views.formula import Math
from courselib.views.view import Block, View, blocks_as_html, blocks_as_text

if TYPE_CHECKING:
    from courselib.plots.picture import Picture


def or_nan(measure: Callable[..., float], *arguments: Any, **options: Any) -> float:
    """A score, or NaN where the measure has no value, as for a single cluster."""
    try:
        return float(measure(*arguments, **options))
    except UndefinedError:
        return np.nan


class Finding:
    """A notebook shows the summary, the notes and the picture; `explain` shows the working."""

    # Some findings are also DataFrames or Series, and pandas keeps only the attributes named here.
    _metadata: ClassVar = ["notes", "working"]
    notes: list[str]
    working: SimpleNamespace

    def summary(self) -> Sequence[Block]:
        raise NotImplementedError

    def picture(self) -> "Picture":
        raise NotImplementedError

    def _explain_(self) -> Explanation:
        raise NotImplementedError

    def __repr__(self) -> str:
        return blocks_as_text([*self.summary(), *self.notes])

    def _repr_html_(self) -> str:
        from courselib.plots.evidence import as_image

        return blocks_as_html([*self.summary(), *self.notes]) + as_image(self.picture())

    def _display_(self) -> SimpleNamespace:
        """marimo would show a DataFrame in its own way, without the notes."""
        return SimpleNamespace(_repr_html_=self._repr_html_)

    def _ipython_display_(self) -> None:
        """The picture goes apart from the words, so that nbval can compare the words alone."""
        from IPython.display import display

        display(View(*self.summary(), *self.notes), self.picture())


class ChanceTest(Finding):
    """An `observed` value, ranked among the `reference` values of the null hypothesis."""

    def __init__(
        self, observed: float, reference: Any, notes: list[str], higher: bool = True, **working: Any
    ) -> None:
        self.observed, self.reference, self.notes = observed, np.array(reference, float), notes
        self.working = SimpleNamespace(**working)
        better = self.reference > observed if higher else self.reference < observed
        tied = np.isclose(self.reference, observed, rtol=1e-9, atol=1e-12)
        self.is_as_good = better | tied
        self.rounds, self.as_good = len(self.reference), int(self.is_as_good.sum())

    @property
    def p_value(self) -> float:
        """The data count as one more round, so p is never 0."""
        return (self.as_good + 1) / (self.rounds + 1)

    @property
    def beats_luck(self) -> bool:
        """Whether the result is significant at the 5% level."""
        return self.p_value <= LEVEL

    def tally(self, rounds: str) -> str:
        return f"{self.as_good:,} of {self.rounds:,} {rounds} (p = {self._p()})"

    def _histogram(self, quantity: str, rounds: str) -> "Picture":
        from courselib.plots.evidence import against_chance

        return against_chance(self.reference, self.is_as_good, self.observed, quantity, rounds)

    def _p(self) -> str:
        return f"{self.p_value:.3g}"

    def p_formula(self) -> str:
        return f"p = [{self.as_good} + 1 // {self.rounds} + 1] = {self._p()}"

    def _ranking(self, recipe: str) -> list[Step]:
        """The last steps of any test against reference sets."""
        low, middle, high = np.quantile(self.reference, [0, 0.5, 1])
        return [
            (
                f"Do the same to {self.rounds:,} reference sets: {recipe}. They run from "
                f"{low:.3f} to {high:.3f}, with a median of {middle:.3f}.",
            ),
            (
                f"Count those that do as well as {self.observed:.3f}. The data count as one more.",
                Math(self.p_formula()),
            ),
        ]

    def _too_few_rounds(self) -> list[str]:
        if 1 / (self.rounds + 1) <= LEVEL:
            return []
        return [f"With so few rounds p cannot fall to {LEVEL}, whatever the data."]
