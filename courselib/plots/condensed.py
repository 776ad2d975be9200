"""HDBSCAN's condensed tree, which scikit-learn works out and does not show."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes

from courselib.algebra.vectors import dense
from courselib.messages import plural, require_count
from courselib.plots.picture import Picture, canvas, listed
from courselib.table import Data, read_data
from courselib.views.palette import MIST, colour

MOST_POINTS, MOST_NAMED = 2000, 6
BOX = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 0}


@dataclass(eq=False)
class Band:
    """A cluster, from the density at which it is born to that at which it splits or runs out."""

    born: float
    leaving: list[float] = field(default_factory=list)  # the density at which each point goes
    parts: "list[Band]" = field(default_factory=list)

    @property
    def area(self) -> float:
        return sum(density - self.born for density in self.leaving)

    def best(self) -> "list[Band]":
        """Itself, unless the best among its parts have more area."""
        below = [band for part in self.parts for band in part.best()]
        return below if sum(band.area for band in below) > self.area else [self]


def condensed_tree(data: Data, min_cluster_size: int = 5) -> Picture:
    """The clusters that HDBSCAN chooses among, each as a band that is as wide as it has points.

    Going down, the density that is asked for rises, so a band loses points and may split.
    HDBSCAN keeps the bands with the most area, which are coloured and show their sizes. It never
    keeps the top one.

    >>> condensed_tree([0, 1, 2, 3, 8, 9, 10, 20], 3).description.split(". ")[1]
    'It keeps 2 clusters, of sizes 4, 3, and calls 1 point noise.'
    """
    table = read_data(data)
    n = len(table)
    if not 2 <= n <= MOST_POINTS:
        raise ValueError(f"condensed_tree draws 2 to {MOST_POINTS:,} rows, and these are {n:,}.")
    require_count("min_cluster_size", min_cluster_size, most=n)
    if min_cluster_size < 2:
        raise ValueError("min_cluster_size must be at least 2.")
    root = _condense(_merges(dense(table.vectors), min_cluster_size), min_cluster_size)
    kept = [band for part in root.parts for band in part.best()]
    kept.sort(key=lambda band: -len(band.leaving))
    with canvas(10, 4.2) as figure:
        axes = figure.subplots()
        places = _draw(axes, root, 0, kept)
        for band in kept[:MOST_NAMED]:
            depth = (band.born + float(np.median(band.leaving))) / 2
            axes.text(
                places[band], depth, f"{len(band.leaving):,}", ha="center", va="center", bbox=BOX
            )
        axes.set(xticks=[], xlabel="a band's width is its number of points")
        axes.set_ylabel("density = 1 / step")
        axes.set_ylim(axes.get_ylim()[1], 0)
        axes.spines["bottom"].set_visible(False)
    sizes = [len(band.leaving) for band in kept]
    return Picture(
        figure,
        f"HDBSCAN's condensed tree of {n:,} points. It keeps {plural(len(kept), 'cluster')}, "
        + f"of sizes {listed(map(str, sizes), ', ')}, " * bool(kept)
        + f"and calls {plural(n - sum(sizes), 'point')} noise.",
    )


def _merges(points: np.ndarray, smallest: int) -> np.ndarray:
    """Single linkage, on the mutual reachability distances."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist, squareform

    distances = squareform(pdist(points))
    if not np.isfinite(distances).all():
        raise ValueError("These numbers are too large for distances. Rescale the columns.")
    core = np.sort(distances, axis=1)[:, smallest - 1]  # a point counts as its own nearest
    reach = np.maximum(distances, np.maximum.outer(core, core))
    merges = linkage(squareform(reach, checks=False), "single")
    if not merges[:, 2].all():
        raise ValueError(
            f"At least {smallest} rows are equal, so their density is infinite and cannot be "
            "drawn. Drop the copies, or raise min_cluster_size."
        )
    return merges


def _condense(merges: np.ndarray, smallest: int) -> Band:
    """Undo the merges from the top. A piece that is too small is only points that leave."""
    n = len(merges) + 1
    sizes = np.r_[np.ones(n), merges[:, 3]].astype(int)
    root = Band(born=0)
    band_of = {2 * n - 2: root}
    for merge in reversed(range(n - 1)):
        if (band := band_of.get(n + merge)) is None:
            continue
        pieces, density = merges[merge, :2].astype(int), 1 / merges[merge, 2]
        splits = all(sizes[pieces] >= smallest)
        for piece in pieces:
            if splits:
                band_of[piece] = Band(born=density)
                band.parts.append(band_of[piece])
            if splits or sizes[piece] < smallest:
                band.leaving += [density] * sizes[piece]
            else:
                band_of[piece] = band
    return root


def _draw(axes: Axes, band: Band, middle: float, kept: list[Band]) -> dict[Band, float]:
    """A band round `middle`, and its parts side by side beneath it. Returns the middle of each."""
    size, end = len(band.leaving), band.leaving[-1]
    widths = np.arange(size, -1, -1) * 0.7  # which leaves room between the parts
    shade = colour(kept.index(band)) if band in kept else MIST
    axes.fill_betweenx(
        [band.born, *band.leaving], middle - widths / 2, middle + widths / 2,
        step="post", color=shade, linewidth=0,
    )  # fmt: skip
    places = {band: middle}
    left = middle - sum(len(part.leaving) for part in band.parts) / 2
    for part in band.parts:
        its_middle = left + len(part.leaving) / 2
        axes.plot([middle, its_middle], [end, end], color=MIST, linewidth=1)
        places |= _draw(axes, part, its_middle, kept)
        left += len(part.leaving)
    return places
