"""CSV, TSV and their kin, to rows of cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any

from courselib.files import limits
from courselib.files.notices import option
from courselib.files.rows import Row, tidy
from courselib.progress import progress

SEPARATORS = "\t;,|"  # on a tie the earlier wins: a comma is likelier than a tab to be in a cell
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2_000_000


def read_rows(text: str, separator: str | None) -> tuple[list[Row], str]:
    """The rows that are not blank, and the separator between their cells."""
    if hint := EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    if separator is None:
        separator = _guess_separator(text[:SAMPLE_CHARACTERS])
    separator = SEPARATOR_NAMES.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f"a separator is one character, as in {option('separator', ';')}.")
    lines = max(text.count("\n"), text.count("\r"), 1)
    limits.check_size(text.count(separator) + lines, lines)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole page
    try:
        return _rows(text, separator, lines, strict=True), separator
    except csv.Error:
        return _rows(text, separator, lines, strict=False), separator


def _reader(text: str, separator: str, strict: bool) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _guess_separator(sample: str) -> str:
    separator = max(SEPARATORS, key=lambda each: _regular_rows(sample, each))
    if _regular_rows(sample, separator):
        return separator
    if _regular_rows(sample, " ") == len(sample.strip().splitlines()[:SAMPLE_ROWS]) > 1:
        raise ValueError(
            f"only spaces divide its lines. Pass {option('separator', 'space')} if they separate "
            f"columns, or {option('separator', ',')} if it is one column."
        )
    return ","


def _regular_rows(sample: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(map(len, islice(filter(any, _reader(sample, separator, False)), SAMPLE_ROWS)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)


def _rows(text: str, separator: str, lines: int, strict: bool) -> list[Row]:
    reader, line, rows = _reader(text, separator, strict), 1, []
    with progress("Reading rows") as advance:
        for cells in reader:
            # Loose quoting is harmless within a line. Beyond one, it swallows the rows that follow.
            if not strict and reader.line_num > line:
                raise ValueError(f"a quotation mark on line {line} is not closed properly.")
            if any(cells := list(map(tidy, cells))):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
            advance(1 / lines)
    return rows
