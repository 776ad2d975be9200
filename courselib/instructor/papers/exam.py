"""A paper test in several variants, from the practice problems. It needs no nbgrader."""

import secrets
from collections.abc import Sequence
from itertools import count, islice, product
from pathlib import Path
from random import Random
from string import ascii_uppercase

import jinja2

from courselib.exercises.practice_problems import Problem, practice
from courselib.exercises.values import near, tolerance
from courselib.files.writing import write_whole
from courselib.measures.catalogue import CATALOGUE, MAIN
from courselib.messages import require_count
from courselib.score import format_number
from courselib.views.view import show

MEASURES = tuple(name for name in MAIN if CATALOGUE[name].made_of != "cosines")  # slow on paper
MOST_VARIANTS = 100
TRIES = 30  # to find a problem whose answer no other variant has


def write_exam(
    folder: Path, variants: int, measures: Sequence[str] = MEASURES, seed: str | None = None
) -> str:
    """Write exam_A.html, key_A.html and so on, and return the seed that makes them again."""
    require_count("--variants", variants, MOST_VARIANTS)
    seed = secrets.token_hex(4) if seed is None else seed  # a known seed would be a known paper
    source = Path(__file__).with_name("exam.html.j2").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    tools = {"show": show, "tolerance": tolerance, "number": format_number}
    pages = {
        folder / f"{kind}_{letter}.html": template.render(
            is_key=kind == "key", variant=letter, problems=problems, seed=seed, **tools
        )
        for letter, problems in zip(
            _letters(variants), _draw(measures, variants, seed), strict=True
        )
        for kind in ("exam", "key")
    }
    for path in [*folder.glob("exam_*.html"), *folder.glob("key_*.html")]:
        if path.read_bytes() != pages.get(path, "").encode():
            raise ValueError(
                f"{folder} holds another exam, whose keys you may need. Name a new folder."
            )
    for path, page in pages.items():
        write_whole(path, page.encode())
    return seed


def _draw(measures: Sequence[str], variants: int, seed: str) -> list[list[Problem]]:
    """Each variant's problems. A glance at a neighbour's answer should not help."""
    dice, papers = Random(seed), list[list[Problem]]()
    for _ in range(variants):
        papers.append(paper := [])
        for measure in measures:
            # With many variants a small problem runs out of answers, so avoid the nearest papers'.
            nearby = [each for other in papers[-8:] for each in other]
            for _ in range(TRIES):
                problem = practice(measure, seed=dice.randrange(10**12))
                rivals = (each.worked.value for each in nearby if each.measure is problem.measure)
                if not any(near(value, problem.worked.value, times=2) for value in rivals):
                    break
            paper.append(problem)
    return papers


def _letters(how_many: int) -> list[str]:
    """
    >>> _letters(28)[-3:]
    ['Z', 'AA', 'AB']
    """
    names = ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))
    return list(islice(names, how_many))
