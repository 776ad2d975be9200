"""A bank of numerical questions, as Moodle XML and as QTI 1.2 for Canvas. It needs no nbgrader.

The formats follow Moodle's importer (question/format/xml/format.php), and what Canvas itself
exports and imports (lib/cc/qti/qti_items.rb, and numeric_interaction.rb in its qti_exporter).
"""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from courselib.instructor.papers.output import TEMPLATES, write_all
from courselib.instructor.papers.questions import MEASURES, TITLE, Question, draw_variants

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write_quiz(
    folder: Path,
    variants: int,
    measures: Sequence[str] = MEASURES,
    seed: str | None = None,
    *,
    own: Path | None = None,
    title: str = TITLE,
) -> str:
    """Write moodle.xml and canvas.zip, and return the seed that makes them again."""
    papers, seed = draw_variants(variants, measures, seed, own)
    groups: dict[str, list[Question]] = defaultdict(list)
    for place in zip(*papers, strict=True):
        groups[place[0].title] += place

    def fill(template: str, **more: str) -> bytes:
        text = TEMPLATES.get_template(template).render(
            title=title, groups=groups, decimal=_decimal, slips=_slips_by_answer, **more
        )
        return NOT_IN_XML.sub(" ", text).encode()

    moodle = fill("moodle.xml.j2")
    # Canvas overwrites whatever has the same identifier, so each bank needs its own.
    name = f"quiz{hashlib.sha256(moodle).hexdigest()[:16]}"
    package = {
        "imsmanifest.xml": fill("imsmanifest.xml.j2", name=name),
        f"{name}/{name}.xml": fill("canvas.xml.j2", name=name),
    }
    files = {folder / "moodle.xml": moodle, folder / "canvas.zip": _zip(package)}
    write_all(files, filter(Path.exists, files), "quiz")
    return seed


def _decimal(value: float) -> str:
    """
    >>> _decimal(2 / 3), _decimal(12.0), _decimal(1e-5)
    ('0.666667', '12', '0.00001')
    """
    return np.format_float_positional(round(value, 6) + 0.0, trim="-")


def _slips_by_answer(question: Question) -> dict[str, str]:
    """Moodle shows the feedback of only the first answer that fits, so twins are put together."""
    slips = defaultdict(list)
    for slip, wrong in question.slips.items():
        slips[_decimal(wrong)].append(slip)
    return {
        wrong: " Another slip gives the same number: ".join(its) for wrong, its in slips.items()
    }


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():  # undated, so that one seed gives the same bytes
            archive.writestr(zipfile.ZipInfo(name), file, zipfile.ZIP_DEFLATED)
    return content.getvalue()
