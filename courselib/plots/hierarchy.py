"""The dendrogram of a SciPy linkage, with its cut."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from courselib.messages import plural
from courselib.plots.names import captions
from courselib.plots.picture import Picture, canvas, listed, roughly
from courselib.views.palette import INK, MIST, colour

MOST_LEAVES = 30


def dendrogram(
    table: ArrayLike, *, names: Iterable[object] | None = None, cut: float | None = None
) -> Picture:
    """The `table` of merges from SciPy's `linkage`, each merge at its height.

    `names` are those of the rows. With `cut`, a line is drawn at that height, and each cluster
    below it has a colour. Of more than 30 rows only the last merges are drawn, and each leaf says
    in brackets how many rows it stands for.

    >>> from scipy.cluster.hierarchy import linkage
    >>> dendrogram(linkage([[0], [1], [5]], "single"))
    Figure: Dendrogram of 3 rows. The highest merges are at 4, 1.
    """
    from scipy.cluster import hierarchy  # slow to load, and only needed here

    merges = _read_merges(table)
    n = len(merges) + 1
    rows = list(range(n) if names is None else names)
    if len(rows) != n:
        raise ValueError(f"The merges join {plural(n, 'row')}, and names has {len(rows):,}.")
    if cut is not None and not (isinstance(cut, Real) and 0 <= cut < np.inf):
        raise ValueError(f"cut is a height of 0 or more, not {cut!r}.")

    sizes = np.r_[np.ones(n), merges[:, 3]].astype(int)
    tops: list[int] = [] if cut is None else _below(merges, cut)
    shades = {top: colour(position) for position, top in enumerate(tops)}
    for merge in reversed(range(n - 1)):  # a branch hands its colour down
        if n + merge in shades:
            shades |= dict.fromkeys(merges[merge, :2].astype(int), shades[n + merge])

    with canvas(10, 4.2) as figure:
        axes = figure.subplots()
        leaves = hierarchy.dendrogram(
            merges, MOST_LEAVES, "lastp", ax=axes, no_labels=True,
            link_color_func=lambda branch: shades.get(branch, MIST),
        )["leaves"]  # fmt: skip
        if n > MOST_LEAVES:
            texts = [f"({sizes[leaf]:,})" for leaf in leaves]
        else:
            texts = captions((rows[leaf] for leaf in leaves), 20)
        upright = len(texts) * (max(map(len, texts)) + 1) > 90
        axes.set_xticks(5 + 10 * np.arange(len(leaves)), texts, rotation=90 * upright)
        axes.set_ylabel("height of the merge")
        if cut is not None:
            axes.axhline(cut, color=INK, linestyle="--", linewidth=1.5)
            axes.set_ylim(top=max(axes.get_ylim()[1], 1.05 * cut))
    highest = ", ".join(map(roughly, merges[::-1, 2][:4]))
    said = f"Dendrogram of {plural(n, 'row')}. The highest merges are at {highest}."
    if cut is not None:
        said += f" A cut at {roughly(cut)} leaves {plural(len(tops), 'cluster')}, of sizes "
        said += listed((f"{sizes[top]:,}" for top in tops), ", ") + "."
    return Picture(figure, said)


def _read_merges(table: ArrayLike) -> np.ndarray:
    from scipy.cluster.hierarchy import is_valid_linkage

    try:
        merges = np.array(table, dtype=float)
        if np.isfinite(merges).all() and is_valid_linkage(merges):
            return merges
    except (TypeError, ValueError):
        pass
    raise ValueError(
        'dendrogram draws the table that SciPy\'s linkage returns, as in linkage(data, "ward"). '
        "For the result of agglomerate, use plots.tree."
    )


def _below(merges: np.ndarray, cut: float) -> list[int]:
    """The largest branches that are no higher than the cut, from left to right."""
    n = len(merges) + 1
    tops, waiting = [], [2 * n - 2]
    while waiting:
        branch = waiting.pop()
        if branch < n or merges[branch - n, 2] <= cut:
            tops.append(branch)
        else:
            waiting += merges[branch - n, 1::-1].astype(int).tolist()
    return tops
