"""The dendrogram against SciPy's cuts, and the condensed tree against scikit-learn's HDBSCAN."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs

import courselib as cl
from courselib import plots
from courselib.views.palette import MIST

FIVE = linkage(np.c_[[0, 1, 5, 7, 12]], "ward")


def sizes_in(picture):
    listed = re.search(r"of sizes ([\d, ]+)", picture.description)[1]
    return sorted(map(int, re.findall(r"\d+", listed)))


def ticks(picture):
    return [tick.get_text() for tick in picture.figure.axes[0].get_xticklabels()]


@pytest.mark.parametrize("method", ["ward", "single", "complete", "average"])
def test_the_cut_is_scipys_and_the_leaves_add_up(method):
    merges = linkage(np.random.default_rng(0).normal(size=(90, 3)), method)
    cut = merges[-4:-2, 2].mean()
    picture = plots.dendrogram(merges, cut=cut)
    assert sizes_in(picture) == sorted(np.bincount(fcluster(merges, cut, "distance"))[1:])
    assert sum(int(tick.strip("()")) for tick in ticks(picture)) == 90


def test_each_cluster_below_the_cut_has_its_colour_and_names_stay_text():
    names = ["<b>", r"$\oops{$", "c", "d", "e"]
    picture = plots.dendrogram(FIVE, names=names, cut=9)
    picture._repr_mimebundle_()
    bars = {
        to_hex(lines.get_color()[0]): len(lines.get_segments())
        for lines in picture.figure.axes[0].collections
    }
    assert bars.pop(MIST) == 1 and sorted(bars.values()) == [1, 2]
    assert sorted(ticks(picture)) == sorted(names)


@pytest.mark.parametrize("seed", range(6))
def test_the_condensed_tree_keeps_the_clusters_of_hdbscan(seed):
    points, _ = make_blobs(150, centers=4, cluster_std=0.8, random_state=seed)
    labels = HDBSCAN(min_cluster_size=8, copy=True).fit_predict(points)
    theirs = sorted(np.bincount(labels[labels >= 0]))
    # Equal steps may be taken in either order, which moves a point at a border.
    assert sizes_in(plots.condensed_tree(points, 8)) == pytest.approx(theirs, abs=1)


def test_a_band_ends_at_one_over_the_step_that_breaks_it():
    top, *parts = plots.condensed_tree([0, 1, 2, 3, 8, 9, 10, 20], 3).figure.axes[0].collections
    densities = [sorted(set(band.get_paths()[0].vertices[:, 1])) for band in [top, *parts]]
    assert densities == [[0, 1 / 11, 1 / 5], [1 / 5, 1 / 2], [1 / 5, 1 / 2]]


def test_points_that_never_split_are_all_noise():
    assert "keeps 0 clusters, and calls 6 points" in plots.condensed_tree(range(6), 4).description


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.dendrogram(np.ones((5, 2))), "table that SciPy's linkage returns"),
        (lambda: plots.dendrogram(cl.agglomerate(np.eye(3))), "use plots.tree"),
        (lambda: plots.dendrogram(FIVE, names="ab"), "5 rows, and names has 2"),
        (lambda: plots.dendrogram(FIVE, cut="high"), "cut is a height"),
        (lambda: plots.condensed_tree([1, 1, 1, 2, 5], 3), "3 rows are equal"),
        (lambda: plots.condensed_tree(range(5), 1), "at least 2"),
        (lambda: plots.condensed_tree(range(2001)), "2 to 2,000 rows"),
    ],
)
def test_a_refusal_names_its_cause(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()
