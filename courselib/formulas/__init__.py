"""Every measure in a few lines of plain Python. To read one, run `cl.formulas.sse??`.

>>> sse([[0], [1], [10], [11]], ["near", "near", "far", "far"])
1.0

Each has the name and the first arguments of `cl.NAME`, and gives the same number; `dip` and
`cluster_index` are what `dip_test` and `sigclust` observe. The data are a
list of rows, each itself a list: from a DataFrame, `.values.tolist()`. The labels are lists too.
These are for reading and for small cases. They have no options, check nothing, and divide by zero
where the formula does. They use only Python's own library, so the folder can be copied out.

>>> def scores(measures, *given):
...     return [round(measure(*given), 3) for measure in measures]
>>> classes, clusters = list("AAAAB"), [0, 0, 0, 1, 1]
>>> scores([accuracy, entropy, f_measure], classes, clusters)
[0.8, 0.4, 0.819]
>>> scores([precision, recall], classes, clusters, "A")
[0.8, 1.0]
>>> pair_counts(classes, clusters)
(3, 1, 3, 3)
>>> scores([pairwise_precision, pairwise_recall, pairwise_f], classes, clusters)
[0.75, 0.5, 0.6]
>>> scores([rand, adjusted_rand, fowlkes_mallows], classes, clusters)
[0.6, 0.231, 0.612]
>>> scores([homogeneity, completeness, nmi, ami], classes, clusters)
[0.446, 0.332, 0.38, 0.147]
>>> points = [[0, 4], [0, 5], [0, 6], [8, 0], [10, 0]]
>>> scores([centroid_similarity, pairwise_similarity, cohesion, separation], points, clusters)
[5.0, 2.5, 12.0, 8.944]
>>> scores([silhouette, calinski_harabasz, davies_bouldin, dunn, dbcv], points, clusters)
[0.844, 95.4, 0.162, 4.472, 0.835]
>>> scores([normal_category_utility], points, clusters)
[0.187]
>>> words = [["x"], ["x"], ["x"], ["y"], ["y"]]
>>> scores([category_utility, log_likelihood, bic, mdl], words, clusters)
[0.24, -3.365, 11.558, 4.0]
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
from .significance import cluster_index, dip
from .similarity import centroid_similarity, pairwise_similarity, sse

__all__ = [
    "accuracy",
    "adjusted_rand",
    "ami",
    "bic",
    "calinski_harabasz",
    "category_utility",
    "centroid_similarity",
    "cluster_index",
    "cohesion",
    "completeness",
    "davies_bouldin",
    "dbcv",
    "dip",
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
