"""The parts of a report, as text, as HTML, and as a page that needs no other file."""

import html
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from courselib.files.writing import write_whole
from courselib.messages import Remark
from courselib.views.formula import as_html, as_text
from courselib.views.palette import BLUE, INK, PALE_BLUE
from courselib.views.view import Block, blocks_as_html, blocks_as_text

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

Part = Block | Callable[[], "Picture"]  # a picture is drawn only when it is looked at

OPENING = """<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="generator" content="courselib report">
"""
STYLE = (
    f":root {{ --ink: {INK}; --accent: {BLUE}; --pale: {PALE_BLUE} }}"
    + """
body { font: 17px/1.5 system-ui, sans-serif; color: var(--ink); background: white;
  max-width: 54em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h2 { margin: 1.6em 0 0.4em; break-after: avoid }
h3 { margin: 1em 0 0.2em; break-after: avoid }
section > div { margin: 0.6em 0 !important }
section:first-of-type { background: var(--pale); border-left: 5px solid var(--accent);
  padding: 0.8em 1em }
section:first-of-type > div:first-of-type { font-size: 1.3em; font-weight: 600; line-height: 1.3 }
section:first-of-type h2 { margin-top: 0 }
tr, img { break-inside: avoid }
@media (max-width: 40em) {
  body { font-size: 16px; margin: 1em auto; padding: 0 0.6em }
  h1 { font-size: 1.3em }
  table { font-size: 0.85em !important }
  th, td { padding: 2px 4px !important }
  td:last-child { overflow-wrap: anywhere }
}
"""
)


class Subheading(str):
    pass


class Passage:
    """A section, which is written only when it is first read."""

    def __init__(self, heading: str, write: Callable[[], Iterable[Part]]) -> None:
        self.heading, self._write = heading, write

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(self._write())

    def for_a_reader(self) -> str:
        """As HTML for someone who runs no code, and so without the advice on options."""
        return self._html(part.cause if isinstance(part, Remark) else part for part in self.parts)

    def __repr__(self) -> str:
        blocks = [part for part in self.parts if not callable(part)]
        return f"{as_text(self.heading)}\n{'-' * len(self.heading)}\n{blocks_as_text(blocks)}"

    def _repr_html_(self) -> str:
        return self._html(self.parts)

    def _html(self, parts: Iterable[Part]) -> str:
        body = "".join(map(_part_as_html, parts))
        return f"<section><h2>{as_html(self.heading)}</h2>{body}</section>"

    def _ipython_display_(self) -> None:
        """Without its heading, and with each picture apart, so that nbval can compare the words."""
        from IPython.display import display

        for are_pictures, run in groupby(self.parts, callable):
            parts: list[Any] = list(run)
            if are_pictures:
                display(*(draw() for draw in parts))
            else:
                shown = {"text/html": "".join(map(_part_as_html, parts))}
                display(shown | {"text/plain": blocks_as_text(parts)}, raw=True)


def save_page(path: Path, title: str, body: str) -> None:
    if path.exists() and not (path.is_file() and _is_report(path)):
        raise ValueError(f"{path} exists, and is not a report. Choose another name.")
    page = (
        f'{OPENING}<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(title)}</title>\n<style>{STYLE}</style>\n"
        f"<main><h1>{html.escape(title)}</h1>\n{body}\n</main>\n</html>\n"
    )
    write_whole(path.resolve(), page.encode(errors="replace"))


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(OPENING)) in (b"", OPENING.encode())


def _part_as_html(part: Any) -> str:
    if isinstance(part, Subheading):
        return f"<h3>{as_html(part)}</h3>"
    if not callable(part):
        return blocks_as_html([part])
    from courselib.plots.evidence import as_image

    return f"<div>{as_image(part())}</div>"
