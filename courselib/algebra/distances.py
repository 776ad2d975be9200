"""Distances between two sets of rows, for every metric."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy import sparse

from courselib.algebra.blocks import blocks
from courselib.algebra.vectors import Matrix, all_dots, dense, scale_rows, squared_lengths
from courselib.messages import name_some

POWERS = {"euclidean": 2, "minkowski": 2, "manhattan": 1, "cityblock": 1, "chebyshev": np.inf}
# SciPy's metrics, less those that are fitted to the rows or put a row at a distance from itself.
ON_PRESENCE = ("jaccard", "dice", "rogerstanimoto", "sokalsneath", "yule")
ON_VALUES = ("hamming", "braycurtis", "canberra", "correlation", "jensenshannon", "sqeuclidean")
TRUSTED = 1e-5  # a difference this small beside its terms has lost too many digits
SAME_DIRECTION = 1e-24  # between unit vectors, a squared distance below this is rounding


@dataclass(frozen=True)
class Metric:
    """An Lp distance, or 1 - cosine, which between unit vectors is half the squared distance."""

    name: str
    p: float = 2

    @property
    def is_cosine(self) -> bool:
        return self.name == "cosine"

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        """Left rows × right rows. Under cosine they must have unit length."""
        if self.p == 2:
            squares = squared_distances(left, right)
            return as_cosine_distances(squares) if self.is_cosine else np.sqrt(squares, out=squares)
        if self.p in (1, np.inf) and not sparse.issparse(left):
            from scipy.spatial.distance import cdist

            return cdist(left, right, "minkowski", p=self.p)
        shape = left.shape[0], right.shape[0]
        rows, columns = np.indices(shape).reshape(2, -1)
        return _by_subtraction(left, right, rows, columns, self.p).reshape(shape)


class SciPyMetric(Metric):
    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        if self.name == "jaccard":  # the usual one for text, and a product leaves text sparse
            x, y = (left != 0) * 1.0, (right != 0) * 1.0
            both = all_dots(x, y)
            either = x.sum(axis=1)[:, None] + y.sum(axis=1) - both
            return (either - both) / either.clip(min=1)
        from scipy.spatial.distance import cdist

        def parts(rows: Matrix) -> Iterator[np.ndarray]:  # cdist takes no sparse rows
            for block in blocks(*rows.shape):
                yield dense(rows[block] != 0 if self.name in ON_PRESENCE else rows[block])

        distances = np.block([[cdist(x, y, self.name) for y in parts(right)] for x in parts(left)])
        if not np.isfinite(distances).all():
            raise ValueError(
                f"The {self.name} distance is undefined for some rows, such as those that are "
                "constant or all zeros. Leave them out, or use another metric."
            )
        return distances


@dataclass(frozen=True, eq=False, kw_only=True)
class Precomputed(Metric):
    """Distances that are looked up. Its points are the numbers of the rows."""

    distances: np.ndarray

    def between(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self.distances[np.ix_(left, right)].clip(min=0)


@dataclass(frozen=True)
class Gower(Metric):
    """The mean over columns of: the difference, for a number; 0 or 1, for a word.

    Its points hold numbers in units of their range, and then the codes of the words. A column
    in which either row has no value (NaN) is left out of that pair's mean.
    """

    words: int = 0  # how many columns hold them

    def between(self, left: Matrix, right: Matrix) -> np.ndarray:
        width = left.shape[1]
        if sparse.issparse(left):
            return Metric("manhattan", 1).between(left, right) / width
        from scipy.spatial.distance import cdist

        is_word = np.arange(width) >= width - self.words
        has_missing = np.isnan(left).any(axis=0) | np.isnan(right).any(axis=0)
        total, compared = np.zeros((len(left), len(right))), (~has_missing).sum()
        if (numbers := ~is_word & ~has_missing).any():
            total += cdist(left[:, numbers], right[:, numbers], "cityblock")
        if (words := is_word & ~has_missing).any():
            total += cdist(left[:, words], right[:, words], "hamming") * words.sum()
        for column in np.flatnonzero(has_missing):
            differences = abs(left[:, column, None] - right[:, column])
            known = ~np.isnan(differences)
            total += differences > 0 if is_word[column] else np.where(known, differences, 0)
            compared = compared + known
        if not np.all(compared):
            raise ValueError(
                "Some two rows have no column in which both have a value, and so no Gower "
                "distance. Fill in the missing values, or leave out the emptiest rows."
            )
        return total / compared


def read_metric(metric: str | float) -> Metric:
    """A metric's name, or the p of an Lp distance as a number or as in "l3"."""
    if isinstance(metric, str):
        name = metric.lower()
        if name == "cosine" or name in POWERS:
            return Metric(name, POWERS.get(name, 2))
        if name == "gower":
            return Gower(name)
        if name in ON_PRESENCE + ON_VALUES:
            return SciPyMetric(name)
        if name.startswith("l") and name[1:].replace(".", "", 1).isdecimal():
            return read_metric(float(name[1:]))
    elif isinstance(metric, Real) and metric >= 1:
        return Metric(f"L{float(metric):g}", float(metric))
    names = [*POWERS, "cosine", "gower", *ON_PRESENCE, *ON_VALUES]
    raise ValueError(
        f"metric must be one of {name_some(names, len(names))}, or a number p ≥ 1 for the Lp "
        f'distance, not {metric!r}. For any other, pass the distances with metric="precomputed".'
    )


def as_cosine_distances(squares: np.ndarray) -> np.ndarray:
    return np.where(squares < SAME_DIRECTION, 0, squares / 2)


def squared_distances(left: Matrix, right: Matrix) -> np.ndarray:
    """‖x‖² - 2 x·y + ‖y‖² by one matrix product; pairs too close for that are redone exactly."""
    x, y = (left, right) if sparse.issparse(left) else (left - left[0], right - left[0])
    x_squared, y_squared = squared_lengths(x), squared_lengths(y)
    if sparse.issparse(x) or x.shape[0] < x.shape[1]:
        squares = all_dots(-2 * x, y)
        squares += x_squared[:, None]
        squares += y_squared
    else:  # with two more columns the product does the adding too, which saves two passes
        x = np.column_stack([-2 * x, x_squared, np.ones_like(x_squared)])
        squares = all_dots(x, np.column_stack([y, np.ones_like(y_squared), y_squared]))

    least_trusted = TRUSTED * x_squared
    doubtful = np.flatnonzero(squares.min(axis=1) < least_trusted)
    if len(doubtful):
        rows, columns = np.nonzero(squares[doubtful] < least_trusted[doubtful, None])
        rows = doubtful[rows]
        squares[rows, columns] = _by_subtraction(left, right, rows, columns, 2) ** 2
    return squares


def _by_subtraction(
    left: Matrix, right: Matrix, rows: np.ndarray, columns: np.ndarray, p: float
) -> np.ndarray:
    width = left.shape[1]
    if sparse.issparse(left):
        width = 1 + np.diff(left.indptr).max() + np.diff(right.indptr).max()
    return np.concatenate([
        _lengths(abs(left[rows[block]] - right[columns[block]]), p)
        for block in blocks(len(rows), int(width))
    ])  # fmt: skip


def _lengths(gaps: Matrix, p: float) -> np.ndarray:
    if p in (1, 2):
        return gaps.sum(axis=1) if p == 1 else np.sqrt(squared_lengths(gaps))
    widest = dense(gaps.max(axis=1)).ravel()
    if p == np.inf:
        return widest
    relative = scale_rows(gaps, 1 / np.where(widest > 0, widest, 1))  # so that no power overflows
    return widest * (relative**p).sum(axis=1) ** (1 / p)
