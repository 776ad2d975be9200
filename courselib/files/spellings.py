"""Notes on labels that may not mean what they say. Each spelling stays a label of its own."""

import unicodedata
from collections.abc import Iterator

import pandas as pd

from courselib.files import numbers
from courselib.files.columns import MISSING_NUMBERS
from courselib.files.notices import option
from courselib.messages import Remark


def doubtful_spellings(column: pd.Series) -> Iterator[str]:
    """A word that may mark a missing value, and two values that may be one typed twice."""
    written = [value for value in column.dropna().unique() if isinstance(value, str)]
    if word := next((value for value in written if value.casefold() in MISSING_NUMBERS), None):
        yield Remark(
            f"In {column.name!r}, {word!r} counts as a label like any other.",
            f"If it marks a missing value, pass {option('missing', word)}.",
        )
    seen: dict[str | float, str] = {}
    for value in written:
        plain = " ".join(unicodedata.normalize("NFKC", value).casefold().strip(".,;:*_").split())
        key = numbers.parse(value, ".") if numbers.is_number(value, ".") else plain
        if seen.setdefault(key, value) != value:
            yield f"In {column.name!r}, {seen[key]!r} and {value!r} count as different."
            return
