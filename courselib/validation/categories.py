"""Clusters that differ in one column of categories alone are just those categories, not groups."""

from typing import Any

import numpy as np
import pandas as pd

from courselib.table import Table

ALONE = 0.75  # one column's share of the squared distance between two centroids


def across_categories(table: Table, codes: np.ndarray) -> np.ndarray:
    """Each row's cluster, once those that only one category tells apart are joined.

    >>> from courselib.table import read_data
    >>> table = read_data({"likes": list("aabb"), "buys": list("xxyy"), "sex": list("fmfm")})
    >>> across_categories(table, np.arange(4)).tolist()
    [0, 0, 1, 1]
    """
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial.distance import pdist, squareform

    gower: Any = table.metric("gower")
    columns = pd.DataFrame(table.points(gower))  # numbers from 0 to 1, and then the words' codes
    is_word = columns.columns >= columns.shape[1] - gower.words
    parts = np.array(
        [pdist(_centroids(columns[at], is_word[at], codes), "sqeuclidean") for at in columns]
    )
    is_category = is_word | (columns.nunique() == 2).to_numpy()  # a gap in a measurement is real
    is_alone = (parts[is_category] > ALONE * parts.sum(axis=0)).any(axis=0)
    return connected_components(squareform(is_alone))[1][codes]


def _centroids(column: pd.Series, is_word: bool, codes: np.ndarray) -> pd.DataFrame:
    """Two different words are 1 apart, as a number's extremes are."""
    if is_word:
        return pd.crosstab(codes, column.fillna(-1), normalize="index") / 2**0.5
    return column.fillna(column.mean()).fillna(0).groupby(codes).mean().to_frame()
