"""One variant of a question, as an exam and a quiz both take it."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from string import ascii_uppercase

from courselib.views.view import View

MOST_DECIMALS = 6


@dataclass
class Illustration:
    png: bytes
    description: str  # it must not give the answer away

    @property
    def name(self) -> str:
        return f"{hashlib.sha256(self.png).hexdigest()[:16]}.png"

    @property
    def encoded(self) -> str:
        return base64.b64encode(self.png).decode()


@dataclass(kw_only=True)
class Question:
    """With `options` it is a choice, and `answer` is the position of the right one."""

    title: str
    text: str
    table: View = field(default_factory=View)
    picture: Illustration | None = None
    options: Sequence[str] = ()
    answer: float
    within: float = 0
    working: View
    slips: dict[str, float] = field(default_factory=dict)  # what to say, and the wrong answer
    scheme: Sequence[tuple[float, str]]  # on paper: points, and what earns them
    minutes: int

    @property
    def points(self) -> float:
        return sum(points for points, _ in self.scheme)

    @property
    def letter(self) -> str:
        return ascii_uppercase[int(self.answer)]

    @property
    def decimals(self) -> int:
        """So many that rounding to them never costs the mark."""
        return next((d for d in range(MOST_DECIMALS) if 10**-d <= self.within), MOST_DECIMALS)

    @property
    def precision(self) -> str:
        number = ["no", "one", "two", "three", "four", "five", "six"][self.decimals]
        return f"{number} decimal{'s' * (self.decimals != 1)}"


Maker = Callable[[Random], Question]


def choice(
    title: str, text: str, options: Sequence[str], right: str, working: View, **more: object
) -> Question:
    """On paper the reason earns as much as the choice, so that a guess is worth little."""
    scheme = [(1, "The right option."), (1, "A reason that agrees with the one above.")]
    parts: dict = {"scheme": scheme, "minutes": 3} | more
    return Question(
        title=title, text=text, options=options, answer=options.index(right), working=working,
        **parts,
    )  # fmt: skip
