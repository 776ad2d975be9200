"""A deck's file, read into slides. docs/presenting.md describes the format."""

import re
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup

from tools.publish.course import Course, SourceError
from tools.publish.decimals import rounded, written
from tools.publish.quoting import Outputs
from tools.publish.references import Broken, aim_links, as_html, embed_pictures, line_of
from tools.publish.relinking import leading_on
from tools.publish.sources import COURSE, lesson_of, place, read, title
from tools.publish.tables import MONEY

HEADING = re.compile(r"^## +(?:\0(\d+)\0)?(.*)$", re.M)  # with the line that _Numbering gave it
NOTES = re.compile(r"^Notes *(?:\((\d*\.?\d+)?[^)\n]*\))? *:", re.M | re.I)
OPTION = re.compile(r"^[-*] \[([ xX])\] +(.*)$", re.M)
ANSWER = re.compile(r"^Answer:[ \t]*(.*)$", re.M)
COLUMN, PAUSE = re.compile(r"^\|\|\| *$", re.M), re.compile(r"^\. \. \. *$", re.M)
# Code and formulas, or else a dollar. As in Pandoc, no space stands just inside a formula's
# dollars and no digit just after them, so "$5 and $10" is money.
DOLLAR = re.compile(
    r"(`+).*?\1|\$\$.+?\$\$|\$(?=\S)(?:\\.|[^$\\\n]|\n(?!\n))+(?<=\S)\$(?!\d)|(?P<money>\\?\$)",
    re.S,
)
SPACED_PICTURE = re.compile(r"""(!\[[^\]]*\]\()([^<"\n]*? [^"\n]*?\.\w+)\)""")  # ![](my photo.png)


class DeckError(SourceError):
    """Its message names the deck's file and line."""


@dataclass
class Slide:
    line: int  # of its heading in the deck's file
    heading: Markup
    body: Markup
    options: list[Markup]  # of a vote
    answer: int | None  # the position of the right one
    notes: Markup
    minutes: float
    files: list[Path] = field(default_factory=list)  # that it links to
    answered: bool = False  # by a later slide

    @property
    def is_open_vote(self) -> bool:
        return self.answer is not None and not self.answered


def read_deck(deck: Path, course: Course = COURSE) -> list[Slide]:
    """The first slide has the lesson's title, and whatever stands before the first heading."""
    if not lesson_of(deck).is_file():
        raise DeckError(f"{place(deck)}: a deck needs its lesson, notebooks/{deck.stem}.ipynb")
    lesson = read(lesson_of(deck))
    wording = leading_on(_filled(deck, Outputs(lesson)), deck, course)
    parts = ["1", re.sub(r"^(\d+)\.", r"\1\\.", title(lesson)), *HEADING.split(wording)]
    slides: list[Slide] = []
    for number, heading, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        line = int(number or slides[-1].line)
        try:
            slides.append(_Reader(deck, course).slide(line, heading, text, slides))
        except Broken as error:
            address, cause = error.args
            where = place(deck, line_of(address, deck, line))
            raise DeckError(f"{where}: {unquote(address)} {cause}.") from None
    return slides


class _Numbering(FileSystemLoader):
    """Each heading takes its line along, through whatever Jinja makes of the lines above it."""

    def get_source(self, environment: Environment, template: str) -> tuple:
        source, *rest = super().get_source(environment, template)
        lines = enumerate(source.split("\n"), 1)
        return "\n".join(re.sub("^## +", f"## \0{n}\0", line) for n, line in lines), *rest


def _filled(deck: Path, outputs: Outputs) -> str:
    # Jinja's usual braces would collide with TeX's.
    jinja = Environment(
        "<%", "%>", "<<", ">>", "<!--", "-->",
        loader=_Numbering(deck.parent, "utf-8-sig"), undefined=StrictUndefined,
        autoescape=True, finalize=written,
    )  # fmt: skip
    jinja.filters["round"] = rounded
    functions = {name: getattr(outputs, name) for name in dir(outputs) if name[0] != "_"}
    try:
        return jinja.get_template(deck.name).render(functions)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise DeckError(f"{place(deck, line)}: save the file as UTF-8.") from None
    except (LookupError, TypeError, AttributeError, ArithmeticError, TemplateError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if Path(frame.filename).name == deck.name][-1]
        raise DeckError(f"{place(deck, line)}: {error}") from error


@dataclass
class _Reader:
    """Turns one slide's Markdown into HTML, and notes the files that it links to."""

    deck: Path
    course: Course
    files: list[Path] = field(default_factory=list)

    def slide(self, line: int, heading: str, text: str, earlier: list[Slide]) -> Slide:
        shown, minutes, notes = (*NOTES.split(text, maxsplit=1), None, "")[:3]
        options = OPTION.findall(shown)
        ticks = [tick.lower() for tick, _ in options]
        body = self._body(ANSWER.sub(lambda found: _answer(found, earlier), OPTION.sub("", shown)))
        for holder in body.select("[data-answers]"):
            vote = earlier[int(holder["data-answers"])]
            holder.append(BeautifulSoup(vote.options[vote.answer], "html.parser"))
        return Slide(
            line=line,
            heading=self._line(heading),
            body=Markup(body),
            options=[self._line(option) for _, option in options],
            answer=ticks.index("x") if "x" in ticks else None,
            notes=Markup(self._html(notes.strip())),
            minutes=float(minutes or 0),
            files=self.files,
        )

    def _body(self, markdown: str) -> BeautifulSoup:
        """Columns, each a series of parts, of which all but the first wait for a click."""
        page = BeautifulSoup("", "html.parser")
        for text in COLUMN.split(markdown):
            column = page.new_tag("div", attrs={"class": "column"})
            page.append(column)
            for step, part in enumerate(PAUSE.split(text)):
                for block in self._html(part).find_all(recursive=False):
                    if step:
                        block["class"] = [*block.get("class", []), "fragment"]
                        block["data-step"] = f"{len(page)}.{step}"
                    column.append(block)
        steps: dict[str, int] = {}
        for waiting in page.select(".fragment"):
            waiting["data-fragment-index"] = steps.setdefault(waiting["data-step"], len(steps))
        return page

    def _line(self, markdown: str) -> Markup:
        return Markup(str(self._html(markdown)).strip().removeprefix("<p>").removesuffix("</p>"))

    def _html(self, markdown: str) -> BeautifulSoup:
        markdown = DOLLAR.sub(lambda m: str(MONEY) if m["money"] else m[0], markdown)
        page = as_html(SPACED_PICTURE.sub(r"\1<\2>)", markdown))
        embed_pictures(page, self.deck)
        self.files += aim_links(page, self.deck, self.course)
        return page


def _answer(line: re.Match[str], earlier: list[Slide]) -> str:
    """`Answer:` closes the latest vote that is open, and holds a place for its ticked option."""
    votes = [position for position, slide in enumerate(earlier) if slide.is_open_vote]
    if not votes:
        return line[0]
    earlier[votes[-1]].answered = True
    badge = f'<span class="badge">Vote, slide {votes[-1] + 1}</span>'
    joint = "" if not line[1] else ". " if line[1][0].isupper() else ": "
    return f'\n{badge} <strong data-answers="{votes[-1]}"></strong>{joint}{line[1]}'
