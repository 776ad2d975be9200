"""By hand: work out one number."""

from dataclasses import dataclass
from typing import Any

from courselib.exercises.exercise import Exercise
from courselib.exercises.responses import Feedback, Part
from courselib.exercises.slips import ROUNDED_EARLY, Worked, diagnose
from courselib.exercises.values import ABSOLUTE, RELATIVE, near, read_number
from courselib.score import format_number

TOLERANCE = f"An answer counts if it is within {ABSOLUTE}, or {RELATIVE:.1%} if that is more."


@dataclass(kw_only=True, eq=False, repr=False)
class Calculation(Exercise):
    worked: Worked

    def judge(self, answer: Any) -> Feedback:
        number, value = read_number(answer), self.worked.value
        if near(number, value):
            return self.right(f"To four decimals it is {format_number(value, 4)}.")
        slip = diagnose(number, value, self.worked.slips, near)
        if slip == ROUNDED_EARLY:
            return Feedback("wrong", f"You gave {number:g}. {slip}", TOLERANCE)
        if slip:
            return Feedback("wrong", f"You gave {number:g}. {slip}", slip=slip)
        return Feedback(
            "wrong",
            f"It is not {number:g}, and none of the usual slips gives that. {self.offer_hint()}",
            TOLERANCE,
        )

    def unanswered(self) -> Feedback:
        return Feedback("unanswered", *super().unanswered().parts, TOLERANCE)

    def model_answer(self) -> float:
        return float(self.worked.value)

    def working(self) -> list[Part]:
        return [self.worked.working]
