"""Pieces of text: a user's, which stays as typed, and the course's own formulas."""

import html
import re

SUBSCRIPT, SUPERSCRIPT = re.compile(r"_\{(.*?)\}"), re.compile(r"\^\{(.*?)\}")
FRACTION = re.compile(r"\[([^\[\]]*?) // ([^\[\]]*?)\]")
STACKED = (
    '<span style="display:inline-block;vertical-align:middle;text-align:center;line-height:1.35">'
    r'<span style="display:block;padding:0 3px;border-bottom:1px solid">\1</span>'
    r'<span style="display:block;padding:0 3px">\2</span></span>'
)


class Math(str):
    """A formula with x_{sub}, x^{sup} and [top // bottom]; it needs no maths renderer."""


def as_html(text: object) -> str:
    """
    >>> as_html(Math("n_{j} < 3")), as_html("<b>$x_{j}")
    ('n<sub>j</sub> &lt; 3', '&lt;b&gt;<span>$</span>x_{j}')
    """
    escaped = html.escape(str(text), quote=False)
    if not isinstance(text, Math):
        # MathJax does not look for its delimiters across elements.
        return re.sub(r"[$\\]", r"<span>\g<0></span>", escaped)
    escaped = escaped.replace("-", "\N{MINUS SIGN}")
    escaped = SUPERSCRIPT.sub(r"<sup>\1</sup>", SUBSCRIPT.sub(r"<sub>\1</sub>", escaped))
    return FRACTION.sub(STACKED, escaped)


def as_text(text: object) -> str:
    """
    >>> as_text(Math("[n_{j} // a + b]"))
    'n_j / (a + b)'
    """
    if not isinstance(text, Math):
        return re.sub(r"[\x00-\x1f\x7f]", " ", str(text))
    plain = SUBSCRIPT.sub(lambda found: "_" + _grouped(found[1]), text)
    plain = SUPERSCRIPT.sub(lambda found: "^" + _grouped(found[1]), plain)
    return FRACTION.sub(lambda found: f"{_grouped(found[1])} / {_grouped(found[2])}", plain)


def _grouped(part: str) -> str:
    return f"({part})" if " " in part else part
