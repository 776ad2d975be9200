"""By hand: work out one number."""

from dataclasses import dataclass
from typing import Any

from courselib.exercises.exercise import Exercise
from courselib.exercises.responses import Feedback, Part
from courselib.exercises.slips import Worked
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
        if slip := self._slip(number):
            return Feedback("wrong", f"You gave {number:g}. {slip}", slip=slip)
        if near(number, value, times=3):
            return Feedback("wrong", f"{number:g} is close. Did you round too early?", TOLERANCE)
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

    def _slip(self, number: float) -> str | None:
        slips = [slip for slip, value in self.worked.slips.items() if near(number, value)]
        if slips:
            return " Another slip gives the same number: ".join(slips)
        if near(-number, self.worked.value):
            return "The size is right, but the sign is not."
        if near(number / 100, self.worked.value):
            return "That is 100 times too large. Give a share, not a percentage."
        return None
