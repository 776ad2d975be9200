"""The ground on which valleys are sought: the rows as places, with no gap that rounding made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from courselib.algebra.vectors import Matrix, dense
from courselib.labels import Partition
from courselib.messages import plural
from courselib.score import UndefinedError
from courselib.validation.clusterable import Points, sample
from courselib.validation.links import Links

MOST_ROWS, FEW_COLUMNS = 2000, 3
FEW_DIRECTIONS, MANY_DIRECTIONS = 2, 50
COARSE = 10  # a column with no more values than this is a scale
UNEVEN = 3  # one step of a scale may be this many times the next, as in 1, 2, 5, 10


@dataclass(frozen=True, eq=False)
class Look:
    """The rows seen along their first principal components, or as they are if they are text."""

    vectors: Matrix
    directions: np.ndarray | None

    def place(self, vectors: Matrix) -> Matrix:
        if self.directions is None:
            return vectors
        return vectors @ self.directions - self.vectors.mean(axis=0) @ self.directions

    @cached_property
    def links(self) -> Links:
        return Links(self.place(self.vectors))


@dataclass(frozen=True, eq=False)
class Ground:
    """Which `rows` are used, and the ways of looking at them.

    Many idle columns blur a gap that the first two components show. But many clusters need
    many directions, so a wide table is looked at in both ways.
    """

    rows: np.ndarray
    looks: list[Look]
    notes: list[str]


def ground_of(points: Points, seed: int, groups: Partition | None = None, least: int = 0) -> Ground:
    """A large table is sampled, to no fewer than `least` rows."""
    random = own_random(seed)
    is_narrow = points.vectors.shape[1] <= FEW_COLUMNS  # so that neighbours are quick to find
    most = max(least, 2 * MOST_ROWS if is_narrow else MOST_ROWS)
    rows, notes = sample(len(points), most, random, groups)
    if points.kind == "text":
        return Ground(rows, [Look(points.vectors[rows], None)], notes)
    vectors = dense(points.vectors[rows])
    if not np.ptp(vectors, axis=0).any():
        raise UndefinedError("All the rows are equal, so there is nothing to test.")
    if len(kept := without_copies(vectors)) < len(rows):
        notes.append(f"Counted once, as exact copies: {plural(len(rows) - len(kept), 'row')}.")
    vectors = without_ties(vectors[kept], random)
    directions = principal_directions(vectors, MANY_DIRECTIONS)
    looks = [Look(vectors, directions)]
    if directions.shape[1] > FEW_COLUMNS:
        looks.append(Look(vectors, directions[:, :FEW_DIRECTIONS]))
    return Ground(rows[kept], looks, notes)


def principal_directions(vectors: np.ndarray, most: int) -> np.ndarray:
    """A column for the direction in which the rows vary most, one for the next, and so on."""
    from sklearn.decomposition import PCA

    centred = vectors - vectors.mean(axis=0)
    return PCA(min(most, *vectors.shape), random_state=0).fit(centred).components_.T


def own_random(seed: int) -> np.random.Generator:
    """Not default_rng(seed), whose numbers may be the very ones that made the data."""
    return np.random.default_rng(seed).spawn(1)[0]


def without_copies(vectors: np.ndarray) -> np.ndarray:
    """The positions of the rows to count. Ten copies of a row are no more evidence than one.

    On coarse scales rows are equal by chance. Where two columns are finely measured, they are not.
    """
    _, firsts = np.unique(vectors, axis=0, return_index=True)
    fine = sum(len(np.unique(column)) > max(len(firsts) / 2, COARSE) for column in vectors.T)
    return np.sort(firsts) if fine >= 2 else np.arange(len(vectors))


def without_ties(
    vectors: np.ndarray, random: np.random.Generator, uneven: float = UNEVEN
) -> np.ndarray:
    """Spread each repeated value over the range that would round to it.

    Otherwise the empty space between 3 and 4 on a scale of 1 to 5 would count as a gap. The leap
    in 1, 2, 101, 102 is no step of a scale, and stays empty.
    """
    spread = vectors.copy()
    for column in spread.T:
        values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(values) < len(column):
            steps = np.diff(values)
            below, above = np.r_[steps[0], steps], np.r_[steps, steps[-1]]
            low = values - np.minimum(below, uneven * above) / 2
            high = values + np.minimum(above, uneven * below) / 2
            column[:] = np.where(counts[which] > 1, random.uniform(low[which], high[which]), column)
    return spread
