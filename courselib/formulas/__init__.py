"""Every measure in a few lines of plain Python. To read one, run `cl.formulas.sse??`.

>>> sse([[0], [1], [10], [11]], ["near", "near", "far", "far"])
1.0

Each has the name and the first arguments of `cl.NAME`, and gives the same number. The data are a
list of rows, each itself a list: from a DataFrame, `.values.tolist()`. The labels are lists too.
These are for reading and for small cases. They have no options, check nothing, and divide by zero
where the formula does. They use only Python's own library, so the folder can be copied out.
"""

from .density import dbcv
from .description_length import mdl
from .external import accuracy, entropy, f_measure, precision, recall
from .geometry import calinski_harabasz, cohesion, davies_bouldin, dunn, separation, silhouette
from .information import ami, completeness, homogeneity, nmi
from .pairs import (
    adjusted_rand,
    fowlkes_mallows,
    pair_counts,
    pairwise_f,
    pairwise_precision,
    pairwise_recall,
    rand,
)
from .probabilistic import bic, category_utility, log_likelihood, normal_category_utility
from .similarity import centroid_similarity, pairwise_similarity, sse

__all__ = [
    "accuracy",
    "adjusted_rand",
    "ami",
    "bic",
    "calinski_harabasz",
    "category_utility",
    "centroid_similarity",
    "cohesion",
    "completeness",
    "davies_bouldin",
    "dbcv",
    "dunn",
    "entropy",
    "f_measure",
    "fowlkes_mallows",
    "homogeneity",
    "log_likelihood",
    "mdl",
    "nmi",
    "normal_category_utility",
    "pair_counts",
    "pairwise_f",
    "pairwise_precision",
    "pairwise_recall",
    "pairwise_similarity",
    "precision",
    "rand",
    "recall",
    "separation",
    "silhouette",
    "sse",
]
