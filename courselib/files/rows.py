"""A file's rows of cells, and the signs by which a header is told from data."""

import unicodedata
from typing import Any, NamedTuple

from courselib.files.numbers import Cell, is_number

SAMPLE_ROWS = 200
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
    headings = [
        cell
        for place, cell in enumerate(row.cells)
        if cell != "" and (column := cells_at(below[:10], place)) and all(map(is_number, column))
    ]
    return bool(headings) and not any(map(is_number, headings))


def is_data(row: Row, rows: list[Row]) -> bool:
    """Whether the row is mostly numbers, and words that occur again in their columns."""
    others = [other for other in rows if other.cells != row.cells]
    numbers = [str(cell) for cell in row.filled if is_number(cell)]
    repeats = sum(
        not is_number(cell) and cell in cells_at(others, place)
        for place, cell in enumerate(row.cells)
    )
    # Rising whole numbers can be headings: years, or the 0, 1, 2 that pandas writes.
    whole = [int(number) for number in numbers if number.isdigit()]
    rising = len(whole) == len(numbers) and whole == sorted(set(whole))
    if not repeats and rising and (len(whole) > 1 or whole == [0]):
        return False
    return len(numbers) + repeats + 0.5 * bool(numbers) > len(row.filled) / 2
