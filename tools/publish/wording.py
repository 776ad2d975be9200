"""A deck's file, read into slides. docs/presenting.md describes the format."""

import re
import traceback
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup
from nbconvert.filters import markdown2html_mistune

from tools.publish.decimals import rounded, written
from tools.publish.quoting import Outputs
from tools.publish.sources import lesson_of, read, title

HEADING = re.compile(r"^## +(.*)$", re.M)
NOTES = re.compile(r"^Notes *(?:\((\d*\.?\d+)?[^)\n]*\))? *:", re.M | re.I)
OPTION = re.compile(r"^[-*] \[([ xX])\] +(.*)$", re.M)
COLUMN, PAUSE = re.compile(r"^\|\|\| *$", re.M), re.compile(r"^\. \. \. *$", re.M)


class DeckError(Exception):
    """Its message names the deck's file and line."""


@dataclass
class Slide:
    heading: Markup
    body: Markup
    options: list[Markup]  # of a vote
    answer: int | None  # the position of the right one
    notes: Markup
    minutes: float


def read_deck(deck: Path) -> list[Slide]:
    """The first slide has the lesson's title, and whatever stands before the first heading."""
    if not lesson_of(deck).is_file():
        raise DeckError(f"{deck}: a deck is named after its lesson, and there is no {deck.stem}")
    lesson = read(lesson_of(deck))
    parts = [title(lesson).replace(".", r"\.", 1), *HEADING.split(_filled(deck, Outputs(lesson)))]
    return [_slide(heading, text) for heading, text in zip(parts[::2], parts[1::2], strict=True)]


def _filled(deck: Path, outputs: Outputs) -> str:
    # Jinja's usual braces would collide with TeX's.
    jinja = Environment(
        "<%", "%>", "<<", ">>", "<!--", "-->",
        loader=FileSystemLoader(deck.parent, "utf-8-sig"), undefined=StrictUndefined,
        autoescape=True, finalize=written,
    )  # fmt: skip
    jinja.filters["round"] = rounded
    functions = {name: getattr(outputs, name) for name in dir(outputs) if name[0] != "_"}
    try:
        return jinja.get_template(deck.name).render(functions)
    except (LookupError, TypeError, AttributeError, ArithmeticError, TemplateError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if Path(frame.filename).name == deck.name][-1]
        raise DeckError(f"{deck}, line {line}: {error}") from error


def _slide(heading: str, text: str) -> Slide:
    shown, minutes, notes = (*NOTES.split(text, maxsplit=1), None, "")[:3]
    options = OPTION.findall(shown)
    ticks = [tick.lower() for tick, _ in options]
    return Slide(
        heading=_line(heading),
        body=_body(OPTION.sub("", shown)),
        options=[_line(option) for _, option in options],
        answer=ticks.index("x") if "x" in ticks else None,
        notes=_html(notes.strip()),
        minutes=float(minutes or 0),
    )


def _body(markdown: str) -> Markup:
    """Columns, each a series of parts, of which all but the first wait for a click."""
    page = BeautifulSoup("", "html.parser")
    for text in COLUMN.split(markdown):
        column = page.new_tag("div", attrs={"class": "column"})
        page.append(column)
        for step, part in enumerate(PAUSE.split(text)):
            for block in BeautifulSoup(_html(part), "html.parser").find_all(recursive=False):
                if step:
                    block["class"] = [*block.get("class", []), "fragment"]
                    block["data-step"] = f"{len(page)}.{step}"
                column.append(block)
    steps: dict[str, int] = {}
    for waiting in page.select(".fragment"):
        waiting["data-fragment-index"] = steps.setdefault(waiting["data-step"], len(steps))
    return Markup(page)


def _line(markdown: str) -> Markup:
    return Markup(_html(markdown).strip().removeprefix("<p>").removesuffix("</p>"))


def _html(markdown: str) -> Markup:
    return Markup(markdown2html_mistune(markdown))
