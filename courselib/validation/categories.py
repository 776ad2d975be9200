"""Clusters that differ in one column alone are that column's categories, and not groups."""

import numpy as np
import pandas as pd

from courselib.table import Table

ALONE = 0.75  # one column's share of the squared distance between two centroids


def across_categories(table: Table, codes: np.ndarray) -> np.ndarray:
    """Each row's cluster, once those that only one column tells apart are joined.

    >>> from courselib.table import read_data
    >>> table = read_data({"likes": list("aabb"), "buys": list("xxyy"), "sex": list("fmfm")})
    >>> across_categories(table, np.arange(4)).tolist()
    [0, 0, 1, 1]
    """
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial.distance import pdist, squareform

    columns = (column for _, column in pd.DataFrame(table.values).items())
    parts = np.array([pdist(_centroids(column, codes), "sqeuclidean") for column in columns])
    is_alone = parts.max(axis=0) > ALONE * parts.sum(axis=0)
    return connected_components(squareform(is_alone))[1][codes]


def _centroids(column: pd.Series, codes: np.ndarray) -> pd.DataFrame:
    """On Gower's scale: a column's extremes are 1 apart, and so are two different words."""
    if column.dtype.kind not in "iufmM":
        return pd.crosstab(codes, column.factorize()[0], normalize="index") / 2**0.5
    scaled = (column - column.min()) / (column.max() - column.min())
    return scaled.astype(float).fillna(0).groupby(codes).mean().to_frame()
