"""Finding the table among a file's rows: below any title, above any footnote or total."""

import unicodedata
from collections import Counter
from typing import Any, NamedTuple

from courselib.files.notices import FENCE, fence_error, option, warn
from courselib.files.numbers import Cell, is_number
from courselib.messages import name_some
from courselib.progress import tracked

SAMPLE_ROWS = 200
TOTALS = {"total", "totals", "grand total", "subtotal"}
SUMMARIES = TOTALS | {"sum", "mean", "average"}
ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
ORANGE_ROLES = {"class", "meta", "ignore", "weight"}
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


def find_table(rows: list[Row], header: int | None) -> tuple[list[int], dict[str, list[Cell]]]:
    """The line number of each row of the table, and its columns by name."""
    if not rows:
        raise ValueError("it is empty.")
    rows = _without_comments(rows, header)
    if header == 0:
        width = len(rows[0].cells)
        head, body = Row(0, [f"column {place + 1}" for place in range(width)]), rows
        if not _is_data(rows[0], rows[:SAMPLE_ROWS]) and not is_number(rows[0].filled[0]):
            advice = option("header", rows[0].line)  # in pandas, header=0 is the first line
            warn(f"Took line {rows[0].line} as data. If it names the columns, pass {advice}.")
    else:
        start = _guess_header(rows[:SAMPLE_ROWS]) if header is None else _row_at(rows, header)
        head, body = rows[start], rows[start + 1 :]
        if start and header is None:
            warn(f"Took line {head.line} as the header, and passed over what is above it.")
        elif header is None and all(map(is_number, head.filled)):
            warn(f"Took the numbers on line {head.line} as the header; see {option('header', 0)}.")
    body = _without_extras(head, _without_types(head, body))
    if not body:
        raise ValueError(f"there are no rows below the header on line {head.line}.")
    return [row.line for row in body], _columns(head, body)


def _without_comments(rows: list[Row], header: int | None) -> list[Row]:
    """A row that starts with # is a comment, unless it is the header or fits in as data."""
    marked = [row for row in rows if str(row.cells[0]).startswith("#")]
    others = [row for row in rows if not str(row.cells[0]).startswith("#")] if marked else []
    if len(others) < 2:
        return rows
    first, width = others[0], len(others[1].cells)
    under_header = header is None and _is_data(first, others[:SAMPLE_ROWS])
    above = [row.line for row in marked if row.line < first.line]

    def is_comment(row: Row) -> bool:
        start, *rest = row.cells
        if row.line == header or "\n" in start:
            return False
        if len(row.cells) != width:
            return row.line not in above or start[1:2] != "" or not rest
        if row.line in above and header is None:
            heads = under_header or start == "#" or _heads_numbers(row, others)
            return row.line != above[-1] or not heads
        return start[1:2] in (" ", "#") and not any(map(is_number, rest))

    comments = {row.line: None for row in marked if is_comment(row)}
    if comments:
        warn(f"Left out the comments on line {name_some(comments)}.")
    return [row for row in rows if row.line not in comments]


def _without_types(head: Row, body: list[Row]) -> list[Row]:
    """Below the header, Orange writes a line of types or values, and a line of roles."""
    extra = {row.line - head.line: row for row in body[:2]}
    if 1 not in extra or len(body) < 3:
        return body
    are_types = all(cell in ORANGE_TYPES or " " in str(cell) for cell in extra[1].filled)
    if 2 in extra:
        are_roles = {str(cell).split()[0] for cell in extra[2].filled} <= ORANGE_ROLES
    else:  # with no roles the line is blank, which proves less
        are_roles = set(extra[1].filled) <= ORANGE_TYPES and body[2].line == body[1].line + 1
    if are_types and are_roles:
        warn(f"Left out lines {head.line + 1} and {head.line + 2}, as Orange's types and roles.")
        return body[1 + (2 in extra) :]
    return body


def _row_at(rows: list[Row], line: int) -> int:
    for place, row in enumerate(rows):
        if row.line == line:
            return place
    raise ValueError(f"line {line} is blank or is not in the file, so it cannot be the header.")


def _guess_header(rows: list[Row]) -> int:
    """The header is the first row with something in every column that is in regular use."""
    places = [{place for place, cell in enumerate(row.cells) if cell != ""} for row in rows]
    wide = [filled for filled in places if len(filled) > 1] or places
    use = Counter(place for filled in wide for place in filled)
    regular = {place for place, count in use.items() if count > len(wide) / 2}
    needed = regular - {min(regular, default=0)} or regular  # row names often have no heading
    start = next((place for place, filled in enumerate(places) if needed <= filled), 0)
    if len(places[0]) >= max(2, len(regular) / 2) and _heads_numbers(rows[0], rows[1:]):
        return 0  # a header with a gap in it

    head, below = rows[start], rows[start + 1 :]
    titles_only = all(len(filled) <= max(1, len(regular) / 2) for filled in places[:start])
    # A lone heading over 1,5 and 2,5 is one column with decimal commas, and no title.
    is_split_number = start > 0 and len(head.cells) == 2 and all(map(is_number, head.cells))
    if _heads_numbers(head, below) or (
        titles_only and not is_split_number and not _is_data(head, rows)
    ):
        return start
    raise ValueError(
        f"line {head.line} looks like data, and no line above it names every column. Give the "
        f"header's line, as in {option('header', rows[0].line)}, or {option('header', 0)} if "
        "there is none."
    )


def _column(rows: list[Row], place: int) -> list[Cell]:
    return [row.cells[place] for row in rows if len(row.cells) > place and row.cells[place] != ""]


def _heads_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the row has a word above a column of numbers, and no number above one."""
    headings = [
        cell
        for place, cell in enumerate(row.cells)
        if cell != "" and (column := _column(below[:10], place)) and all(map(is_number, column))
    ]
    return bool(headings) and not any(map(is_number, headings))


def _is_data(row: Row, rows: list[Row]) -> bool:
    """Whether the row is mostly numbers, and words that occur again in their columns."""
    others = [other for other in rows if other.cells != row.cells]
    numbers = [str(cell) for cell in row.filled if is_number(cell)]
    repeats = sum(
        not is_number(cell) and cell in _column(others, place)
        for place, cell in enumerate(row.cells)
    )
    # Rising whole numbers can be headings: years, or the 0, 1, 2 that pandas writes.
    whole = [int(number) for number in numbers if number.isdigit()]
    rising = len(whole) == len(numbers) and whole == sorted(set(whole))
    if not repeats and rising and (len(whole) > 1 or whole == [0]):
        return False
    return len(numbers) + repeats + 0.5 * bool(numbers) > len(row.filled) / 2


def _without_extras(head: Row, body: list[Row]) -> list[Row]:
    extras = []
    while len(body) > 1 and (_is_footnote(body[-1], head, body[-2]) or _is_total(body)):
        extras.append(body.pop())
    if extras:
        first = extras[-1]
        warn(
            f"Left out line {first.line} ({first.filled[0]!r}) to the end, as a footnote or total."
        )
    if not any(map(is_number, head.filled)):
        if repeats := [row.line for row in body if row.cells == head.cells]:
            warn(f"Left out the header's repeats, on line {name_some(repeats)}.")
        body = [row for row in body if row.cells != head.cells]
    return body


def _is_footnote(row: Row, head: Row, above: Row) -> bool:
    if len(row.filled) > 1 or len(head.filled) < 2 or is_number(row.filled[0]):
        return False
    is_sentence = len(str(row.filled[0]).split()) > 2 or ":" in str(row.filled[0])
    return row.line > above.line + 1 or is_sentence or len(above.filled) == 1 < len(head.filled) - 1


def _is_total(body: list[Row]) -> bool:
    row = body[-1]
    first, *rest = row.filled
    word = str(first).casefold().rstrip(":")
    if word not in (SUMMARIES if "" in row.cells else TOTALS) or not all(map(is_number, rest)):
        return False
    return _column(body, row.cells.index(first)).count(first) == 1


def _columns(head: Row, body: list[Row]) -> dict[str, list[Cell]]:
    width = len(head.cells)
    named = max(place + 1 for place, cell in enumerate(head.cells) if cell != "")
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    for line, cells in body:
        if len(cells) == 1 and str(cells[0]).startswith(FENCE):
            raise fence_error(line)
        # An empty cell too many is harmless on every row, but on one row it may shift the rest.
        if not named <= len(cells) <= max(named, usual) or any(cells[width:]):
            raise ValueError(
                f"the header has {named} cells, but line {line} has {len(cells)}. Give every row a "
                "cell for each column, and put quotes round any cell that holds the separator. "
                f"If the cells were divided wrongly, name it, as in {option('separator', ';')}."
            )
        cells.extend([""] * (width - len(cells)))

    columns: dict[str, list[Cell]] = {}
    for place, heading in enumerate(tracked(head.cells, "Reading columns")):
        column = [row.cells[place] for row in body]
        name = " ".join(str(heading).split()) or f"column {place + 1}"
        if name in columns:
            raise ValueError(f"two columns on line {head.line} are named {name!r}. Rename one.")
        if heading != "" or column.count("") <= len(column) / 2:
            columns[name] = column
        elif column.count("") < len(column):
            warn(f"Left out {name}, which has no heading and is mostly empty.")
    return columns
