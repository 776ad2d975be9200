"""CSV files that an instructor opens in a spreadsheet, types in and saves."""

import csv
import io
import math
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from courselib.files.delimited import sniff
from courselib.files.encoding import decode_quietly
from courselib.files.notices import warn
from courselib.files.writing import write_whole
from courselib.instructor.course import Course
from courselib.instructor.storage import digest

Row = dict[str, str]
T = TypeVar("T")

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
CONVERTED = re.compile(
    rf"""[=+\-@'\s].*                             # a formula, or already guarded
       | [$£€(]?[\d.,:/ -]*\d[\d.,:/ -]*(e[+-]?\d+|[%)]|[ap]m)?   # a number, date or time
       | {MONTH}[ ./-]*\d+ | \d+[ ./-]*{MONTH}[ ./\d-]* | true | false""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
SURVIVES = re.compile(r"[1-9]\d{0,10}")  # a spreadsheet shows and saves these digit for digit
GARBLED_MARK = "ï»¿".encode()  # our byte-order mark, misread and saved again
VERSION = "version"  # a column that tells an old copy of a file from the latest
TEXT_COLUMNS = {"student", "assignment", "question", "answer", "comment", "problem"}


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run or turn into something else.

    >>> [guard(text) for text in ("s001", "=1+1", "007", "20240117")]
    ['s001', "'=1+1", "'007", '20240117']
    """
    return f"'{text}" if CONVERTED.fullmatch(text) and not SURVIVES.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text


def number(text: str) -> float | None:
    """The number in a cell, with a decimal point or comma, if that is what it holds."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def show(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def read_lines(path: Path) -> list[list[str]]:
    """A CSV file's header and rows. A damaged file is refused, since a guess could lose a mark."""
    try:
        return _lines(path.name, path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path.name} cannot be read, and was left as it is: {error}") from None


def _lines(name: str, content: bytes) -> list[list[str]]:
    accented = [line for line in content.splitlines() if not line.isascii()]
    is_utf_8 = {line.decode("utf-8", "ignore").encode() == line for line in accented}
    if len(is_utf_8) > 1 or content.startswith(GARBLED_MARK):
        raise ValueError("it mixes two encodings. Retype its garbled letters; save as CSV UTF-8.")
    text, guess = decode_quietly(content, None)
    if guess:
        warn(f"{name} was read as {guess}. If letters look wrong, save it as CSV UTF-8.")
    if not text.strip():
        return []
    lines: list[list[str]] = []
    # Only the first headings are sure to hold no comma or semicolon of their own.
    if not (separator := sniff(text.splitlines()[0][:40])):
        raise ValueError("its first line is not a row of headings. Put them back.")
    try:
        for line in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            lines.append(line)
            if len(line) > len(lines[0]):
                raise ValueError(
                    f"row {len(lines)} has more cells than there are headings. "
                    f"Put quotes round any text that holds {separator!r}."
                )
    except csv.Error:
        raise ValueError(
            f"a quote in row {len(lines) + 1} is not closed, or the file is cut short there. "
            "Close the quote in a text editor, or save the file again."
        ) from None
    if len(lines[-1]) < len(lines[0]) and not text.endswith(("\n", "\r")):
        raise ValueError(f"it is cut short in row {len(lines)}. Save it again, or delete that row.")
    return [line + [""] * (len(lines[0]) - len(line)) for line in lines if "".join(line).strip()]


def read_rows(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows of one of the course's own files; none if there is no file."""
    header, *lines = (path.exists() and read_lines(path)) or [list(required)]
    names = [n.strip().lower() if n.strip().lower() in required else unguard(n) for n in header]
    if missing := [name for name in required if name not in names]:
        raise ValueError(
            f"{path.name} has lost its column {missing[0]}; restore it or move the file."
        )
    return [
        {name: unguard(cell) for name, cell in zip(names, line, strict=True) if name}
        for line in lines
    ]


def as_given(row: Row, versions: Sequence[T]) -> T | None:
    """What a row held when it was written, if it says which of its versions that was."""
    version = number(row.get(VERSION, ""))
    return versions[int(version)] if version and 0 < version < len(versions) else None


def write_rows(course: Course, name: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
    columns = list(dict.fromkeys([*columns, *(column for row in rows for column in row)]))
    columns = [column for column in columns if column != VERSION]
    columns += [VERSION] * any(row.get(VERSION) for row in rows)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(guard, columns))
    for row in rows:
        writer.writerow(_cell(column, row.get(column, "")) for column in columns)
    # Excel needs a byte-order mark to read UTF-8, and other programs trip over a needless one.
    content = text.getvalue().encode(
        "ascii" if text.getvalue().isascii() else "utf-8-sig", "replace"
    )
    write_keeping_edits(course, name, content)


def write_keeping_edits(course: Course, name: str, content: bytes) -> None:
    """Write a CSV file of the course. If someone changed the old one, it goes into backups/."""
    path = course.root / name
    old = path.read_bytes() if path.exists() else b""
    if old not in (b"", content) and digest(old) != course.ledger["sheets"].get(name):
        backup = f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}.csv"
        write_whole(course.root / "backups" / backup, old)
    if old != content:
        try:
            write_whole(path, content)
        except PermissionError:
            raise ValueError(f"{name} cannot be written; close it and try again.") from None
    course.ledger["sheets"][name] = digest(content)
    course.save_ledger()


def _cell(column: str, text: str) -> str:
    text = re.sub("[\x00-\x08]", " ", text)  # with one of these, the file no longer reads as text
    if column == "score" and number(text) is not None:
        return text.replace(",", ".")  # one that was typed with a decimal comma
    return text if column not in TEXT_COLUMNS and number(text) is not None else guard(text)
