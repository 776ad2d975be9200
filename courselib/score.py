"""A measure's result: a number that remembers how it was reached."""

from types import SimpleNamespace
from typing import Any


class UndefinedError(ValueError):
    """The input is sound, but the measure has no value for this clustering.

    >>> from courselib import silhouette
    >>> try:
    ...     silhouette([0, 1], ["a", "a"])
    ... except UndefinedError as error:
    ...     print(error)
    The silhouette compares clusters with one another, and there is only one.
    """


class Score(float):
    """A `float` that keeps, in `working`, the intermediate results it was computed from.

    `explain(score)` lays them out; each measure's docstring names those meant for reuse.

    >>> score = Score(14 / 20, "accuracy", correct=14)
    >>> score > 0.5, score.measure, score.working.correct
    (True, 'accuracy', 14)
    """

    measure: str
    working: SimpleNamespace

    def __new__(cls, value: Any, measure: str, **working: Any) -> "Score":
        score = super().__new__(cls, value + 0.0)  # adding zero turns -0.0 into 0.0
        score.measure = measure
        score.working = SimpleNamespace(**working)
        return score

    def __getnewargs__(self) -> tuple[float, str]:  # type: ignore[override]
        return float(self), self.measure

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # A notebook shows the digits on which all machines agree.
        printer.text(format_number(self))


def format_number(value: float, digits: int = 6, *, scale: float | None = None) -> str:
    """Fixed decimals, or scientific notation where those would hide the size.

    `scale` is the size of the largest number shown alongside, so that a column reads alike.

    >>> format_number(2 / 3, 3), format_number(2e-18), format_number(2e-18, 3, scale=1)
    ('0.667', '2.000e-18', '0.000')
    """
    if abs(value) == float("inf"):
        return "∞" if value > 0 else "-∞"
    if value != 0 and not 1e-4 <= (abs(value) if scale is None else scale) < 1e10:
        return f"{value:.3e}"
    return f"{value:z.{digits}f}"
