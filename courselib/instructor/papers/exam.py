"""A paper test in several variants, each with its key. It needs no nbgrader."""

from collections.abc import Sequence
from itertools import count, islice, product
from pathlib import Path
from string import ascii_uppercase

from courselib.instructor.papers.output import TEMPLATES, write_all
from courselib.instructor.papers.questions import MEASURES, TITLE, draw_variants
from courselib.score import format_number


def write_exam(
    folder: Path,
    variants: int,
    measures: Sequence[str] = MEASURES,
    seed: str | None = None,
    *,
    own: Path | None = None,
    title: str = TITLE,
) -> str:
    """Write exam_A.html, key_A.html and so on, and return the seed that makes them again."""
    papers, seed = draw_variants(variants, measures, seed, own)
    template = TEMPLATES.get_template("exam.html.j2")
    pages = {
        folder / f"{kind}_{letter}.html": template.render(
            is_key=kind == "key", course=title, variant=letter, questions=questions, seed=seed,
            number=format_number,
        ).encode()
        for letter, questions in zip(_letters(variants), papers, strict=True)
        for kind in ("exam", "key")
    }  # fmt: skip
    write_all(pages, [*folder.glob("exam_*.html"), *folder.glob("key_*.html")], "exam")
    return seed


def _letters(how_many: int) -> list[str]:
    """
    >>> _letters(28)[-3:]
    ['Z', 'AA', 'AB']
    """
    names = ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))
    return list(islice(names, how_many))
