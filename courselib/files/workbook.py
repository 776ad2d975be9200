"""One sheet of an xlsx workbook, to rows of cells."""

import io
import re
import warnings
from collections.abc import Iterator
from copy import copy
from itertools import islice
from typing import Any
from zipfile import ZipFile

from courselib.files import limits
from courselib.files.notices import find_name, option, warn
from courselib.files.numbers import Cell
from courselib.files.rows import Row, tidy
from courselib.messages import name_some
from courselib.progress import progress

MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
SAMPLE_ROWS = 50
EXCEL_ROWS = 2**20


def read_rows(content: bytes, sheet: str | None) -> list[Row]:
    """The rows that are not blank, in the named sheet or else the only one with a table."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and charts
            return _read_rows(content, sheet)
    except (ValueError, Warning, MemoryError):
        raise
    except Exception as error:  # zip, zlib, XML and openpyxl each have errors of their own
        raise ValueError(f"the workbook is damaged ({error}). Save it again.") from error


def _read_rows(content: bytes, name: str | None) -> list[Row]:
    from openpyxl import load_workbook

    with ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it is not an xlsx workbook. Unzip it, or save it as xlsx or CSV.")
        unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_bytes(unpacked, "it unpacks to", "Save the sheet as CSV, which is far smaller.")

    sheet = _choose_sheet(load_workbook(io.BytesIO(content), read_only=True), name)
    rows: dict[int, list[Cell]] = {}
    formulas = set()
    for cell in _cells(sheet):
        if cell.data_type == "f":
            formulas.add((cell.row, cell.column))
        elif cell.value is not None:
            _put(rows, cell.row, cell.column, _content(cell))
    if formulas:  # openpyxl shows either formulas or their results, so these take a second pass
        results = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for cell in _cells(results[sheet.title]):
            if (cell.row, cell.column) in formulas:
                _put(rows, cell.row, cell.column, _result(cell))
    _fill_merged_cells(rows, _merged_ranges(content, sheet.title))

    width = max(map(len, rows.values()), default=0)
    limits.check_size(width * len(rows), len(rows))
    padded = (Row(line, row + [""] * (width - len(row))) for line, row in sorted(rows.items()))
    return [row for row in padded if row.filled]


def _choose_sheet(book: Any, name: str | None) -> Any:
    if name is not None:
        return book[find_name(name, [sheet.title for sheet in book.worksheets], "sheet")]
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = [sheet for sheet in visible if _has_table(sheet)] or visible[:1]
    if len(tables) > 1:
        titles = name_some([sheet.title for sheet in tables], most=30)
        choice = option("sheet", tables[0].title)
        raise ValueError(f"the sheets {titles} all hold tables. Choose one, as in {choice}.")
    if len(visible) > 1:
        warn(f"Read the sheet {tables[0].title!r}; the others hold no table.")
    return tables[0]


def _has_table(sheet: Any) -> bool:
    rows = _true_size(sheet).iter_rows(values_only=True)
    filled = (len(row) - row.count(None) for row in rows)
    return sum(count > 1 for count in islice(filter(None, filled), SAMPLE_ROWS)) > 1


def _cells(sheet: Any) -> Iterator[Any]:
    from openpyxl.cell.read_only import EMPTY_CELL

    stated_rows = sheet.max_row or EXCEL_ROWS
    seen = 0
    with progress("Reading the sheet") as advance:
        for line, row in enumerate(_true_size(sheet).iter_rows(), start=1):
            seen += len(row) or 1
            limits.check_size(seen, line)
            yield from (cell for cell in row if cell is not EMPTY_CELL)
            advance(1 / stated_rows)


def _true_size(sheet: Any) -> Any:
    """Some programs state too small a size for a sheet, and rows would be lost."""
    sheet = copy(sheet)
    sheet.reset_dimensions()
    return sheet


def _put(rows: dict[int, list[Cell]], line: int, column: int, content: Cell) -> None:
    row = rows.setdefault(line, [])
    row.extend([""] * (column - len(row)))
    row[column - 1] = content


def _content(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return tidy(str(value)) if cell.data_type != "d" else str(value).removesuffix(" 00:00:00")
    if value % 1 or abs(value) >= 1e15:
        return float(value)
    shown_as = cell.number_format  # the format 000 shows 7 as 007
    return str(int(value)).zfill(0 if shown_as.strip("0") else len(shown_as))


def _result(cell: Any) -> Cell:
    if cell.value is None and cell.data_type != "str":
        raise ValueError(
            f"the formula in {cell.coordinate} has never been calculated. Open the workbook in a "
            "spreadsheet program and save it."
        )
    return "" if cell.value is None else _content(cell)


def _merged_ranges(content: bytes, title: str) -> list[bytes]:
    """A sheet that is read row by row lists no merged cells, so they are sought in its XML."""
    from openpyxl.reader.workbook import WorkbookParser

    with ZipFile(io.BytesIO(content)) as archive:
        parser = WorkbookParser(archive, "xl/workbook.xml", keep_links=False)
        parser.parse()
        parts = {sheet.name: link.target for sheet, link in parser.find_sheets()}
        return MERGED_RANGE.findall(archive.read(parts[title]))


def _fill_merged_cells(rows: dict[int, list[Cell]], ranges: list[bytes]) -> None:
    """A cell merged down several rows belongs to each of them, but is stored only in the first."""
    from openpyxl.utils import range_boundaries

    last_line = max(rows, default=0)
    for merged in ranges:
        column, top, _, bottom = range_boundaries(merged.decode())
        if len(rows.get(top, [])) >= column:
            for line in filter(rows.__contains__, range(top + 1, min(bottom, last_line) + 1)):
                _put(rows, line, column, rows[top][column - 1])
