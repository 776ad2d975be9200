"""Rows that are in a file but are not data: comments, types, footnotes and totals."""

from courselib.files.notices import warn
from courselib.files.numbers import is_number
from courselib.files.rows import SAMPLE_ROWS, Row, cells_at, heads_numbers, is_data
from courselib.messages import name_some

TOTALS = {"total", "totals", "grand total", "subtotal"}
SUMMARIES = TOTALS | {"sum", "mean", "average"}
ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
ORANGE_ROLES = {"class", "meta", "ignore", "weight"}


def without_comments(rows: list[Row], header: int | None) -> list[Row]:
    """A row that starts with # is a comment, unless it is the header or fits in as data."""
    marked = [row for row in rows if str(row.cells[0]).startswith("#")]
    others = [row for row in rows if not str(row.cells[0]).startswith("#")] if marked else []
    if len(others) < 2:
        return rows
    first, width = others[0], len(others[1].cells)
    under_header = header is None and is_data(first, others[:SAMPLE_ROWS])
    above = [row.line for row in marked if row.line < first.line]

    def is_comment(row: Row) -> bool:
        start, *rest = row.cells
        if row.line == header or "\n" in start:
            return False
        if len(row.cells) != width:
            return True
        if row.line in above and header is None:
            heads = under_header or start == "#" or heads_numbers(row, others)
            return row.line != above[-1] or not heads
        return start[1:2] in (" ", "#") and not any(map(is_number, rest))

    comments = {row.line: None for row in marked if is_comment(row)}
    if comments:
        warn(f"Left out the comments on line {name_some(comments)}.")
    return [row for row in rows if row.line not in comments]


def without_types(head: Row, body: list[Row]) -> list[Row]:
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


def without_footers(head: Row, body: list[Row]) -> list[Row]:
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
    return cells_at(body, row.cells.index(first)).count(first) == 1
