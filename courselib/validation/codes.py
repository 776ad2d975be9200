"""Two repairs to an array that holds each row's cluster as a number."""

import numpy as np

from courselib.algebra.vectors import Matrix
from courselib.labels import NOISE


def without_noise(places: Matrix, codes: np.ndarray) -> np.ndarray:
    """Noise joins the nearest cluster. Left out, it would leave a gap wherever a method chose."""
    from sklearn.metrics import pairwise_distances_argmin

    is_noise, filled = codes == NOISE, codes.copy()
    if is_noise.any() and not is_noise.all():
        nearest = pairwise_distances_argmin(places[is_noise], places[~is_noise])
        filled[is_noise] = codes[~is_noise][nearest]
    return filled


def renumbered(codes: np.ndarray) -> np.ndarray:
    return np.unique(codes, return_inverse=True)[1]
