"""Predict: choose one of a few outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from courselib.exercises.exercise import Exercise, UnreadableError
from courselib.exercises.responses import Feedback, Part
from courselib.exercises.values import typed_number

Option = str | float


@dataclass(kw_only=True, eq=False, repr=False)
class Choice(Exercise):
    outcome: Option  # found by running the experiment
    experiment: Sequence[Part]
    replies: Mapping[Any, str]  # to each wrong option

    def judge(self, answer: Any) -> Feedback:
        chosen = _plain(answer)
        if chosen == _plain(self.outcome):
            return self.right(*self.experiment)
        for option, reply in self.replies.items():
            if chosen == _plain(option):
                return Feedback("wrong", reply, slip=reply)
        options = sorted(map(_as_typed, [self.outcome, *self.replies]))  # sorted, to hide which
        raise UnreadableError(f"Answer with one of {', '.join(options)}.")

    def model_answer(self) -> Option:
        return self.outcome

    def working(self) -> list[Part]:
        return [f"The answer is {_as_typed(self.outcome)}.", *self.experiment]


def direction(before: float, after: float) -> str:
    return "same" if np.isclose(before, after) else "rises" if after > before else "falls"


def which(happens: Mapping[str, bool]) -> str:
    """
    >>> which({"x": True, "y": False}), which({"x": True, "y": True})
    ('x', 'both')
    """
    names = [name for name, it_does in happens.items() if it_does]
    return "both" if len(names) == 2 else names[0] if names else "neither"


def _plain(answer: Any) -> Option | None:
    """Without the differences that do not matter: case, spacing, or cl.nmi for "nmi"."""
    if (number := typed_number(answer)) is not None:
        return round(number, 9)
    text = getattr(answer, "__name__", answer)
    return " ".join(text.lower().replace("_", " ").split()) if isinstance(text, str) else None


def _as_typed(option: Option) -> str:
    return f'"{option}"' if isinstance(option, str) else str(option)
