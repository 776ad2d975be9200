"""The lessons in use, each with its part and its aim from the README, and its exercises."""

import re
from functools import cache
from typing import Any

from tools.publish.live.cells import code_cells
from tools.publish.site.answers import numbers_checked
from tools.publish.sources import LESSONS, ROOT, read, title

PART = re.compile(r"(?:\*\*|#+ )(?:Part )?([IVX]+\. [^*]+)")
ROW = re.compile(r"\| *\[[^]]*\]\(notebooks/(?P<stem>[^)]+)\.ipynb\) *\|(?P<aim>[^|]*)\|")


@cache
def contents() -> list[dict[str, Any]]:
    described, lessons = _in_the_readme(), []
    for lesson in LESSONS:
        notebook = read(lesson)
        facts = {"stem": lesson.stem, "title": title(notebook) or lesson.stem}
        facts |= described.get(lesson.stem, {"part": "", "aim": ""})
        lessons.append(facts | {"exercises": numbers_checked(code_cells(notebook))})
    return lessons


def _in_the_readme() -> dict[str, dict[str, str]]:
    found, part = {}, ""
    for line in (ROOT / "README.md").read_text(encoding="utf-8").splitlines():
        if heading := PART.match(line):
            part = heading[1].strip()
        elif row := ROW.match(line):
            found.setdefault(row["stem"], {"part": part, "aim": re.sub("[*`]", "", row["aim"])})
    return found
