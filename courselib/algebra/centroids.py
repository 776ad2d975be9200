"""Centroids, and the spread of each cluster round its own."""

import numpy as np
from scipy import sparse

from courselib.algebra.vectors import Matrix, member_dots, per_entry, scale_rows, squared_lengths
from courselib.labels import Partition


class Centred:
    """Each cluster measured from an origin of its own, inside it.

    Moving a cluster changes none of its distances, and from nearby no digits are lost: values
    such as 100,000,001 and 100,000,002 become 0 and 1, and equal values become exactly 0.
    """

    def __init__(self, vectors: Matrix, clusters: Partition) -> None:
        self.clusters = clusters
        origins = _origins(vectors, clusters)
        self.vectors = vectors - origins[clusters.codes]
        self.means = scale_rows(clusters.members @ self.vectors, 1 / clusters.sizes)
        self.centroids = origins + self.means

    @classmethod
    def as_one_cluster(cls, vectors: Matrix) -> "Centred":
        return cls(vectors, Partition.whole(vectors.shape[0]))

    def squared_errors(self) -> np.ndarray:
        """Each document's squared distance from its centroid."""
        codes = self.clusters.codes
        if not sparse.issparse(self.vectors):
            return squared_lengths(self.vectors - self.means[codes])
        # Subtracting would fill in the zeros, so expand the square.
        dots = member_dots(self.clusters.members, self.means, self.vectors).sum(axis=0)
        errors = squared_lengths(self.vectors) - 2 * dots + squared_lengths(self.means)[codes]
        return errors.clip(min=0)

    def variances(self) -> Matrix:
        """Clusters × attributes: the mean squared deviation from the centroid."""
        squares = self.clusters.members @ (self.vectors * self.vectors)
        return abs(scale_rows(squares, 1 / self.clusters.sizes) - self.means * self.means)


def _origins(vectors: Matrix, clusters: Partition) -> Matrix:
    first_members = vectors[clusters.members.indices[clusters.members.indptr[:-1]]]
    if not sparse.issparse(vectors):
        return first_members
    # A column with a zero in it is near the origin already; leaving it keeps the data sparse.
    filled = clusters.members @ (vectors != 0)
    filled.data = filled.data == per_entry(filled, clusters.sizes)
    return first_members * filled
