"""When work was handed in, and nbgrader's penalty for it."""

import re
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from dateutil import parser, tz
from nbformat.v4 import new_notebook
from nbgrader.preprocessors import AssignLatePenalties

from courselib.instructor.course import SILENT, Course

TIMESTAMP = "timestamp.txt"


def read_timestamp(folder: Path) -> datetime | None:
    """The time in a folder's timestamp.txt, in UTC as nbgrader keeps it, if there is one."""
    path = folder / TIMESTAMP
    text = path.read_text("utf-8-sig", "replace").strip() if path.is_file() else ""
    try:
        return parse_time(text) if text else None
    except (ValueError, OverflowError):
        raise ValueError(
            f"taken as on time, as {TIMESTAMP} holds {text[:40]!r}, "
            "and not a date and time such as 2026-01-10 12:30 +0100"
        ) from None


def parse_time(text: str) -> datetime:
    """nbgrader's own reading takes +0100 for 100 seconds, and PM for a time zone.

    >>> print(parse_time("2026-01-10 11:30 PM +0100"))
    2026-01-10 22:30:00
    """
    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text)  # dateutil would reverse the sign after these
    start, _, last = text.rpartition(" ")
    region = _zone(last, None) if re.fullmatch(r"[A-Za-z]+/[\w/-]+", last) else None
    # Read it twice, with other guesses for whatever it leaves open.
    first, second = (
        parser.parse(start if region else text, default=day, dayfirst=swap, tzinfos=_zone)
        for day, swap in [
            (datetime(2001, 1, 1), False),
            (datetime(2002, 3, 3), not text[:4].isdigit()),
        ]
    )
    if first != second:
        raise ValueError(text)
    return first.replace(tzinfo=region or first.tzinfo or UTC).astimezone(UTC).replace(tzinfo=None)


def _zone(name: str | None, offset: int | None) -> tzinfo:
    zone = tz.gettz(name) if name and offset is None else tz.tzoffset(name, offset or 0)
    if zone is None:
        raise ValueError(name)
    return zone


def apply_penalty(course: Course, student: str, assignment: str, notebook: str) -> None:
    """nbgrader works it out only as it runs a notebook, so it would miss a later mark."""
    about = {"student": student, "assignment": assignment, "notebook": notebook}
    resources = {"nbgrader": about | {"db_url": course.layout.db_url}}
    AssignLatePenalties(config=course.config, log=SILENT).preprocess(new_notebook(), resources)
