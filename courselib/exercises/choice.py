"""Predict: choose one of a few outcomes."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from courselib.exercises.exercise import Exercise
from courselib.exercises.responses import Feedback, Part
from courselib.exercises.values import UnreadableError, agrees, typed_number
from courselib.measures.catalogue import CATALOGUE

Option = str | float

# Words that people put round an option, and that change nothing. "not" is not among them.
PADDING = {"the", "it", "is", "stays", "remains", "only", "of", "them", "its"}
PADDING |= {"cluster", "linkage", "index", "score", "measure", "option", "for", "bits"}
SYNONYMS = {
    "rises": ["rise", "increase", "increases", "goes up", "up", "higher"],
    "falls": ["fall", "decrease", "decreases", "drops", "goes down", "down", "lower"],
    "same": ["unchanged", "no change", "does not change", "equal"],
    "neither": ["none"],
}


@dataclass(kw_only=True, eq=False, repr=False)
class Choice(Exercise):
    outcome: Option  # what the experiment shows
    experiment: Sequence[Part] | Callable[[], Sequence[Part]]  # a function, if it is slow
    replies: Mapping[Any, str]  # to each wrong option

    @cached_property
    def evidence(self) -> Sequence[Part]:
        return self.experiment() if callable(self.experiment) else self.experiment

    def judge(self, answer: Any) -> Feedback:
        chosen = read_choice(answer, [self.outcome, *self.replies])
        if chosen == self.outcome:
            return self.right(*self.evidence)
        return Feedback("wrong", self.replies[chosen], slip=self.replies[chosen])

    def model_answer(self) -> Option:
        return self.outcome

    def working(self) -> list[Part]:
        return [f"The answer is {_as_typed(self.outcome)}.", *self.evidence]


def read_choice(answer: Any, options: Collection[Option]) -> Option:
    """The option that a student means, or an `UnreadableError` that lists them all.

    >>> read_choice("It goes up.", ["rises", "falls"])
    'rises'
    """
    meant = [option for option in options if _means(answer, option)]
    if len(meant) != 1:
        listed = ", ".join(sorted(map(_as_typed, options)))  # sorted, to hide which is right
        raise UnreadableError(f"Answer with one of {listed}.")
    return meant[0]


def direction(before: float, after: float) -> str:
    return "same" if np.isclose(before, after) else "rises" if after > before else "falls"


def which(happens: Mapping[str, bool]) -> str:
    """
    >>> which({"x": True, "y": False}), which({"x": True, "y": True})
    ('x', 'both')
    """
    names = [name for name, it_does in happens.items() if it_does]
    return "both" if len(names) == 2 else names[0] if names else "neither"


def _means(answer: Any, option: Option) -> bool:
    """
    >>> _means("Single linkage.", "single"), _means("not single", "single"), _means("90%", 0.9)
    (True, False, True)
    """
    if not isinstance(option, str):
        number = typed_number(answer)
        return number is not None and agrees(number, option)
    text = getattr(answer, "__name__", answer)  # cl.nmi for "nmi"
    spellings = [option, *SYNONYMS.get(option, []), *_titles(option)]
    return isinstance(text, str) and _letters(text) in map(_letters, spellings)


def _titles(option: str) -> list[str]:
    """The full name and the initials of the measure that an option stands for, if it does."""
    titles = [
        entry.title for entry in CATALOGUE.values() if _letters(entry.name) == _letters(option)
    ]
    return titles + ["".join(word[0] for word in title.split()) for title in titles if " " in title]


def _letters(text: str) -> str:
    """What is left without padding, spaces and hyphens: "k-means" and "KMeans" are one word."""
    words = re.findall(r"[^\W_]+", text.lower())
    return "".join([word for word in words if word not in PADDING] or words)


def _as_typed(option: Option) -> str:
    return f'"{option}"' if isinstance(option, str) else str(option)
