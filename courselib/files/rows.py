"""A file's rows of cells, and the signs by which a header is told from data."""

import unicodedata
from itertools import zip_longest
from typing import Any, NamedTuple

from courselib.files.numbers import Cell, is_number

SAMPLE_ROWS = 200
FIRST_ROWS = 10  # these tell whether a column holds numbers
PLAIN_FORMS = str.maketrans(
    "０１２３４５６７８９．－\N{NO-BREAK SPACE}", "0123456789.- ", "\N{ZERO WIDTH SPACE}"
)


class Row(NamedTuple):
    line: int
    cells: list[Any]  # each is a Cell

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]


def tidy(cell: str) -> str:
    """Remove the differences that are hard to see: spaces, accents' storage, wide digits."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).translate(PLAIN_FORMS).strip()


def cells_at(rows: list[Row], place: int) -> list[Cell]:
    return [row.cells[place] for row in rows if len(row.cells) > place and row.cells[place] != ""]


def heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the row has a word above a column of numbers, and no number above one."""

    def is_above_numbers(place: int) -> bool:
        column = (cells[place] for _, cells in below[:FIRST_ROWS] if len(cells) > place)
        filled = (cell for cell in column if cell != "")
        return is_number(next(filled, "")) and all(map(is_number, filled))

    numeric = {place: is_number(cell) for place, cell in enumerate(row.cells) if cell != ""}
    return not any(is_above_numbers(place) for place in numeric if numeric[place]) and any(
        is_above_numbers(place) for place in numeric if not numeric[place]
    )


def is_data(row: Row, rows: list[Row]) -> bool:
    """Whether the row is mostly numbers, and words that occur again in their columns."""
    columns = zip_longest(*(other.cells for other in rows if other.cells != row.cells))
    numbers = [str(cell) for cell in row.filled if is_number(cell)]
    repeats = sum(
        cell != "" and cell in column and not is_number(cell)
        for cell, column in zip(row.cells, columns, strict=False)
    )
    # Rising whole numbers can be headings: years, or the 0, 1, 2 that pandas writes.
    whole = [int(number) for number in numbers if number.isdigit()]
    rising = len(whole) == len(numbers) and whole == sorted(set(whole))
    if not repeats and rising and (len(whole) > 1 or whole == [0]):
        return False
    return len(numbers) + repeats + 0.5 * bool(numbers) > len(row.filled) / 2
