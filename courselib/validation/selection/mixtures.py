"""Groups that overlap: no valley parts them, but a Gaussian mixture has a mode for each."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from courselib.labels import read_labels
from courselib.validation import thresholds as t
from courselib.validation.components import principal_directions
from courselib.validation.sampling import MOST_ROWS
from courselib.validation.separation.neighbours import Graph

COUNTS = *range(2, 11), 12, 14, 16, 19, 22, 26, 31, 37, 43, 50  # spare components are joined later


@dataclass(frozen=True, eq=False)
class Mixture:
    """A fitted mixture, and how far its BIC is below one normal distribution's."""

    directions: np.ndarray
    model: Any
    gain: float

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.model.predict(rows @ self.directions)


def best_mixture(rows: np.ndarray, most: int, seed: int) -> Mixture:
    """Add components until BIC has stopped falling. Keep the fewest that do nearly as well."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    directions = principal_directions(rows, t.MIXTURE_DIRECTIONS)
    tree, most = linkage(rows @ directions, "ward"), min(most, len(rows) // t.ROWS_PER_COMPONENT)
    directions = directions / (rows @ directions).std(axis=0)
    places = rows @ directions

    def free(k: int) -> Any:
        """Each component has its own shape. A dendrogram gives a steady start, as in mclust."""
        start = read_labels(fcluster(tree, k, "maxclust"))
        means = start.members @ places / start.sizes[:, None]
        precision = np.linalg.inv(_covariance(places - means[start.codes]))
        return GaussianMixture(
            start.k, weights_init=start.sizes / len(places), means_init=means,
            precisions_init=[precision] * start.k, random_state=seed,
        )  # fmt: skip

    def tied(k: int) -> Any:
        """One shape for all costs fewer parameters. These starts favour no direction."""
        return GaussianMixture(k, covariance_type="tied", n_init=t.STARTS, random_state=seed)

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        one = free(1).fit(places)
        bics = {one: one.bic(places)}
        for make, counts in (free, COUNTS), (tied, COUNTS[:3]):
            series = [bics[one]]
            for k in (count for count in counts if count <= most):
                model = make(k).fit(places)
                series.append(model.bic(places))
                if model.weights_.min() * len(places) >= t.ROWS_PER_COMPONENT:
                    bics[model] = series[-1]
                if len(series) - (best := np.argmin(series)) > t.PATIENCE + best // 3:
                    break
    nearly_best = (each for each in bics if bics[each] < min(bics.values()) + t.CLEARLY_BETTER)
    model = min(nearly_best, key=lambda each: (each.n_components, bics[each]))
    return Mixture(directions, model, bics[one] - bics[model])


def modes(rows: np.ndarray, mixture: Mixture) -> np.ndarray:
    """Each component's cluster.

    BIC alone will not do: several components fit a square or a curve better than one does. So the
    rows must also thin out as the components do, at their edges and between their centres.
    """
    from scipy.sparse.csgraph import connected_components

    model, places = mixture.model, rows @ mixture.directions
    codes, together = model.predict(places), np.zeros(k := model.n_components, dtype=int)
    if k == 1 or len(np.unique(codes)) < k or not _has_tails(places, model):
        return together
    # As in Hennig (2010), components with no thinning between them are one cluster.
    pairs, lacks = _borders(places, codes)
    joined = np.zeros((k, k))
    joined[tuple(pairs.T)] = lacks < 1
    clusters = connected_components(joined, directed=False)[1]
    # A curve in many pieces has a thin place by chance, so most borders must have thinning.
    if not clusters.any() or joined.sum() > max(1, len(pairs) / 3):
        return together
    if joined.any():
        lacks = _borders(places, clusters[codes])[1]
    return clusters if np.median(lacks) >= t.THINNING else together


def _borders(places: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of neighbours that link all the clusters up, and the thinning between each pair."""
    from scipy.sparse.csgraph import minimum_spanning_tree
    from scipy.spatial.distance import pdist, squareform

    groups = read_labels(codes)
    centres = groups.members @ places / groups.sizes[:, None]
    # Distances are in the clusters' own units, so that long, tilted ones count as round.
    rounding = np.linalg.cholesky(np.linalg.inv(_covariance(places - centres[codes])))
    places, centres = places @ rounding, centres @ rounding
    # Neighbours are those that touch. Two arms of one shape may be nearer, across empty ground.
    links = np.zeros((groups.k, groups.k))
    np.add.at(links, (codes[:, None], codes[Graph(places).ends]), 1)
    apart = squareform(pdist(centres)) / (1 + links + links.T)
    pairs = np.transpose(minimum_spanning_tree(apart).nonzero())
    return pairs, np.array([thinning(places, np.isin(codes, p), *centres[p]) for p in pairs])


def thinning(places: np.ndarray, members: np.ndarray, start: np.ndarray, end: np.ndarray) -> float:
    """By how many standard errors the rows are too few half-way from one centre to another.

    Under one bell, or on a flat shape, the middle count is at least the geometric mean of the
    counts at the two ends. Every row in a tube round the line counts, since any two clusters
    narrow where they meet.
    """
    line, offsets = end - start, places - start
    along = offsets @ line / (line @ line)
    across = np.linalg.norm(offsets - np.outer(along, line), axis=1)
    along = along[across <= np.quantile(across[members], t.IN_TUBE) + 1e-9]
    here, middle, there = (int((abs(along - centre) < 1 / 6).sum()) for centre in (0, 0.5, 1))
    if middle >= min(here, there) or min(here, there) < t.SMALLEST_GROUP:  # a slope, or strays
        return 0.0
    expected = np.sqrt(here * there)
    return float((expected - middle) / np.sqrt(expected + middle))


def _has_tails(places: np.ndarray, model: Any) -> bool:
    """Rows drawn from the mixture lie in thick places and thin. Do the real rows vary as much?"""
    drawn = model.sample(MOST_ROWS)[0]
    real, made = (model.score_samples(each).std() for each in (places, drawn))
    return real > t.LEAST_TAILS * made


def _covariance(centred: np.ndarray) -> np.ndarray:
    """A little is added in every direction, in case the rows do not vary in some."""
    return centred.T @ centred / len(centred) + 1e-6 * np.eye(centred.shape[1])
