"""What every kind of exercise has: a judge, hints and a solution."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from courselib.exercises.responses import Card, Feedback, Part
from courselib.exercises.values import UnreadableError


@dataclass(kw_only=True, eq=False, repr=False)
class Exercise(ABC):
    hints: Sequence[str]
    moral: str = ""  # what to take away; shown with a right answer and in the solution
    name: str = field(default="problem", init=False)  # a lesson's exercise has its number
    hints_given: int = field(default=0, init=False)

    @abstractmethod
    def judge(self, answer: Any) -> Feedback: ...

    @abstractmethod
    def model_answer(self) -> Any: ...

    @abstractmethod
    def working(self) -> list[Part]: ...

    @property
    def as_typed(self) -> str:
        """What to put in hint(...): for a practice problem, its name in the notebook."""
        names = [name for name, value in vars(sys.modules["__main__"]).items() if value is self]
        return next((name for name in names if not name.startswith("_")), self.name)

    def check(self, answer: Any) -> Feedback:
        if answer is ...:
            return self.unanswered()
        try:
            return self.judge(answer)
        except UnreadableError as error:
            return Feedback("wrong", str(error))

    def hint(self) -> Card:
        self.hints_given = given = min(self.hints_given + 1, len(self.hints))
        hints = [f"{number}. {text}" for number, text in enumerate(self.hints[:given], start=1)]
        last = given == len(self.hints)
        more = (
            f"For the worked answer: solution({self.as_typed})." if last else "Ask again for more."
        )
        return Card(f"Hint {given} of {len(self.hints)}", *hints, more)

    def solution(self) -> Card:
        return Card("Solution", *self.working(), *filter(None, [self.moral]))

    def unanswered(self) -> Feedback:
        return Feedback("unanswered", f"Replace the ... when you are ready. {self.offer_hint()}")

    def right(self, *parts: Part) -> Feedback:
        return Feedback("right", *parts, *filter(None, [self.moral]))

    def offer_hint(self) -> str:
        return f"For a hint: hint({self.as_typed})."
