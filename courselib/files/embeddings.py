"""A column with a vector in each cell: as lists or arrays, or as a CSV file holds those."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from courselib.files.notices import option
from courselib.messages import name_some

NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
WRITTEN_VECTOR = re.compile(rf"\s*\[\s*{NUMBER}[,\s]+{NUMBER}[^\[\]]*\]\s*")
CELLS_SEEN = 20


def vector_columns(table: pd.DataFrame) -> list[Hashable]:
    """The columns whose first cells are mostly vectors.

    >>> vector_columns(pd.DataFrame({"a": ["[0.1, -2]"], "b": [np.ones(3)], "c": ["[sic]"]}))
    ['a', 'b']
    """
    return [
        name
        for name, column in table.select_dtypes(exclude="number").items()
        if 2 * sum(map(_is_vector, cells := column.dropna().head(CELLS_SEEN))) > len(cells)
    ]


def read_vectors(column: pd.Series) -> pd.DataFrame:
    """A column for each of the vectors' numbers. An empty cell gives a row of NaN."""
    filled = column.notna().to_numpy()
    advice = f"To do without that column, pass {option('ignore', column.name)}."
    try:
        vectors = [_numbers(cell) for cell in column[filled]]
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"Column {column.name!r} holds vectors, but not all are numbers: {error}. {advice}"
        ) from None
    if len(lengths := sorted({len(vector) for vector in vectors})) > 1:
        raise ValueError(
            f"The vectors in {column.name!r} differ in length: {name_some(lengths)}. {advice}"
        )
    values = np.full((len(column), lengths[0]), np.nan)
    values[filled] = vectors
    return pd.DataFrame(values, column.index).add_prefix(f"{column.name} ")


def _is_vector(cell: Any) -> bool:
    if isinstance(cell, str):
        return WRITTEN_VECTOR.fullmatch(cell) is not None
    return isinstance(cell, list | tuple | np.ndarray)


def _numbers(cell: Any) -> np.ndarray:
    if isinstance(cell, str):
        if "..." in cell:
            raise ValueError("NumPy cut them short with '...'. Save each one's .tolist()")
        cell = cell.strip().strip("[]").replace(",", " ").split()
    return np.array(cell, dtype=float).ravel()
