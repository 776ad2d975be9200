"""`read_table`: recognise a file by its content, and hand it to the right reader."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from courselib.files import delimited, limits, weka, workbook
from courselib.files.columns import Column, typed_columns
from courselib.files.encoding import decode
from courselib.files.header import find_table
from courselib.files.notices import as_list, find_name
from courselib.files.numbers import check_mark
from courselib.files.plain import read_plain
from courselib.progress import tracked

ZIP_SIGNATURE = b"PK\x03\x04"
OTHER_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old xls workbook, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF document",
    b"PAR1\x15": "a Parquet file",
}
OTHER_TEXT = ("<?xml", "<!doctype", "<html", "<table", "{\\rtf", '{"', "[{", "{\n", "[\n")


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    text: str | Iterable[str] = (),
    missing: str | Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or ARFF file, as a spreadsheet or a person may have saved it.

    A column becomes numbers if all its cells are numbers or missing; any other is kept as written.
    What is left out, such as a title or a total, is reported in a `TableWarning`. A file that can
    be read in two ways raises a ValueError that names the option to settle it:

    - `sheet`: the name of the workbook's sheet.
    - `header`: the line that names the columns, counting from 1, or 0 if there is none.
    - `separator`: the character between cells.
    - `decimal`: the decimal mark, "." or ",".
    - `encoding`: the text's encoding, such as "cp1250".
    - `text`: columns to keep as written, although they look like numbers.
    - `missing`: further cells that mean "no value", such as "-999".

    >>> from courselib import example_path
    >>> read_table(example_path("penguins.csv")).shape
    (344, 8)
    """
    table = read_by_line(
        path, sheet=sheet, header=header, separator=separator, decimal=decimal,
        encoding=encoding, text=text, missing=missing,
    )  # fmt: skip
    table.index = pd.RangeIndex(len(table))
    return table


def read_by_line(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    text: str | Iterable[str] = (),
    missing: str | Iterable[str] = (),
) -> pd.DataFrame:
    """The same table as `read_table` gives, indexed by each row's line number in the file."""
    for name, value in {"sheet": sheet, "separator": separator, "encoding": encoding}.items():
        if not isinstance(value, str | None):
            raise ValueError(f"{name} must be text, not {value!r}.")
    file = Path(path).expanduser()
    text, missing = ([str(each) for each in as_list(given)] for given in (text, missing))
    try:
        check_mark(decimal)
        _check(file)
        is_arff = file.suffix.lower() == ".arff"
        may_be_plain = file.is_file() and not (sheet or is_arff) and encoding in (None, "utf-8")
        options = header, separator, decimal, text, missing
        if may_be_plain and (table := read_plain(file, *options)) is not None:
            return table
        content = _content(file)
        if content.startswith(ZIP_SIGNATURE):
            rows, separator = workbook.read_rows(content, sheet), ""
        elif sheet is not None:
            raise ValueError("it is not a workbook, so it has no sheets.")
        elif weka.is_arff(source := _source(content, encoding)) or is_arff:
            return weka.read_arff(source, text, missing)
        else:
            rows, separator = delimited.read_rows(source, separator)
        numbers, cells = find_table(rows, header)
        lines, text = pd.Index(numbers, name="line"), [find_name(n, list(cells)) for n in text]
        columns = [Column(name, cells[name], lines, missing) for name in tracked(cells, "Checking")]
        return pd.DataFrame(typed_columns(columns, separator, decimal, text), lines, copy=False)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _check(path: Path) -> None:
    if path.is_dir():
        raise ValueError("it is a folder. Name a table, or read documents with cl.read_documents.")
    if not path.exists():
        raise ValueError(f"there is no such file. The working folder is {Path.cwd()}.")
    limits.check_bytes(path.stat().st_size)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(limits.MAX_BYTES + 1)  # a pipe does not tell its size
    limits.check_bytes(len(content), "it takes over")
    for signature, kind in OTHER_SIGNATURES.items():
        if content.startswith(signature):
            raise ValueError(f"it is {kind}. Save the table as plain CSV or xlsx.")
    return content


def _source(content: bytes, encoding: str | None) -> str:
    source = decode(content, encoding)
    if source[:100].lstrip().lower().replace("\r", "").startswith(OTHER_TEXT):
        raise ValueError("it is JSON or a marked-up document. Save the table as CSV or xlsx.")
    return source
