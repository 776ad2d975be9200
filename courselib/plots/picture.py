"""One style for every figure, and the object that shows it."""

import base64
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

from courselib.plots.names import captions, lend_fonts, short
from courselib.views.formula import as_html
from courselib.views.palette import COLOURS

MARKERS = "os^DvPX<>*"  # so that no figure relies on colour alone
STYLE: dict[str, Any] = {
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "legend.frameon": False,
    "lines.linewidth": 2.2,
    "text.parse_math": False,  # a document named $x$ is not a formula
}
PIXELS_PER_INCH = 88  # on screen; the image has twice as many, for sharp displays
IN_WORDS = (
    '<details class="figure-in-words" style="font-size:0.9em;opacity:0.75">'
    '<summary style="cursor:pointer">The figure in words</summary>{}</details>'
)
MOST_LISTED = 12
UPRIGHT_WIDTH = 2  # of a line of text on its side, in letters


class Picture:
    """A matplotlib `figure`, and a `description` that says what it shows to one who cannot see."""

    def __init__(self, figure: Figure, description: str) -> None:
        self.figure, self.description = figure, description

    def __repr__(self) -> str:
        return f"Figure: {self.description}"

    def _ipython_display_(self) -> None:
        """Jupyter gives an image no alternative text, so the words follow it, folded."""
        from IPython.display import display

        image, metadata = self._repr_mimebundle_()
        display(image, metadata=metadata, raw=True)
        words = IN_WORDS.format(as_html(self.description))
        display({"text/html": words, "text/plain": ""}, raw=True)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        image = io.BytesIO()
        with matplotlib.style.context(["default", STYLE]):
            self.figure.savefig(image, dpi=2 * PIXELS_PER_INCH, metadata={"Software": None})
        width = round(self.figure.get_figwidth() * PIXELS_PER_INCH)
        return (
            {"image/png": base64.b64encode(image.getvalue()).decode(), "text/plain": repr(self)},
            {"image/png": {"width": width, "alt": self.description}},
        )


@contextmanager
def canvas(width: float = 10, height: float = 4.2) -> Iterator[Figure]:
    """A figure in the course's style, leaving the reader's own matplotlib settings alone."""
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(width, height))
        yield figure
        lend_fonts(figure)


def fit_ticks(axes: Axes, places: ArrayLike, names: Iterable[object], room: float) -> None:
    """Name places along the bottom of a chart that is `room` letters wide.

    Names that do not fit side by side stand upright, and the figure grows to hold them. Where
    places are too close even for that, the later name is left out.
    """
    places, texts = np.asarray(places), captions(names)
    span = places[0] + places[-1] if places[0] > 0 else places[-1] + 1
    letters = places * room / span
    widths = np.array([len(text) + 1 for text in texts])
    if (np.diff(letters) >= (widths[1:] + widths[:-1]) / 2).all():
        axes.set_xticks(places, texts)
        return
    kept = [0]
    for at in range(1, len(texts)):
        if letters[at] - letters[kept[-1]] >= UPRIGHT_WIDTH:
            kept.append(at)
    axes.set_xticks(places[kept], [texts[at] for at in kept], rotation=90, size=11)
    figure: Any = axes.figure
    figure.set_figheight(max(figure.get_figheight(), 3.6 + 0.08 * widths.max()))


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def listed(parts: Iterable[str], between: str = "; ") -> str:
    """The parts of a description, as many as a listener can follow.

    >>> listed(map(str, range(14)), " ")
    '0 1 2 3 4 5 6 7 8 9 10 11 and 2 more'
    """
    parts = list(parts)
    rest = [f"and {len(parts) - MOST_LISTED:,} more"] if len(parts) > MOST_LISTED else []
    return between.join(parts[:MOST_LISTED] + rest)


def roughly(value: Any) -> str:
    """
    >>> roughly(0.12345), roughly(-1e-17), roughly(14.84), roughly(1481325.4), roughly("k")
    ('0.123', '0', '14.8', '1,481,325', 'k')
    """
    if not isinstance(value, Real):
        return short(value)
    return f"{value:,.0f}" if abs(float(value)) >= 100 else f"{round(float(value), 9):z.3g}"
