"""Finding the table among a file's rows: its header, and the columns below it."""

from collections import Counter

from courselib.files.extras import (
    without_comments,
    without_footers,
    without_questions,
    without_types,
    without_units,
)
from courselib.files.notices import FENCE, fence_error, option, warn
from courselib.files.numbers import Cell, is_number
from courselib.files.rows import SAMPLE_ROWS, Row, heads_numbers, is_data
from courselib.progress import tracked


def find_table(rows: list[Row], header: int | None) -> tuple[list[int], dict[str, list[Cell]]]:
    """The line number of each row of the table, and its columns by name."""
    head, body = find_header(rows, header)
    if not (body := without_footers(head, body)):
        raise ValueError(f"there are no rows below the header on line {head.line}.")
    return [row.line for row in body], _columns(head, body)


def find_header(rows: list[Row], header: int | None) -> tuple[Row, list[Row]]:
    """The row that names the columns, and the rows from where the data begin."""
    if not rows:
        raise ValueError("it is empty.")
    rows = without_comments(rows, header)
    if header == 0:
        width = len(rows[0].cells)
        head, body = Row(0, [f"column {place + 1}" for place in range(width)]), rows
        if not is_data(rows[0], rows[:SAMPLE_ROWS]) and not is_number(rows[0].filled[0]):
            advice = option("header", rows[0].line)  # in pandas, header=0 is the first line
            warn(f"Took line {rows[0].line} as data.", f"If it names the columns, pass {advice}.")
    else:
        start = _guess_header(rows[:SAMPLE_ROWS]) if header is None else _row_at(rows, header)
        head, body = rows[start], rows[start + 1 :]
        if start and header is None:
            warn(f"Took line {head.line} as the header, and passed over what is above it.")
        elif header is None and all(map(is_number, head.filled)):
            advice = f"If they are data, pass {option('header', 0)}."
            warn(f"Took the numbers on line {head.line} as the header.", advice)
    return head, without_units(without_types(head, without_questions(body)))


def name_of(heading: Cell, place: int) -> str:
    return " ".join(str(heading).split()) or f"column {place + 1}"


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
    if len(places[0]) >= max(2, len(regular) / 2) and heads_numbers(rows[0], rows[1:]):
        return 0  # a header with a gap in it

    head, below = rows[start], rows[start + 1 :]
    titles_only = all(len(filled) <= max(1, len(regular) / 2) for filled in places[:start])
    # A lone heading over 1,5 and 2,5 is one column with decimal commas, and no title.
    is_split_number = start > 0 and len(head.cells) == 2 and all(map(is_number, head.cells))
    fits = titles_only and not is_split_number and not is_data(head, rows)
    if fits or heads_numbers(head, below):
        return start
    raise ValueError(
        f"line {head.line} looks like data, and no line above it names every column. Give the "
        f"header's line, as in {option('header', rows[0].line)}, or {option('header', 0)} if "
        "there is none."
    )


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
        name = name_of(heading, place)
        if name in columns:
            raise ValueError(f"two columns on line {head.line} are named {name!r}. Rename one.")
        if heading != "" or column.count("") <= len(column) / 2:
            columns[name] = column
        elif column.count("") < len(column):
            warn(f"Left out {name}, which has no heading and is mostly empty.")
    return columns
