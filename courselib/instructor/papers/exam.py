"""A paper test in several variants, each with its key. It needs no nbgrader."""

from itertools import count, islice, product
from pathlib import Path
from string import ascii_uppercase

from courselib.instructor.papers.output import TEMPLATES, write_all
from courselib.instructor.papers.variants import Paper
from courselib.messages import plural
from courselib.score import format_number


def write_exam(folder: Path, paper: Paper) -> str:
    """Write exam_A.html, key_A.html and so on. Return how long the first is."""
    variants, template = paper.draw(), TEMPLATES.get_template("exam.html.j2")
    lengths = [
        f"{plural(len(questions), 'question')}, {sum(each.points for each in questions):g} points, "
        f"{sum(each.minutes for each in questions)} minutes"
        for questions in variants
    ]
    letters = _letters(len(variants))
    pages = {
        folder / f"{kind}_{letter}.html": template.render(
            is_key=kind == "key", paper=paper, variant=letter, questions=questions, length=length,
            number=format_number,
        ).encode()
        for letter, questions, length in zip(letters, variants, lengths, strict=True)
        for kind in ("exam", "key")
    }  # fmt: skip
    write_all(pages, [*folder.glob("exam_*.html"), *folder.glob("key_*.html")], "exam")
    return lengths[0]


def _letters(how_many: int) -> list[str]:
    """
    >>> _letters(28)[-3:]
    ['Z', 'AA', 'AB']
    """
    names = ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))
    return list(islice(names, how_many))
