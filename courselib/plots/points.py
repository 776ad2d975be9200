"""Documents as points in the plane."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from courselib.algebra.centroids import Centred
from courselib.algebra.vectors import dense
from courselib.contingency import contingency
from courselib.labels import Labels, Partition
from courselib.messages import plural
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, listed, marker, roughly
from courselib.table import Data, Table, read_clustered, read_data
from courselib.views.palette import INK, colour

MOST_IN_LEGEND, MOST_NAMED, MOST_PANELS = 10, 12, 12


def scatter(
    data: Data, clusters: "Labels | Mapping[str, Labels]", *, errors: bool = False
) -> Picture:
    """The documents as points; for a dict of clusterings, a panel for each.

    More than two attributes are flattened onto their two principal components. `errors` joins
    each point to its centroid. A cluster takes the colour of its best match in the first panel.

    >>> scatter([[0, 0], [0, 2], [5, 1]], list("aab"))  # doctest: +NORMALIZE_WHITESPACE
    Figure: Scatter plot of 3 points.
    Here cluster a has 2 points round (0, 1); cluster b has 1 point round (5, 1).
    """
    clusterings = clusters if isinstance(clusters, Mapping) else {"": clusters}
    if not 0 < len(clusterings) <= MOST_PANELS:
        raise ValueError(f"scatter draws 1 to {MOST_PANELS} clusterings, not {len(clusterings)}.")
    table = read_data(data)
    points, (xlabel, ylabel) = in_the_plane(table)
    groupings = {title: read_clustered(table, labels)[1] for title, labels in clusterings.items()}
    first = next(iter(groupings.values()))
    across = 2 if len(clusterings) == 4 else min(len(clusterings), 3)
    down = -(-len(clusterings) // across)
    with canvas(10 if across > 1 else 7.5, 0.6 + 4 * down) as figure:
        panels = figure.subfigures(down, across, squeeze=False).ravel()
        titles = captions(groupings, 66 // across)
        for panel, title, groups in zip(panels, titles, groupings.values(), strict=False):
            axes = panel.subplots()
            _draw_points(axes, points, groups, _matched(groups, first), errors)
            if len(table) <= MOST_NAMED:
                _name_points(axes, points, groups, table)
            axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
            axes.set_aspect("equal", adjustable="datalim")
            if 1 < groups.k <= MOST_IN_LEGEND:
                names = captions(groups.names)
                fit = max(1, min(5, 84 // across // (max(map(len, names)) + 5)))
                panel.legend(
                    axes.get_legend_handles_labels()[0], names, loc="outside lower center",
                    ncols=fit, handletextpad=0, columnspacing=0.8,
                )  # fmt: skip
    spokes = ", each joined to its centroid" * errors
    # A principal component's sign is arbitrary, so only the table's own axes are quoted.
    plane = points if len(table.columns) <= 2 else None
    found = listed((_in_words(title, plane, groups) for title, groups in groupings.items()), " ")
    return Picture(figure, f"Scatter plot of {plural(len(table), 'point')}{spokes}. {found}")


def _matched(groups: Partition, first: Partition) -> np.ndarray:
    """For each cluster, the position of the first panel's cluster that it is, or a new position."""
    from scipy.optimize import linear_sum_assignment  # slow to load, and only needed here

    if max(groups.k, first.k) > MOST_IN_LEGEND:  # the colours repeat anyway
        return np.arange(groups.k)
    shared = np.zeros((groups.k, max(groups.k, first.k)))
    shared[:, : first.k] = contingency(groups, first).to_frame()
    return linear_sum_assignment(shared, maximize=True)[1]


def _in_words(title: str, points: np.ndarray | None, groups: Partition) -> str:
    places = [""] * groups.k
    if points is not None:
        centroids = Centred(points, groups).centroids
        places = [f" round ({roughly(x)}, {roughly(y)})" for x, y in centroids]
    clusters = listed(
        f"cluster {short(name)} has {plural(int(size), 'point')}{place}"
        for name, size, place in zip(groups.names, groups.sizes, places, strict=True)
    )
    return f"{f'In the panel “{short(title, 66)}”,' if title != '' else 'Here'} {clusters}."


def in_the_plane(table: Table) -> tuple[np.ndarray, list[str]]:
    vectors, names = table.vectors, captions(table.columns[:3])
    if len(names) == 1:
        return np.c_[dense(vectors), np.zeros(len(table))], [*names, ""]
    if len(names) == 2 or len(table) < 3:
        return dense(vectors[:, :2]), names[:2]
    from sklearn.decomposition import PCA

    points = np.zeros((len(table), 2))
    if (dense(vectors.max(axis=0)) > dense(vectors.min(axis=0))).any():  # equal rows have no axes
        points = PCA(2, svd_solver="arpack", random_state=0).fit_transform(vectors)
    return points, ["first principal component", "second principal component"]


def _name_points(axes: Axes, points: np.ndarray, groups: Partition, table: Table) -> None:
    """Each name goes on the side away from the centroid, clear of its spoke."""
    spokes = points - Centred(points, groups).centroids[groups.codes]
    names = captions(table.documents)
    for name, point, angle in zip(names, points, np.arctan2(*spokes.T), strict=True):
        offset = 14 * np.sin(angle), 14 * np.cos(angle)
        axes.annotate(name, point, offset, textcoords="offset points", ha="center", va="center")
    axes.margins(0.1)


def _draw_points(
    axes: Axes, points: np.ndarray, groups: Partition, positions: np.ndarray, errors: bool
) -> None:
    size = 70 if len(points) <= 50 else 24
    for code, centroid in enumerate(Centred(points, groups).centroids):
        position = positions[code]
        own, shade = points[groups.codes == code], colour(position)
        axes.scatter(
            own[:, 0], own[:, 1], s=size, color=shade, marker=marker(position), edgecolors="white",
            linewidths=0.5, label="members", zorder=2,
        )  # fmt: skip
        if errors:
            spokes = [(point, centroid) for point in own]
            axes.add_collection(LineCollection(spokes, colors=shade, linewidths=1.2, zorder=1))
            axes.scatter(centroid[0], centroid[1], s=110, color=INK, marker="+", zorder=3)
