"""What an exercise shows: a card with a coloured edge, holding text, tables, code and working."""

import html
import textwrap
from typing import Literal

from courselib.explanations.comparison import Evaluation
from courselib.views.formula import as_html
from courselib.views.palette import ACCENT, GREEN, GREY, RED
from courselib.views.view import Block, View

Part = Block | View | Evaluation
Verdict = Literal["right", "wrong", "unanswered"]

HEADINGS = {
    "right": ("✓ Right.", GREEN),
    "wrong": ("✗ Not yet.", RED),
    "unanswered": ("Not answered yet.", GREY),
}
CODE = "margin:6px 0;padding:8px 12px;white-space:pre-wrap;background-color:rgba(128,128,128,0.12)"


class Card(View):
    def __init__(self, heading: str, *parts: Part, colour: str = ACCENT) -> None:
        self.heading, self.colour = heading, colour
        self.parts = [View(part) if isinstance(part, Block) else part for part in parts]

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {self.colour};padding:2px 0 2px 16px;line-height:1.45"
        body = "".join(part._repr_html_() for part in self.parts)
        return f'<div style="{style}"><b>{as_html(self.heading)}</b>{body}</div>'

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.heading, *map(str, self.parts)]))


class Feedback(Card):
    """True only for a right answer. `slip` names the usual mistake behind a wrong one, if any."""

    def __init__(self, verdict: Verdict, *parts: Part, slip: str | None = None) -> None:
        heading, colour = HEADINGS[verdict]
        super().__init__(heading, *parts, colour=colour)
        self.verdict, self.slip = verdict, slip

    def __bool__(self) -> bool:
        return self.verdict == "right"


class Code(View):
    def __init__(self, source: str) -> None:
        self.source = source.rstrip()

    def _repr_html_(self) -> str:
        return f'<pre style="{CODE}">{html.escape(self.source, quote=False)}</pre>'

    def __repr__(self) -> str:
        return textwrap.indent(self.source, "    ")


class Folded(View):
    """Hidden until clicked. Plain text cannot fold, so it leaves the content out."""

    def __init__(self, summary: str, content: View) -> None:
        self.summary, self.content = summary, content

    def _repr_html_(self) -> str:
        summary = f'<summary style="cursor:pointer">{as_html(self.summary)}</summary>'
        return f'<details style="margin:6px 0">{summary}{self.content._repr_html_()}</details>'

    def __repr__(self) -> str:
        return ""
