"""The quick way through a long file that a program wrote, where no cell needs a second look.

Its first rows are read as any file's are. If they hold no surprise, and every other line fits the
pattern that they set, pandas parses the file. Any other file is left to the careful reader.
"""

import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Collection
from itertools import islice
from math import isclose
from pathlib import Path

import numpy as np
import pandas as pd

from courselib.files import delimited, limits
from courselib.files.columns import USUAL_MARK, Column, looks_like_an_outline
from courselib.files.extras import SUM_TOLERANCE, SUMMARIES
from courselib.files.header import find_table
from courselib.files.notices import TableWarning, find_name
from courselib.files.rows import SAMPLE_ROWS

NUMBER = r"(?!0[0-9])[-+0-9eNA{}]*+"  # pandas checks the rest, but would take 007 for 7
TEXT = r'(?:"(?!\s)(?:[^"\x00-\x1f]|"")*+"|(?!\s)[^"\x00-\x1f{}]*+|)'
EXACT = 1e15  # longer whole numbers are codes
DIGITS = b"0123456789"
BLOCK = 1_000_000  # bytes checked at a time


def read_plain(
    path: Path,
    header: int | None,
    separator: str | None,
    decimal: str | None,
    text: Collection[str],
    missing: Collection[str],
) -> tuple[list[Column], str] | None:
    """The columns and the separator, or None if the file is short or not plain."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            start = "".join(islice(iter(lambda: file.readline(BLOCK), ""), SAMPLE_ROWS + 1))
        with warnings.catch_warnings(action="error", category=TableWarning):
            rows, separator = delimited.read_rows(start, separator)
            lines, sample = find_table(rows, header)
        mark = decimal or USUAL_MARK.get(separator, ".")
        if lines != [*range(2, SAMPLE_ROWS + 2)] or separator not in USUAL_MARK.keys() - {mark}:
            return None
        as_text = [find_name(name, list(sample)) for name in text]
        numbers = {
            name: pattern
            for name, cells in sample.items()
            if name not in as_text and (pattern := _number_pattern(cells, mark, separator))
        }
        patterns = [numbers.get(name, TEXT.format(separator)) for name in sample]
        if len(sample) < len(rows[0].cells) or not _every_line_fits(path, patterns, separator):
            return None
        table = pd.read_csv(
            path, sep=separator, decimal=mark, header=0, names=list(sample), encoding="utf-8",
            dtype={name: float if name in numbers else str for name in sample}, compression=None,
            na_values={name: ["", "NA"] if name in numbers else [""] for name in sample},
            keep_default_na=False,
        )  # fmt: skip
    except (ValueError, TableWarning):  # the careful reader will name the cause
        return None

    last_words = {str(cell).strip().casefold().rstrip(":") for cell in table.iloc[-1]}
    has_extras = table.notna().to_numpy().sum(axis=1).min() < 2
    has_total = last_words & SUMMARIES or any(_ends_in_its_sum(table[name]) for name in numbers)
    if has_extras or has_total or any(table[name].abs().max() >= EXACT for name in numbers):
        return None  # a blank row, a footnote, a total or a code
    every_line = range(2, len(table) + 2)
    columns = [Column(name, cells, every_line, missing) for name, cells in sample.items()]
    return [column.continued(table.pop(column.name)) for column in columns], separator


def _ends_in_its_sum(column: pd.Series) -> bool:
    last, above = column.iloc[-1], column.iloc[:-1]
    return isclose(last, above.sum(), rel_tol=SUM_TOLERANCE) and abs(last) > above.abs().max()


def _number_pattern(cells: list, mark: str, separator: str) -> str | None:
    """What every cell of a column must look like, if these first ones are plain numbers."""
    written = [cell for cell in cells if cell not in ("", "NA")]
    plain = re.compile(rf"-?(0|[1-9][0-9]*)([{mark}][0-9]+)?(e[-+]?[0-9]+)?")
    if not written or not all(map(plain.fullmatch, written)) or looks_like_an_outline(written):
        return None
    # Where the sample shows no fraction, only a comma for separator settles what 1.234 would be.
    return NUMBER.format(mark * (separator == "," or mark in "".join(written)))


def _every_line_fits(path: Path, cells: list[str], separator: str) -> bool:
    lines = re.compile(f"(?:(?!#){separator.join(cells)}\r?\n)*+".encode())
    with path.open("rb") as file:
        header, count = file.readline().removeprefix(BOM_UTF8).strip(), 1
        extras = header.translate(None, DIGITS), b"otal", b"OTAL", BOM_UTF8
        while block := file.read(BLOCK) + file.readline():
            block = block.rstrip(b"\r\n") + b"\n" if len(block) < BLOCK else block  # the file's end
            # Most of the bytes are digits, and only a leading zero makes them worth a look.
            bare = block.translate(None, DIGITS)
            count += bare.count(b"\n")
            limits.check_size(count * len(cells), count)
            fits = not _has_leading_zero(block, separator) and lines.fullmatch(bare)
            if any(extra in bare for extra in extras) or not (fits or lines.fullmatch(block)):
                return False
    return True


def _has_leading_zero(block: bytes, separator: str) -> bool:
    codes = np.frombuffer(b"\n" + block, np.uint8)
    starts = (codes[:-2] == ord(separator)) | (codes[:-2] == ord("\n"))
    return bool((starts & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)).any())
