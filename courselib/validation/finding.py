"""What every result of this package can do: say itself, draw itself and show its working."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from courselib.explanations.steps import Explanation
from courselib.views.view import Block, View, blocks_as_html, blocks_as_text

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

LEVEL = 0.05  # a p-value at or below this counts as more than luck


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

    def _ipython_display_(self) -> None:
        """The picture goes apart from the words, so that nbval can compare the words alone."""
        from IPython.display import display

        display(View(*self.summary(), *self.notes), self.picture())


class ChanceTest(Finding):
    """An `observed` value, ranked among the `reference` values that luck gave in as many rounds."""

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
        """The data count as one more round, so luck is never said to be impossible."""
        return (self.as_good + 1) / (self.rounds + 1)

    @property
    def beats_luck(self) -> bool:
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

    def _too_few_rounds(self) -> list[str]:
        if 1 / (self.rounds + 1) <= LEVEL:
            return []
        return [f"With so few rounds p cannot fall to {LEVEL}, whatever the data."]
