"""Groups that overlap: no gap parts them, but a mixture of normal clouds fits clearly better."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from courselib.algebra.vectors import Matrix
from courselib.validation.codes import renumbered
from courselib.validation.ground import principal_directions
from courselib.validation.islands import SMALLEST
from courselib.validation.straight import dips

CLEARLY_BETTER = 10  # in BIC: Kass and Raftery's "very strong" evidence
LEAST_TAILS = 0.8
COUNTS = *range(1, 11), 12, 14, 16, 19, 22, 26, 31, 37, 43, 50  # clouds to spare are joined later
PATIENCE, FEWEST_ROWS, MOST_DIRECTIONS, MOST_TIED = 2, 15, 5, 6


@dataclass(frozen=True, eq=False)
class Overlap:
    """A fitted mixture, how far its BIC is below one cloud's, and the cluster of each cloud."""

    directions: np.ndarray
    model: Any
    gain: float
    clusters: np.ndarray

    def predict(self, vectors: Matrix) -> np.ndarray:
        return self.clusters[self.model.predict(vectors @ self.directions)]


def overlap_in(vectors: np.ndarray, most: int, seed: int) -> Overlap | None:
    """Up to `most` overlapping clusters in one group's rows, if that is what it holds.

    BIC alone will not do: several clouds fit a square or a curve better than one does. So the
    rows must also thin out as the clouds do: at their edges, and between their centres.
    """
    if (most := min(most, len(vectors) // FEWEST_ROWS)) < 2:
        return None
    directions = principal_directions(vectors, MOST_DIRECTIONS)
    directions = directions / (vectors @ directions[:, 0]).std()
    places = vectors @ directions
    # Clouds that are "tied" to one shape cost far fewer parameters, which helps in a small group.
    limits = {"full": most, "tied": min(most, MOST_TIED)}
    fits = (_best_mixture(places, shapes, limit, seed) for shapes, limit in limits.items())
    model, gain = max(fits, key=lambda fit: fit[1])
    if gain < CLEARLY_BETTER or not _has_tails(places, model):
        return None
    clusters = _with_dips(places, model)
    return Overlap(directions, model, gain, clusters) if clusters.any() else None


def _best_mixture(places: np.ndarray, shapes: str, most: int, seed: int) -> tuple[Any, float]:
    """Add clouds until BIC has stopped falling. Among many, a poor start can look like a stop."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    models, bics = [], []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for k in (k for k in COUNTS if k <= most):
            starts = 3 if 1 < k <= 3 else 1  # with more clouds, a poor start costs less
            model = GaussianMixture(
                k, covariance_type=shapes, tol=2e-3, n_init=starts, random_state=seed
            )
            models.append(model.fit(places))
            bics.append(model.bic(places))
            best = int(np.argmin(bics))
            if len(bics) - best > PATIENCE + best // 3:
                break
    return models[best], bics[0] - bics[best]


def _has_tails(places: np.ndarray, model: Any) -> bool:
    """Rows drawn from the mixture lie in thick places and thin. Do the real rows vary as much?"""
    drawn = model.sample(5000)[0]
    return model.score_samples(places).std() > LEAST_TAILS * model.score_samples(drawn).std()


def _with_dips(places: np.ndarray, model: Any) -> np.ndarray:
    """Each cloud's cluster. One with no dip joins its neighbour; if many have none, all do."""
    codes, clusters = model.predict(places), np.arange(model.n_components)
    if len(np.unique(codes)) < len(clusters):
        return 0 * clusters
    # Distances are taken in the clouds' own units, so that long, tilted ones count as round.
    centred = places - model.means_[codes]
    found = dips(places @ np.linalg.cholesky(np.linalg.inv(_covariance(centred))), codes)
    flat = [dip for dip in found if not dip.is_clear]
    # A few clouds along a bend show dips too. Among many, some are always cut in two.
    if len(flat) > max(len(found) / 3, len(found) / 2 - 1):
        return 0 * clusters
    sizes = np.bincount(codes)  # a few strays make a cloud of their own, but no cluster
    for dip in flat + [dip for dip in found if sizes[dip.cluster] < SMALLEST]:
        clusters[clusters == clusters[dip.cluster]] = clusters[dip.neighbour]
    return renumbered(clusters)


def _covariance(centred: np.ndarray) -> np.ndarray:
    """A little is added in every direction, in case the rows do not vary in some."""
    return centred.T @ centred / len(centred) + 1e-6 * np.eye(centred.shape[1])
