"""Questions that ask for a score by hand, each variant with about as much arithmetic."""

import re
import statistics
from random import Random

from courselib.exercises.practice_problems import Problem, practice
from courselib.exercises.values import tolerance
from courselib.instructor.papers.question import Maker, Question
from courselib.views.view import show

SAMPLE = 9  # problems, from which to see how much work is usual
LEEWAY = 0.1
NOT_WHOLE = re.compile(r"\d\.\d*[1-9]")


def by_hand(measure: str, dice: Random) -> Maker:
    """Every variant has a table of one shape, and a working with about as many fractions."""

    def draw(dice: Random) -> Problem:
        return practice(measure, seed=dice.randrange(10**12))

    sample = [draw(dice) for _ in range(SAMPLE)]
    form = statistics.mode(map(_form, sample))
    usual = statistics.median_low(_fractions(each) for each in sample if _form(each) == form)

    def make(dice: Random) -> Question:
        problem = draw(dice)
        while _form(problem) != form or abs(_fractions(problem) - usual) > max(LEEWAY * usual, 1):
            problem = draw(dice)
        answer = float(problem.worked.value)
        steps = [(1, f"Step {number} of the working.") for number in range(1, form[-1] + 1)]
        return Question(
            title=problem.measure.title,
            text=problem.task,
            table=show(problem.table, digits=1),
            answer=answer,
            within=tolerance(answer),
            working=problem.worked.working,
            slips={slip: float(wrong) for slip, wrong in problem.worked.slips.items()},
            scheme=[*steps, (1, "The right answer.")],
            minutes=2 + form[-1] + usual // 4,
        )

    return make


def _form(problem: Problem) -> tuple[int, ...]:
    return *problem.table.shape, len(problem.hints)


def _fractions(problem: Problem) -> int:
    return len(NOT_WHOLE.findall(str(problem.worked.working)))
