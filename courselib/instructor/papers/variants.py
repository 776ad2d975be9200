"""Choosing the questions of an exam or a quiz, and drawing their variants."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import courselib as cl
from courselib.exercises.values import near
from courselib.instructor.papers.arithmetic import by_hand
from courselib.instructor.papers.own import read_own
from courselib.instructor.papers.question import Maker, Question
from courselib.instructor.papers.understanding import BY_LESSON
from courselib.measures.catalogue import CATALOGUE, MAIN
from courselib.messages import require_count

MEASURES = tuple(name for name in MAIN if CATALOGUE[name].made_of != "cosines")  # slow on paper
LATER_MEASURES = tuple(each.__name__ for each in (cl.adjusted_rand, cl.silhouette, cl.bic))
MOST_VARIANTS = 100
TRIES = 30  # to find a question whose answer no neighbour has


@dataclass
class Paper:
    """What to ask. Unless `measures` says otherwise, the lessons decide the arithmetic too."""

    variants: int
    lessons: Sequence[int] = ()
    measures: Sequence[str] | None = None
    own: Path | None = None
    title: str = "Evaluating clusterings"
    seed: str = field(default_factory=lambda: secrets.token_hex(8))  # a known one is a known paper

    def draw(self) -> list[list[Question]]:
        """Each variant's questions: arithmetic, then understanding, then the instructor's own."""
        require_count("--variants", self.variants, MOST_VARIANTS)
        for lesson in self.lessons:
            require_count("Each of --lessons", lesson, max(BY_LESSON))
        measures = self._usual_measures() if self.measures is None else self.measures
        makers = {
            **{
                f"measure {at}": by_hand(name, Random(f"{self.seed} {name}"))
                for at, name in enumerate(measures)
            },
            **{
                f"lesson {lesson} {at}": make
                for lesson in sorted(self.lessons)
                for at, make in enumerate(BY_LESSON[lesson])
            },
            **{f"own {at}": make for at, make in enumerate(read_own(self.own) if self.own else [])},
        }
        if not makers:
            raise ValueError("There are no questions. Name --lessons, --measures or --questions.")
        # Each has dice of its own, so that adding a question changes none of the others.
        drawn = [
            _variants(make, self.variants, Random(f"{self.seed} {name}"))
            for name, make in makers.items()
        ]
        return [list(paper) for paper in zip(*drawn, strict=True)]

    def _usual_measures(self) -> Sequence[str]:
        taught = [n for n in MEASURES + LATER_MEASURES if CATALOGUE[n].lesson in self.lessons]
        return taught if self.lessons else MEASURES


def _variants(make: Maker, how_many: int, dice: Random) -> list[Question]:
    """A glance at a neighbour's answer should not help."""
    variants: list[Question] = []
    for _ in range(how_many):
        for _ in range(TRIES):
            question = make(dice)
            # A small problem runs out of answers, and a choice at once, so avoid only the nearest.
            nearby = variants[-1:] if question.options else variants[-8:]
            if not any(near(other.answer, question.answer, times=2) for other in nearby):
                break
        variants.append(question)
    return variants
