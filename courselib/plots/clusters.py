"""Pictures of the documents themselves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from scipy.cluster.hierarchy import dendrogram

from courselib.algebra.centroids import Centred
from courselib.algebra.vectors import dense
from courselib.clustering.tree import Tree
from courselib.labels import Labels, Partition
from courselib.plots.picture import FAINT, INK, Picture, canvas, marker
from courselib.score import Score
from courselib.table import Data, Table, read_clustered, read_data
from courselib.views.palette import colour

MOST_IN_LEGEND, MOST_NAMED = 10, 12
SHADES = LinearSegmentedColormap.from_list("ink", ["#f2f2f2", "#26323c"])


def heatmap(data: Data, clusters: "Labels | None" = None) -> Picture:
    """A column of shaded cells for each document, with each cluster's documents side by side."""
    table = read_data(data)
    _, groups = read_clustered(table, Partition.whole(len(table)) if clusters is None else clusters)
    values = dense(table.vectors)
    with canvas(10, 2 + 0.36 * min(len(table.columns), 20)) as figure:
        row = figure.subplots(
            1, groups.k, sharey=True, width_ratios=list(groups.sizes), squeeze=False
        )[0]
        for position, axes in enumerate(row):
            members = groups.codes == position
            names = table.documents[members].map(str)
            image = axes.pcolormesh(
                np.arange(len(names) + 1) - 0.5, np.arange(len(table.columns) + 1) - 0.5,
                values[members].T, cmap=SHADES, vmin=values.min(), vmax=values.max(),
                edgecolors="white", linewidth=1.5 if len(table) <= 60 else 0,
            )  # fmt: skip
            axes.set_xticks(
                range(len(names)), names, rotation=55, ha="right", rotation_mode="anchor"
            )
            axes.set_yticks(range(len(table.columns)), table.columns.map(str))
            axes.spines[:].set(visible=True, color=colour(position), linewidth=2.5)
            axes.tick_params(length=0)
            if clusters is not None:
                axes.set_title(str(groups.names[position]), weight="bold")
        row[0].invert_yaxis()
        if not np.isin(values, [0, 1]).all():
            figure.colorbar(image, ax=row, label="weight", pad=0.02)
    return Picture(figure, f"{len(table)} documents by {len(table.columns)} attributes")


def scatter(
    data: Data, clusters: "Labels | Mapping[str, Labels]", *, errors: bool = False
) -> Picture:
    """The documents as points; for a dict of clusterings, a panel for each.

    More than two attributes are flattened onto their two principal components. `errors` joins
    each point to its centroid.
    """
    clusterings = clusters if isinstance(clusters, Mapping) else {"": clusters}
    table = read_data(data)
    points, (xlabel, ylabel) = _in_the_plane(table)
    with canvas(10 if len(clusterings) > 1 else 7.5, 4.6) as figure:
        row = figure.subfigures(1, len(clusterings), squeeze=False)[0]
        for panel, (title, labels) in zip(row, clusterings.items(), strict=True):
            axes, groups = panel.subplots(), read_clustered(table, labels)[1]
            _draw_points(axes, points, groups, errors)
            if len(table) <= MOST_NAMED:
                _name_points(axes, points, groups, table)
            axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
            axes.set_aspect("equal", adjustable="datalim")
            if 1 < groups.k <= MOST_IN_LEGEND:
                panel.legend(
                    loc="outside lower center", ncols=3, handletextpad=0, columnspacing=0.8
                )
    return Picture(figure, f"{len(table)} documents as points, coloured by cluster")


def tree(tree: Tree) -> Picture:
    """The merges from the leaves on the right to the root, each node with its number and value."""
    n = len(tree.documents)
    if n < 2:
        raise ValueError("A tree of one document has no merges to draw.")
    # One step to the left for each level, so that the labels of close merges do not collide.
    linkage, levels = tree.linkage.copy(), np.zeros(2 * n - 1)
    for merge, children in enumerate(linkage[:, :2].astype(int)):
        linkage[merge, 2] = levels[n + merge] = 1 + levels[children].max()
    with canvas(10, 0.3 * min(n, 60) + 0.2) as figure:
        axes = figure.subplots()
        drawn = dendrogram(
            linkage, ax=axes, orientation="left", labels=tree.documents.map(str).tolist(),
            leaf_font_size=13, link_color_func=lambda _: "#777777",
        )  # fmt: skip
        heights = np.empty(2 * n - 1)
        heights[drawn["leaves"]] = 5 + 10 * np.arange(n)  # where SciPy puts the leaves
        box = {"boxstyle": "round,pad=0.2", "facecolor": "#e6f1f8", "edgecolor": colour(0)}
        for merge, node in enumerate(tree.nodes):
            heights[n + merge] = heights[linkage[merge, :2].astype(int)].mean()
            label = f"{node} [{tree.similarity(node):.3f}]"
            axes.text(
                levels[n + merge],
                heights[n + merge],
                label,
                ha="center",
                va="center",
                size=11.5,
                bbox=box,
            )
        axes.set(xticks=[], xlim=(levels.max() + 0.6, 0))
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
    return Picture(figure, f"the agglomerative tree of {n} documents, with node [similarity]")


def silhouettes(score: Score) -> Picture:
    """Every document's silhouette as a bar, sorted within its cluster."""
    if getattr(score, "measure", None) != "silhouette":
        raise ValueError("silhouettes draws the result of silhouette(data, clusters).")
    groups, values = score.working.clusters, score.working.per_document
    with canvas(10, 3.6) as figure:
        axes, edges = figure.subplots(), groups.members.indptr
        for position in range(groups.k):
            own = np.sort(values[groups.codes == position])[::-1]
            span = np.arange(edges[position], edges[position + 1] + 1)
            axes.stairs(own, span, fill=True, color=colour(position))
        axes.axhline(score, color=INK, linestyle="--", linewidth=1.3, label=f"mean {score:.3f}")
        axes.axhline(0, color=FAINT, linewidth=1)
        axes.set_xticks((edges[:-1] + edges[1:]) / 2, groups.names.map(str))
        axes.set(xlabel="documents, by cluster", ylabel="silhouette")
        figure.legend(loc="outside upper right")
    return Picture(figure, f"the silhouettes of {len(values)} documents")


def _in_the_plane(table: Table) -> tuple[np.ndarray, list[str]]:
    vectors, names = table.vectors, table.columns.map(str).tolist()
    if len(names) == 1:
        return np.c_[dense(vectors), np.zeros(len(table))], [*names, ""]
    if len(names) == 2 or len(table) < 3:
        return dense(vectors[:, :2]), names[:2]
    from sklearn.decomposition import PCA

    points = PCA(2, svd_solver="arpack", random_state=0).fit_transform(vectors)
    return points, ["first principal component", "second principal component"]


def _name_points(axes: Axes, points: np.ndarray, groups: Partition, table: Table) -> None:
    """Each name goes on the side away from the centroid, clear of its spoke."""
    spokes = points - Centred(points, groups).centroids[groups.codes]
    for name, point, angle in zip(table.documents, points, np.arctan2(*spokes.T), strict=True):
        offset = 14 * np.sin(angle), 14 * np.cos(angle)
        axes.annotate(
            str(name), point, offset, textcoords="offset points", ha="center", va="center"
        )
    axes.margins(0.1)


def _draw_points(axes: Axes, points: np.ndarray, groups: Partition, errors: bool) -> None:
    size = 70 if len(points) <= 50 else 24
    for position, centroid in enumerate(Centred(points, groups).centroids):
        own, shade = points[groups.codes == position], colour(position)
        axes.scatter(
            own[:, 0], own[:, 1], s=size, color=shade, marker=marker(position), edgecolors="white",
            linewidths=0.5, label=str(groups.names[position]), zorder=2,
        )  # fmt: skip
        if errors:
            spokes = [(point, centroid) for point in own]
            axes.add_collection(LineCollection(spokes, colors=shade, linewidths=1.2, zorder=1))
            axes.scatter(centroid[0], centroid[1], s=110, color=INK, marker="+", zorder=3)
