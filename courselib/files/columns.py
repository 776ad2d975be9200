"""Deciding which columns hold numbers, and which are text to be kept as written."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from courselib.files import numbers
from courselib.files.notices import MixedColumnWarning, find_name, option, warn
from courselib.files.numbers import Cell
from courselib.files.rows import tidy
from courselib.progress import tracked

ALWAYS_MISSING = {"", "?", "#N/A"}
# Among words, these may be words: NA is Namibia, and None is a dose.
MISSING_NUMBERS = {"na", "n/a", "n.a.", "<na>", "nan", "null", "none", "\\n", "-", "--", "–", "—"}
MISSING_NUMBERS |= {".", "..", "missing"}
USUAL_MARK = {",": ".", "\t": ".", ";": ","}  # by separator
TOTAL = re.compile(r"(.{1,60} )?(sub)?total:?", re.IGNORECASE)
OUTLINE = re.compile(r"\d+(\.[1-9]\d?)?")
TICKED = re.compile(r"[1-9]\d?(, ?[1-9]\d?)*")  # the boxes of a question, such as 1,3
WITH_UNIT = re.compile(r"[-−]?\d[\d.,]* ?([^\s\d.,][^\s\d]{0,7})")


class Column:
    """The cells of a column, and what its distinct spellings allow it to be."""

    parsed: pd.Series | None = None  # the whole column, where `cells` are only its first

    def __init__(
        self, name: str, cells: list[Cell], lines: Sequence[int], missing: Collection[str]
    ) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.blank = {*ALWAYS_MISSING, *missing}
        self.present = {cell: None for cell in dict.fromkeys(cells) if cell not in self.blank}
        self.stand_ins = numbers.values_of(missing)  # -999 may also be written -999.0
        written = [cell for cell in self.present if isinstance(cell, str)]
        absent = {cell for cell in written if cell.casefold() in MISSING_NUMBERS}
        self.written = [cell for cell in written if cell not in absent]
        self.marks = numbers.possible_marks(self.written) if len(absent) < len(self.present) else []
        for cell in absent if self.marks else ():
            del self.present[cell]
        self.holds_codes = any(map(numbers.CODE.fullmatch, self.written))

    def continued(self, values: pd.Series) -> "Column":
        """The whole column, as pandas parsed it. Plain numbers and words need no more checks."""
        if values.dtype == float or (self.written and not self.marks):
            self.parsed = values
            return self
        return Column(self.name, list(map(tidy, values.fillna(""))), self.lines, self.blank)

    def locate(self, cell: Cell) -> str:
        return f"{cell!r} on line {self.lines[self.cells.index(cell)]}"

    def as_text(self) -> pd.Series:
        if self.parsed is not None:
            written = self.parsed.dropna().unique().tolist()
            if (tidied := list(map(tidy, written))) != written:
                self.parsed = self.parsed.map(dict(zip(written, tidied, strict=True)))
            return (
                self.parsed
                if self.blank.isdisjoint(tidied)
                else self.parsed.mask(self.parsed.isin(self.blank))
            )
        text = {cell: str(cell) for cell in self.present if cell not in self.stand_ins}
        cells = [text.get(cell, np.nan) for cell in self.cells]
        return pd.Series(cells, dtype=None if text else object)

    def as_numbers(self, mark: str) -> pd.Series:
        values = self.parsed
        if values is None:
            value = {cell: numbers.parse(cell, mark) for cell in self.present}
            values = pd.Series([value.get(cell, np.nan) for cell in self.cells], dtype=float)
        if self.stand_ins:
            values = values.mask(values.isin(self.stand_ins))
        whole = np.all(np.abs(values) < 2**53) and np.all(values == np.round(values))
        return values.astype("int64") if whole else values


def typed_columns(
    columns: list[Column], separator: str, decimal: str | None, text: Collection[str]
) -> dict[str, pd.Series]:
    """Each column as numbers if all its cells are numbers or missing, and otherwise as text."""
    text = [find_name(name, [column.name for column in columns]) for name in text]
    shown = {each.marks[0] for each in columns if len(each.marks) == 1 and each.name not in text}
    allowed = decimal or numbers.MARKS
    lists = [] if decimal == "," else [each for each in columns if _may_be_lists(each)]
    typed = {}
    for column in tracked(columns, "Converting"):
        marks = [mark for mark in column.marks if mark in allowed]
        _warn_if_totals(column)
        if column.name in text:
            typed[column.name] = column.as_text()
        elif column in lists and (not marks or "." in shown):
            advice = f"If they are decimals, pass {option('decimal', ',')}." * bool(marks)
            warn(f"Kept {column.name!r} as text, taking {_a_list(column)} for a list.", advice)
            typed[column.name] = column.as_text()
        elif not marks:
            _warn_if_mostly_numbers(column, decimal)
            _warn_if_units(column)
            typed[column.name] = column.as_text()
        elif column.holds_codes:
            _warn_if_fractions(column, marks[0])
            typed[column.name] = column.as_text()
        else:
            _warn_if_signs_differ(column)
            _warn_if_sections_merge(column)
            mark = marks[0] if len(marks) == 1 else _settle_mark(column, shown, separator)
            typed[column.name] = column.as_numbers(mark)
    if separator != ";" and all(each in lists for each in columns if each.marks == [","]):
        for column in lists:
            if typed[column.name].dtype == float:
                warn(
                    f"Read {_a_list(column)} as a decimal.",
                    f"If it lists ticked boxes, pass {option('text', column.name)}; "
                    f"if not, {option('decimal', ',')}.",
                )
    return typed


def looks_like_an_outline(cells: Collection[str]) -> bool:
    """Whether these could be the numbers of sections, where 1.1 and 1.10 differ."""
    return all(map(OUTLINE.fullmatch, cells)) and any("." in cell for cell in cells)


def _may_be_lists(column: Column) -> bool:
    return all(map(TICKED.fullmatch, column.written)) and "," in "".join(column.written)


def _a_list(column: Column) -> str:
    return column.locate(next(cell for cell in column.written if "," in cell))


def _settle_mark(column: Column, shown: set[str], separator: str) -> str:
    """Choose for a column such as 1,234 that both marks fit. Other columns may show the answer."""
    cell = next((cell for cell in column.written if "." in cell or "," in cell), None)
    if cell is None:
        return "."
    mark, other = numbers.MARKS if "." in cell else numbers.MARKS[::-1]
    is_usual = USUAL_MARK.get(separator) == mark
    # What shows the other mark may be a list such as 1,2: too little to overrule the separator.
    if shown == {mark} or (shown == {other} and not is_usual):
        return next(iter(shown))
    where = f"{column.locate(cell)}, in column {column.name!r},"
    if shown or not is_usual:
        raise ValueError(
            f"{where} could be {numbers.parse(cell, mark):g} or {numbers.parse(cell, other):g}. "
            f"Name the decimal mark: {option('decimal', mark)} or {option('decimal', other)}."
        )
    if separator != ",":
        warn(
            f"Read {where} as {numbers.parse(cell, mark):g}.",
            f"If it means {numbers.parse(cell, other):g}, pass {option('decimal', other)}.",
        )
    return mark


def _warn_if_totals(column: Column) -> None:
    if not column.marks and (total := next(filter(TOTAL.fullmatch, column.written), None)):
        warn(f"Kept the row with {column.locate(total)}.", "If it adds up other rows, delete it.")


def _warn_if_fractions(column: Column, mark: str) -> None:
    if any(numbers.parse(cell, mark) % 1 for cell in column.present):
        code = next(filter(numbers.CODE.fullmatch, column.written))
        warn(
            f"Column {column.name!r} has fractions, but {column.locate(code)} looks like a code.",
            f"Correct it, or pass {option('text', column.name)} if the column holds labels.",
            MixedColumnWarning,
        )


def _warn_if_signs_differ(column: Column) -> None:
    joined = "".join(column.written)
    if sum(sign in joined for sign in numbers.CURRENCIES) > 1:
        warn(f"Column {column.name!r} has several currencies, and none was converted.")
    if 0 < joined.count("%") < len(column.written):
        warn(f"Only some cells of {column.name!r} have a % sign. Those were divided by 100.")


def _warn_if_sections_merge(column: Column) -> None:
    if looks_like_an_outline(column.written):
        twins = (c for c in column.written if c[-3:] in (".10", ".20") and c[:-1] in column.present)
        if twin := next(twins, None):
            warn(
                f"In {column.name!r}, {twin[:-1]} and {twin} were read as one number.",
                f"If they are different labels, pass {option('text', column.name)}.",
            )


def _warn_if_units(column: Column) -> None:
    units = set()
    for cell in column.written:
        if not (match := WITH_UNIT.fullmatch(cell)):
            return
        units.add(match[1])
    if len(units) == 1 and len(column.written) > 2:
        warn(
            f"Column {column.name!r} has a unit in its cells, as in {column.written[0]!r}.",
            f"Move it to the heading, or pass {option('text', column.name)} if these are labels.",
            MixedColumnWarning,
        )


def _warn_if_mostly_numbers(column: Column, decimal: str | None) -> None:
    numeric = {cell for cell in column.present if numbers.is_number(cell)}
    words = set(column.written) - numeric
    count = numeric and sum(cell in numeric for cell in column.cells)
    if not count or count < sum(cell in words for cell in column.cells):
        return
    if words:
        stray = next(cell for cell in column.written if cell in words)
        problem = "is not a number"
        remedy = f"{option('missing', stray)} if it marks a missing value, or "
    else:
        misfits = [
            [cell for cell in column.written if not numbers.is_number(cell, mark)]
            for mark in decimal or numbers.MARKS
        ]
        stray, problem, remedy = min(misfits, key=len)[0], "has the other decimal mark", ""
    warn(
        f"Column {column.name!r} is mostly numbers, but {column.locate(stray)} {problem}.",
        f"Correct it, or pass {remedy}{option('text', column.name)} if the column holds labels.",
        MixedColumnWarning,
    )
