"""HTML as an LMS can take it: short enough for Canvas, and with nothing for Moodle to redraw."""

import re
from collections import defaultdict
from html import escape

import numpy as np

from courselib.instructor.papers.question import Question
from courselib.views.formula import as_html

LONGEST_QUESTION, LONGEST_FEEDBACK = 16_384, 5_120  # characters, in Canvas
MARKS = (
    "Use the decimal mark of the language that you have set for this site (a point in English), "
    "and no mark between thousands."
)
STYLED = re.compile(r'<(\w+)((?: class="[^"]*")?) style="([^"]*)"')
NEEDED = ("display:", "font-weight:", "border-bottom:1px solid;")  # for fractions and marked cells
# Moodle's default emoticons. Its filter does not see one that a tag interrupts.
EMOTICON = re.compile(r"[:;B^8VP|}]-[)D/.Ppo(IX|\[\]]|:o?\)|:\(|xx-P|\((?:[hyn ]|heart|martin)\)")
BETWEEN_TAGS = re.compile(r"(?:^|(?<=>))[^<]+")
CUT = " … (The rest is too long to show here.)"


def asking(question: Question, folder: str) -> str:
    """`folder` is where the system keeps the question's picture."""
    html = f"<p><strong>{as_html(question.title)}.</strong> {as_html(question.text)}</p>"
    html += question.table._repr_html_()
    if picture := question.picture:
        source, described = f"{folder}/{picture.name}", escape(picture.description)
        html += f'<p><img src="{source}" alt="{described}" height="240"></p>'
    if not question.options:
        html += f"<p>Give a number, rounded to {question.precision}. {MARKS}</p>"
    if len(html := _lean(html)) > LONGEST_QUESTION:
        raise ValueError(
            f"The question {question.title!r} takes {len(html):,} characters as HTML, and Canvas "
            f"allows {LONGEST_QUESTION:,}. Shorten its text or its table."
        )
    return html


def working(question: Question) -> str:
    said = question.options[int(question.answer)] if question.options else decimal(question.answer)
    html = paragraph(f"Answer: {said}") + _lean(question.working._repr_html_())
    return _within_limit(html, f"Answer: {said}\n{question.working}")


def usual_slips(question: Question) -> str:
    lines = [f"{wrong}: {slip}" for wrong, slip in slips(question).items()]
    lines = ["Is yours one of the usual wrong answers?", *lines]
    return _within_limit("".join(map(paragraph, lines)), "\n".join(lines))


def slips(question: Question) -> dict[str, str]:
    """Moodle shows the feedback of only the first answer that fits, so twins are put together."""
    found = defaultdict(list)
    for slip, wrong in question.slips.items():
        found[decimal(wrong)].append(slip)
    return {
        wrong: " Another slip gives the same number: ".join(its) for wrong, its in found.items()
    }


def paragraph(text: str) -> str:
    return _lean(f"<p>{as_html(text)}</p>")


def decimal(value: float) -> str:
    """
    >>> decimal(2 / 3), decimal(12.0), decimal(1e-5)
    ('0.666667', '12', '0.00001')
    """
    return np.format_float_positional(round(value, 6) + 0.0, trim="-")


def _lean(html: str) -> str:
    """Without the styles that only decorate, which take most of a working's length.

    >>> _lean('<td style="padding:2px;font-weight:bold">b(y)</td>')
    '<td style="font-weight:bold">b(y<span>)</span></td>'
    """

    def restyled(tag: re.Match[str]) -> str:
        name, classes, style = tag.groups()
        if name == "table":
            return '<table border="1" cellpadding="4" style="border-collapse:collapse"'
        kept = ";".join(rule for rule in style.split(";") if f"{rule};".startswith(NEEDED))
        return f"<{name}{classes}" + (f' style="{kept}"' if kept else "")

    def unfiltered(text: re.Match[str]) -> str:
        return EMOTICON.sub(lambda found: f"{found[0][:-1]}<span>{found[0][-1]}</span>", text[0])

    return BETWEEN_TAGS.sub(unfiltered, STYLED.sub(restyled, html))


def _within_limit(html: str, plain: str) -> str:
    """`html` if it fits, or else as much of the same in plain text as does."""
    ending = ""
    while len(html) > LONGEST_FEEDBACK:
        html = _lean(f"<pre>{as_html(plain + ending)}</pre>")
        plain, ending = plain[: min(len(plain), LONGEST_FEEDBACK) - 100], CUT
    return html
