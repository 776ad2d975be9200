"""Islands: groups with so much empty space round them that their links need no counting.

A handful of rows, or a thin line of them, has too few links to prove anything. But single linkage
shows when it takes only short steps to walk all over each group, and a leap to leave it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from courselib.labels import NOISE

LEAP, GREATEST_LEAP = 2.5, 100.0  # in steps; between exact copies a step has no length at all
SMALLEST, MOST_STRAYS = 5, 0.1  # rows, and a share of the rows


class Islands(NamedTuple):
    """Each row's island, or -1 for a stray; and the shortest leap over the longest step."""

    codes: np.ndarray
    leap: float


def islands_in(graph: sparse.sparray) -> Islands:
    """`graph` holds the lengths of the links between rows. With no leap, there is one island.

    >>> islands_in(sparse.diags_array([1.0] * 4 + [3.0] + [1.0] * 4, offsets=1)).leap
    3.0
    """
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

    tree = minimum_spanning_tree(graph)
    steps, unlinked = np.sort(tree.data), connected_components(tree, directed=False)[1]
    for at in np.flatnonzero(steps[1:] > LEAP * steps[:-1]):
        longest, leap = steps[at : at + 2].tolist()
        walks = tree.copy()
        walks.data[walks.data > longest] = 0
        walks.eliminate_zeros()
        codes = connected_components(walks, directed=False)[1]
        is_stray = np.bincount(codes)[codes] < SMALLEST
        # Groups that no link joins were apart already: a leap to a stray says nothing of them.
        parts_groups = len(set(codes[~is_stray])) > len(set(unlinked[~is_stray]))
        if parts_groups and is_stray.mean() <= MOST_STRAYS:
            return Islands(np.where(is_stray, NOISE, codes), min(leap / longest, GREATEST_LEAP))
    return Islands(np.zeros(graph.shape[0], dtype=int), 0.0)


def in_words(leap: float) -> str:
    return (
        f"Leaving an island takes a leap of at least {leap:.2f} times the longest step within any "
        "island. That is its depth, unless its links show more."
    )
