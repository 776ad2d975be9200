"""Weka's ARFF files.

liac-arff parses them. It knows only the plainest form of each line, so the lines are first put in
that form: no comments or weights, commas between values, and dates and relations as strings.
"""

import re
import textwrap
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from courselib.files import limits, numbers
from courselib.files.notices import FENCE, fence_error, find_name, warn
from courselib.progress import tracked

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
TOKEN = re.compile(rf"""%.*|{QUOTED}|[{{}}]|[^\s,{{}}%]+""")
START = re.compile(r"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
TYPES = {"integer": "numeric", "real": "numeric", "date": "string", "relational": "string"}


def is_arff(text: str) -> bool:
    return START.match(text) is not None


def read_arff(source: str, text: Collection[str], missing: Collection[str]) -> pd.DataFrame:
    """The file's rows, indexed by line number. Nominal values are text, and ? is missing."""
    import arff

    lines: list[int] = []
    try:
        parsed = arff.load(_plain_lines(source, lines))
    except arff.ArffException as error:
        raise ValueError(f"it is not valid ARFF. {_problem(error)}") from None
    if not lines:
        raise ValueError("there are no rows below @data.")

    columns = {}
    gaps = {*missing, *numbers.values_of(missing)}
    by_column = zip(*parsed["data"], strict=True)
    for (name, kind), values in zip(parsed["attributes"], by_column, strict=True):
        cells = [np.nan if value is None or value in gaps else value for value in values]
        name = re.sub(r"\\(.)", r"\1", name)
        columns[name] = pd.Series(cells, dtype=float if kind == "NUMERIC" else None)
    for name in (find_name(name, list(columns)) for name in text):
        if columns[name].dtype == float:
            columns[name] = columns[name].map(_as_text, na_action="ignore")
    return pd.DataFrame(columns).set_axis(lines)


def _problem(error: Any) -> str:
    # str(error) fails when the message quotes a value with a % in it.
    message = re.sub(r"(?<=line )%d", str(error.line), error.message, count=1)
    return textwrap.shorten(message, 200, placeholder=" ...")


def _as_text(number: float) -> str:
    return str(float(number)).removesuffix(".0")


def _plain_lines(source: str, row_lines: list[int]) -> Iterator[str]:
    """One plain line for each line of `source`. The numbers of the data lines go in `row_lines`."""
    lines = re.split(r"\r\n?|\n", source)
    attributes, nesting, has_relation, in_data, weighted = 0, 0, False, False, False
    for number, line in enumerate(tracked(lines, "Reading rows"), start=1):
        tokens = [token for token in TOKEN.findall(line) if token[0] != "%"]
        keyword = tokens[0].lower() if tokens else ""
        if not tokens:
            yield ""
        elif keyword.startswith(FENCE):
            raise fence_error(number)
        elif not (has_relation := has_relation or keyword == "@relation"):
            raise ValueError(f"an ARFF file starts with @relation, and line {number} does not.")
        elif in_data:
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                tokens, weighted = tokens[:-3], weighted or tokens[-2] not in ("1", "1.0")
            row_lines.append(number)
            yield _plain_row(tokens, number)
        elif keyword == "@attribute" and len(tokens) > 2:
            yield "" if nesting else _plain_attribute(*tokens[1:])
            attributes += not nesting
            nesting += tokens[2].lower() == "relational"
        elif keyword == "@end":
            nesting -= 1
            yield ""
        elif keyword == "@relation":
            yield "@relation table"
        elif keyword == "@data":
            if not attributes:
                raise ValueError(f"no @attribute comes before the @data on line {number}.")
            in_data = True
            rows = sum(map(bool, lines[number:]))
            limits.check_size(attributes * rows, rows)
            yield keyword
        else:
            raise ValueError(f"line {number} is neither a whole @attribute nor @data.")
    if not in_data:
        raise ValueError("it has no @data line, which goes between the attributes and the rows.")
    if weighted:
        warn("The rows have weights, which are not used: every row counts once.")


def _plain_attribute(name: str, kind: str, *values: str) -> str:
    if kind != "{":
        return f"@attribute {name} {TYPES.get(kind.lower(), kind)}"
    # liac-arff would take a quote and a space inside a value for the end of the name.
    escaped = [value.replace(" ", r"\040") for value in values if value != "}"]
    return f"@attribute {name} {{{','.join(escaped)}}}"


def _plain_row(tokens: list[str], line: int) -> str:
    if tokens[0] != "{":
        return ",".join(tokens)
    if len(tokens) % 2 or tokens[-1] != "}":
        raise ValueError(f"the sparse row on line {line} is not of the form {{index value, ...}}.")
    pairs = zip(tokens[1:-1:2], tokens[2:-1:2], strict=True)
    return "{" + ",".join(f"{index} {value}" for index, value in pairs) + "}"
