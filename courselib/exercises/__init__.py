"""The lessons' exercises, and practice problems without end.

>>> bool(check("1.2", 2 / 3))
True
>>> check("1.2", 10).slip
'That is the dot product. Divide it by both lengths.'
"""

from typing import Any

from courselib.exercises.exercise import Exercise
from courselib.exercises.lessons import find
from courselib.exercises.practice_problems import practice
from courselib.exercises.responses import Feedback
from courselib.views.view import View

__all__ = ["check", "hint", "practice", "solution"]


def check(exercise: str | Exercise, answer: Any = ..., *more: Any) -> Feedback:
    """Judge an answer to an exercise such as "7.2", or to a problem from `practice`.

    The result is true only if the answer is right. `...` means "not answered yet".

    >>> check("1.2", 0.667).verdict, check("1.2", ...).verdict
    ('right', 'unanswered')
    """
    # A decimal comma, as in check("5.2", 0,61), arrives as two arguments.
    return find(exercise).check((answer, *more) if more else answer)


def hint(exercise: str | Exercise) -> View:
    """One more hint each time, below those already given.

    >>> hint(practice("entropy", seed=1))
    Hint 1 of 3
    1. Count the documents of each class in each cluster.
    Ask again for more.
    """
    return find(exercise).hint()


def solution(exercise: str | Exercise) -> View:
    """The worked solution.

    >>> solution("1.2")
    Solution
    dot product = 3 × 2 + 4 × 1 + 0 × 2 = 10
    lengths = √25 and √9
    cosine = 10 / (√25 × √9) = 0.666667
    """
    return find(exercise).solution()
