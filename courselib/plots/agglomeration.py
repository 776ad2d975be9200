"""The dendrogram of `agglomerate`, drawn as the slides draw it."""

import numpy as np

from courselib.clustering.tree import Tree
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas
from courselib.views.palette import GREY, PALE_BLUE, colour

MOST_LEAVES = 40


def tree(tree: Tree) -> Picture:
    """The merges from the leaves on the right to the root, each node with its number and value.

    Of a large tree the last merges are drawn, and a leaf may stand for a whole branch.

    >>> from courselib import agglomerate
    >>> tree(agglomerate([[1, 0], [9, 1], [0, 1], [1, 5]]))  # doctest: +ELLIPSIS
    Figure: The dendrogram of 4 documents, ... node 2: 2 documents and node 3: 2 documents.
    """
    from scipy.cluster.hierarchy import dendrogram  # slow to load, and only needed here

    if not isinstance(tree, Tree):
        raise ValueError(
            "tree draws the result of agglomerate(data), which keeps the documents that each "
            "node's value comes from. For a SciPy linkage, use plots.dendrogram."
        )
    n = len(tree.documents)
    if n < 2:
        raise ValueError("A tree of one document has no merges to draw.")
    linkage, nodes, shown = tree.linkage.copy(), tree.nodes, range(max(n - MOST_LEAVES, 0), n - 1)
    children = linkage[:, :2].astype(int)
    # One step to the left for each level, so that the labels of close merges do not collide.
    levels = np.zeros(2 * n - 1)
    for merge in shown:
        levels[n + merge] = 1 + levels[children[merge]].max()
    levels[levels > 0] += levels.max() // 12  # a deep tree's boxes stay off the leaves' names
    linkage[:, 2] = levels[n:]

    def leaf_name(branch: int) -> str:
        if branch < n:
            return short(tree.documents[branch])
        return f"node {nodes[branch - n]}: {linkage[branch - n, 3]:,.0f} documents"

    leaves = np.setdiff1d(children[shown], n + np.array(shown)).tolist()
    drawn_as = dict(zip(leaves, captions(map(leaf_name, leaves), 32), strict=True))
    with canvas(10, 0.3 * min(n, MOST_LEAVES) + 0.2) as figure:
        axes = figure.subplots()
        drawn = dendrogram(
            linkage, MOST_LEAVES, "lastp", ax=axes, orientation="left", leaf_font_size=13,
            leaf_label_func=drawn_as.get, leaf_rotation=0, link_color_func=lambda _: GREY,
        )  # fmt: skip
        heights = np.empty(2 * n - 1)
        heights[drawn["leaves"]] = 5 + 10 * np.arange(len(shown) + 1)  # where SciPy puts them
        box = {"boxstyle": "round,pad=0.2", "facecolor": PALE_BLUE, "edgecolor": colour(0)}
        for merge in shown:
            heights[n + merge] = heights[children[merge]].mean()
            axes.text(
                levels[n + merge], heights[n + merge],
                f"{nodes[merge]} [{tree.similarity(nodes[merge]):.3f}]",
                ha="center", va="center", size=11.5, bbox=box,
            )  # fmt: skip
        axes.set(xticks=[], xlim=(levels.max() + 0.6, 0))
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
    halves = " and ".join(leaf_name(branch) for branch in children[-1])
    return Picture(
        figure,
        f"The dendrogram of {n:,} documents, with each node's number and similarity. "
        f"The root scores {tree.similarity(nodes[-1]):.3f}, and joins {halves}.",
    )
