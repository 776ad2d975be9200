"""One style for every figure, and the object that shows it."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from courselib.views.palette import COLOURS

INK, FAINT = "#222222", "#bbbbbb"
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


class Picture:
    """A matplotlib `figure`, and a sentence that stands in for it where images cannot be seen."""

    def __init__(self, figure: Figure, description: str) -> None:
        self.figure, self.description = figure, description

    def __repr__(self) -> str:
        return f"Figure: {self.description}"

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
        yield Figure(figsize=(width, height))


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def short(name: object, room: int = 24) -> str:
    """A user's name for something, on one line. Both ends stay, since names often differ last.

    >>> short("reports/2024/summary.txt", 11), short("two\\nlines"), short("tiny", 0)
    ('repor…y.txt', 'two lines', '')
    """
    text = " ".join(str(name).split())
    if len(text) <= room:
        return text
    return f"{text[: room // 2]}…{text[len(text) - (room - 1) // 2 :]}" if room > 1 else ""
