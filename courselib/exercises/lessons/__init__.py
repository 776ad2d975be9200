"""The exercises: a module per lesson, whose list EXERCISES is numbered from 1.

The questions are in the notebooks. The answers are computed here, so read on only if you want
to see them.
"""

from functools import cache
from importlib import import_module
from typing import Any

from courselib.exercises.exercise import Exercise

LESSONS = {
    "1": "approaches",
    "2": "similarity",
    "3": "probabilistic",
    "4": "mdl",
    "5": "classes_to_clusters",
    "6": "precision_recall_f",
    "7": "entropy",
    "8": "cohesion_separation_pairs",
    "9": "web_collection",
    "10": "your_own_data",
    "11": "luck_or_structure",
    "12": "review",
    "13": "kinds_of_cluster",
    "14": "embeddings_and_maps",
    "15": "report_it_honestly",
}


@cache
def exercises_of(lesson: str) -> dict[str, Exercise]:
    """A lesson's exercises by number. Each lesson's are worked out when first asked for."""
    listed = import_module(f"{__name__}.{LESSONS[lesson]}").EXERCISES
    numbered = {f"{lesson}.{position}": one for position, one in enumerate(listed, start=1)}
    for number, exercise in numbered.items():
        exercise.name = f'"{number}"'
    return numbered


def find(exercise: Any) -> Exercise:
    if isinstance(exercise, Exercise):
        return exercise
    number = str(exercise).strip() if isinstance(exercise, str | float) else ""
    lesson = number.partition(".")[0]
    if lesson not in LESSONS:
        raise ValueError(
            f'First name an exercise of lessons 1 to {len(LESSONS)}, such as "7.2", '
            "or give a problem from practice."
        )
    exercises = exercises_of(lesson)
    if number not in exercises:
        raise ValueError(f"Lesson {lesson} has exercises {', '.join(exercises)}, not {number!r}.")
    if isinstance(exercise, float) and f"{number}0" in exercises:
        raise ValueError(
            f"Python reads {number} and {number}0 as the same number. Put it in quotes: "
            f'"{number}" or "{number}0".'
        )
    return exercises[number]
