"""The quick way through a long file that a program wrote, where no cell needs a second look.

Its first rows are read as any file's are. If they hold no surprise, and every other line fits the
pattern that they set, pandas parses the numbers. Any other file is left to the careful reader.
"""

import re
import warnings
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import pandas as pd

from courselib.files import delimited, limits
from courselib.files.columns import USUAL_MARK, Column, looks_like_an_outline
from courselib.files.notices import TableWarning, find_name
from courselib.files.rows import SAMPLE_ROWS, SUMMARIES, find_table, tidy

WHOLE = r"-?+(?:0|[1-9][0-9]{0,14}+)"  # neither 007 nor more digits than a float holds
FRACTION = r"(?:[{}][0-9]++)?+(?:[eE][-+]?+[0-9]{{1,2}}+)?+"
TEXT = r'(?:[^\s"{0}\x00-\x1f\ufeff][^"{0}\x00-\x1f\ufeff]*+|"(?!\s)(?:[^"\x00-\x1f\ufeff]|"")*+"|)'
BLOCK = 1_000_000  # characters checked at a time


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
        with warnings.catch_warnings(action="error", category=TableWarning):
            with path.open(encoding="utf-8-sig") as file:
                start = [*islice(iter(lambda: file.readline(BLOCK), ""), SAMPLE_ROWS + 1)]
            rows, separator = delimited.read_rows("".join(start), separator)
            lines, sample = find_table(rows, header)
        mark = decimal or USUAL_MARK.get(separator, separator)
        is_regular = lines == [*range(2, SAMPLE_ROWS + 2)] and len(sample) == len(rows[0].cells)
        if not is_regular or mark == separator:
            return None
        as_text = [find_name(name, list(sample)) for name in text]
        patterns = {
            name: None if name in as_text else _number_pattern(cells, mark, separator)
            for name, cells in sample.items()
        }
        row = separator.join(each or TEXT.format(separator) for each in patterns.values())
        if not _every_line_fits(path, re.compile(f"(?:{row}\n)*+"), len(sample)):
            return None
    except (ValueError, TableWarning):  # the careful reader will name the cause
        return None

    table = pd.read_csv(
        path, sep=separator, decimal=mark, header=0, names=list(sample), encoding="utf-8-sig",
        dtype={name: float if pattern else object for name, pattern in patterns.items()},
        na_values={name: ["", "NA"] if pattern else [""] for name, pattern in patterns.items()},
        keep_default_na=False, compression=None,
    )  # fmt: skip
    last_words = {str(cell).strip().casefold().rstrip(":") for cell in table.iloc[-1]}
    if table.count(axis=1).min() < 2 or last_words & SUMMARIES:  # a blank row, footnote or total
        return None
    columns = []
    for name, pattern in patterns.items():
        values = table.pop(name)
        cells: list = sample[name] if pattern else list(map(tidy, values.fillna("")))
        columns.append(Column(name, cells, range(2, len(values) + 2), missing))
        columns[-1].parsed = values if pattern else None
    return columns, separator


def _number_pattern(cells: list, mark: str, separator: str) -> str | None:
    """What every cell of a column must look like, if these first ones are plain numbers."""
    written = [cell for cell in cells if cell not in ("", "NA")]
    # Where the sample shows no fraction, only a comma for separator settles what 1.234 would be.
    has_fractions = separator == "," or any(mark in cell for cell in written)
    number = WHOLE + FRACTION.format(mark) * has_fractions
    if written and all(map(re.compile(number).fullmatch, written)):
        return None if looks_like_an_outline(written) else f"(?:{number}|NA|)"
    return None


def _every_line_fits(path: Path, lines: re.Pattern[str], width: int) -> bool:
    with path.open(encoding="utf-8-sig") as file:
        header, count = file.readline(), 1
        while block := file.read(BLOCK) + file.readline():
            block = block.rstrip("\n") + "\n" if len(block) < BLOCK else block  # the file's end
            count += block.count("\n")
            limits.check_size(count * width, count)
            if not lines.fullmatch(block) or header in block or f"\n{block}".count("\n#"):
                return False
    return True
