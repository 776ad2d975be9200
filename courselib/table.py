"""The one place that reads a table of documents, as numbers or as nominal values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_list_like
from scipy import sparse

from courselib.algebra.blocks import blocks
from courselib.algebra.distances import Gower, Metric, Precomputed, read_metric
from courselib.algebra.nominal import NominalTable
from courselib.algebra.vectors import Matrix, dense, scale_rows, squared_lengths
from courselib.frames import as_pandas
from courselib.labels import Labels, Partition, read_labels, sorting_order
from courselib.messages import Remark, name_some, warn

Data: TypeAlias = "pd.DataFrame | pd.Series | np.ndarray | Sequence[Any] | sparse.sparray | Table"

NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
SAFE_TO_SQUARE = 1e-100, 1e100
TAKEN_FOR_FEATURES = Remark(
    "The data are square and symmetric with a zero diagonal, like a table of distances, but each "
    "column is taken for an attribute.",
    'If they are distances, use a measure of distance with metric="precomputed".',
    topic="distances",
)


@dataclass(eq=False)
class Table:
    """Documents × attributes. Each reading of it is checked and built once, when first used."""

    values: Any  # a Matrix of floats, or a DataFrame where some column holds words
    columns: pd.Index
    index: pd.Index | None  # the documents' names, where the user gave any

    def __len__(self) -> int:
        return self.values.shape[0]

    @property
    def documents(self) -> pd.Index:
        return pd.RangeIndex(len(self)) if self.index is None else self.index

    def labelled(self, labels: Any, name: str = "cluster") -> "pd.Series | np.ndarray":
        """Labels for these rows: a Series if the rows have names, and else a plain array.

        An invented index 0, 1, 2, … would refuse to line up with classes that do have names.
        """
        series = pd.Series(labels, self.index, name=name)
        return series.to_numpy(copy=True) if self.index is None else series

    def take(self, rows: np.ndarray) -> "Table":
        """The rows that a mask picks, under the names or numbers that they have here."""
        return Table(self.values[rows], self.columns, self.documents[rows])

    def metric(self, metric: str | float) -> Metric:
        """The distance of this name, fitted to the table. It measures `points(...)`."""
        if metric == "precomputed":
            return Precomputed("precomputed", distances=self.distances)
        found = read_metric(metric)
        return replace(found, words=self._ranged[1]) if isinstance(found, Gower) else found

    def points(self, metric: Metric) -> Matrix:
        """The rows in the form that `metric.between` takes."""
        if isinstance(metric, Precomputed):
            return np.arange(len(self))
        if isinstance(metric, Gower):
            return self._ranged[0]
        if metric.name == "hamming" and self.holds_words.any():  # it asks only if values differ
            return np.column_stack([_codes(column) for _, column in self.values.items()])
        return self.unit_vectors if metric.is_cosine else self.vectors

    def distances_by(self, metric: str | float) -> np.ndarray:
        """Rows × rows, built a block at a time.

        >>> read_data({"age": [20, 30, 60], "likes": list("aab")}).distances_by("gower")[0].tolist()
        [0.0, 0.125, 1.0]
        """
        distance, n = self.metric(metric), len(self)
        points, distances = self.points(distance), np.empty((n, n))
        for block in blocks(n, n):
            distances[block] = distance.between(points[block], points)
        return distances

    @cached_property
    def _ranged(self) -> tuple[Matrix, int]:
        """Gower's points, and how many of their columns are words, which come last."""
        if sparse.issparse(self.values):
            ranges = dense(self._numbers.max(axis=0) - self._numbers.min(axis=0)).ravel()
            return self._numbers @ sparse.diags_array(1 / np.where(ranges > 0, ranges, 1)), 0
        frame = pd.DataFrame(self.values)
        columns = [frame.iloc[:, position] for position in np.flatnonzero(self.holds_words)]
        places = [_places(column) for column in columns if _has_order(column)]
        words = [_codes(column) for column in columns if not _has_order(column)]
        numbers = np.column_stack([dense(_floats(frame.iloc[:, ~self.holds_words])), *places])
        if (infinite := np.isinf(numbers).any(axis=1)).any():
            raise ValueError(
                f"The data have infinite numbers in rows {name_some(self.documents[infinite])}; "
                "correct them or leave those rows out."
            )
        numbers = numbers / 2 - np.fmin.reduce(numbers) / 2  # halves, so that no range overflows
        ranges = np.fmax.reduce(numbers)
        codes = [np.where(column < 0, np.nan, column) for column in words]
        points = np.column_stack([numbers / np.where(ranges > 0, ranges, 1), *codes])
        if (empty := np.isnan(points).all(axis=1)).any():
            raise ValueError(
                f"Every value is missing in rows {name_some(self.documents[empty])}; "
                "leave those rows out."
            )
        return points, len(words)

    @cached_property
    def holds_words(self) -> np.ndarray:
        """Which columns are not numbers."""
        if isinstance(self.values, pd.DataFrame):
            return _holds_words(self.values)
        return np.zeros(len(self.columns), dtype=bool)

    @cached_property
    def vectors(self) -> Matrix:
        numbers = self._numbers
        if self.looks_like_distances:
            warn(TAKEN_FOR_FEATURES)
        return numbers

    @cached_property
    def looks_like_distances(self) -> bool:
        return len(self) > 2 and not _unlike_distances(self.values) and bool(self.values.any())

    @cached_property
    def distances(self) -> np.ndarray:
        """The table as the distances between its rows. Named columns may come in any order."""
        values = self._numbers
        if self.columns.is_unique and set(self.columns) == set(self.documents):
            order = self.columns.get_indexer(self.documents)
            values = values[:, order] if (np.diff(order) < 0).any() else values
        if fault := _unlike_distances(values):
            raise ValueError(f'metric="precomputed" needs a table of distances, but {fault}.')
        return values

    @cached_property
    def _numbers(self) -> Matrix:
        if self.holds_words.any():
            wordy = name_some(self.columns[self.holds_words])
            raise ValueError(
                f"Numbers are needed, but columns {wordy} hold other values. "
                'Leave them out, or use category_utility or mdl, or a distance with metric="gower".'
            )
        stored = self.values.data if sparse.issparse(self.values) else self.values
        largest = max(stored.max(initial=0), -stored.min(initial=0))
        if not np.isfinite(largest):
            rows = self.documents[_any(self.values, lambda x: ~np.isfinite(x), axis=1)]
            raise ValueError(
                f"The data have missing or infinite numbers in rows {name_some(rows)}; "
                "fill them in or leave those rows out."
            )
        if largest and not SAFE_TO_SQUARE[0] < largest < SAFE_TO_SQUARE[1]:
            raise ValueError(f"Numbers of size {largest:.0e} cannot be squared; rescale the data.")
        return self.values

    @cached_property
    def unit_vectors(self) -> Matrix:
        lengths = np.sqrt(squared_lengths(self.vectors))
        if not lengths.all():
            raise ValueError(
                f"Documents {name_some(self.documents[lengths == 0])} are all zeros, so they "
                "have no direction and no cosine. Leave them out, or use a distance."
            )
        return scale_rows(self.vectors, 1 / lengths)

    @cached_property
    def nominal(self) -> NominalTable:
        numbers = self.values
        if self.holds_words.any():
            numbers = _floats(self.values.iloc[:, ~self.holds_words])
        fractional = _any(numbers, lambda x: x > np.floor(x), axis=0)
        if fractional.any():
            named = name_some(self.columns[~self.holds_words][fractional])
            cause = f"Nominal values are needed, but columns {named} hold fractions."
            advice = (
                "Make them 0/1 (data > 0), or use sse, centroid_similarity, "
                'normal_category_utility or log_likelihood with model="normal".'
            )
            raise ValueError(Remark(cause, advice, topic="fractions"))
        return NominalTable(self.values, self.columns)


def read_data(data: Data) -> Table:
    """Check the shape of a table. A flat list is one attribute; sparse data stay sparse."""
    if isinstance(data, Table):
        return data
    values, columns, index = _values_and_names(as_pandas(data))
    index = index if isinstance(data, pd.DataFrame | pd.Series) else None  # only pandas names rows
    if 0 in values.shape:
        raise ValueError(f"The data have no {'rows' if values.shape[0] == 0 else 'columns'}.")
    return Table(values, pd.RangeIndex(values.shape[1]) if columns is None else columns, index)


def read_clustered(data: Data, clusters: Labels) -> tuple[Table, Partition]:
    """The arguments of an internal measure, checked and lined up row by row."""
    table = read_data(data)
    return table, read_labels(clusters).aligned_to(table.index, len(table), "data")


def _values_and_names(data: Any) -> tuple[Any, pd.Index | None, pd.Index | None]:
    if getattr(data, "ndim", 2) not in (1, 2):
        raise ValueError(f"The data must be a table, not an array of shape {data.shape}.")
    if sparse.issparse(data):
        return _tidy_sparse(data.reshape(-1, 1) if data.ndim == 1 else data), None, None
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
        numbers = np.asarray(np.ma.filled(data.astype(float, copy=False), np.nan))
        return numbers[:, None] if numbers.ndim == 1 else numbers, None, None
    frame = _frame(data)
    return frame if _holds_words(frame).any() else _floats(frame), frame.columns, frame.index


def _frame(data: Any) -> pd.DataFrame:
    if not is_list_like(data, allow_sets=False):
        raise ValueError(
            "The data must be a DataFrame, an array, nested lists or a sparse matrix, "
            f"not a {type(data).__name__}. To read a file, use read_table."
        )
    if isinstance(data, list | tuple) and not any(isinstance(row, Mapping) for row in data):
        lengths = {len(row) if is_list_like(row) else 1 for row in data}
        if len(lengths) > 1:
            raise ValueError(f"The data's rows differ in length: {name_some(sorted(lengths))}.")
    return pd.DataFrame(data)


def _holds_words(frame: pd.DataFrame) -> np.ndarray:
    return np.array([
        dtype.kind not in "biuf" and infer_dtype(frame.iloc[:, position]) not in NUMBER_KINDS
        for position, dtype in enumerate(frame.dtypes)
    ], dtype=bool)  # fmt: skip


def _has_order(column: pd.Series) -> bool:
    return column.dtype.kind in "mM" or bool(getattr(column.dtype, "ordered", False))


def _places(column: pd.Series) -> pd.Series:
    """Times as seconds, and ordered categories by their rank among the levels, as in R's daisy."""
    if column.dtype.kind in "mM":
        return (column - column.min()).dt.total_seconds()
    return column.cat.codes.where(column.notna())


def _codes(column: pd.Series) -> np.ndarray:
    """A number for each distinct value, whatever the order of the rows, and -1 for none."""
    try:
        codes, distinct = pd.factorize(column.to_numpy(object))
    except TypeError as error:
        raise ValueError(f"Each cell of the data must hold one plain value ({error}).") from None
    ranks = np.argsort(sorting_order(pd.Index(distinct, tupleize_cols=False)))
    return np.append(ranks, -1)[codes]


def _floats(frame: pd.DataFrame) -> Matrix:
    dtypes = set(frame.dtypes)
    if dtypes and all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in dtypes):
        return _tidy_sparse(frame.sparse.to_coo())
    if any(dtype.kind == "O" for dtype in dtypes):
        frame = frame.astype(object).where(frame.notna(), np.nan)
    return frame.to_numpy(dtype=float, na_value=np.nan)


def _tidy_sparse(data: Any) -> sparse.csr_array:
    matrix = sparse.csr_array(data, dtype=float)
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()  # tidying works in place, and the matrix is the user's
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def _unlike_distances(values: Any) -> str:
    """Why these are not the distances between their rows, if they are not."""
    n, width = values.shape
    if not isinstance(values, np.ndarray):
        return "a sparse one leaves some out; use .toarray() if those are 0"
    if n != width:
        return f"this one is {n:,} × {width:,}, not square; give pdist's result to squareform"
    rounding = 1e-6 * abs(values.max())
    if not abs(values.diagonal()).max() <= rounding:
        return "its diagonal is not 0; if these are similarities, pass 1 - data"
    if values.min() < -rounding:
        return "some are negative"
    if not all(np.allclose(values[b], values.T[b], atol=rounding) for b in blocks(n, n)):
        return "it is not symmetric"
    return ""


def _any(matrix: Matrix, test: Any, axis: int) -> np.ndarray:
    """Which rows (axis 1) or columns (axis 0) have an entry that passes a test which 0 fails."""
    if sparse.issparse(matrix):
        passed = sparse.csr_array((test(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
        return passed.sum(axis=axis) > 0
    return test(matrix).any(axis=axis)
