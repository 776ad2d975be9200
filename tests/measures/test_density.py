"""DBCV, against the hdbscan package and on the inputs that trouble it."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.cluster import KMeans

import courselib as cl
from courselib.algebra import blocks, density
from tests.support.measuring import MB, blobs, traced

MOONS, HALVES = datasets.make_moons(200, noise=0.06, random_state=0)
NOISY = np.where(np.arange(200) % 10, HALVES, -1)
SETS = {
    "moons": (MOONS, HALVES),
    "noise": (MOONS, NOISY),
    "rings": datasets.make_circles(200, noise=0.04, factor=0.4, random_state=0),
    "wine": datasets.load_wine(return_X_y=True),
    "twos and threes": blobs(25, k=10),
    "copies": (np.repeat(MOONS[:40], 2, axis=0), np.repeat(HALVES[:40], 2)),
}
each_set = pytest.mark.parametrize(("data", "clusters"), SETS.values(), ids=list(SETS))


def hdbscan():
    return pytest.importorskip("hdbscan.validity")  # it is not built for browsers, or for Arm


def peer(data, clusters, metric="euclidean"):
    """Given the distances, since its own leave copies of a point a little apart."""
    distances = cdist(data, data, metric)
    np.fill_diagonal(distances, 0)
    return hdbscan().validity_index(distances, clusters, metric="precomputed", d=data.shape[1])


@each_set
def test_ties_by_rows_are_hdbscans(data, clusters):
    assert cl.dbcv(data, clusters, ties="rows") == approx(peer(data, clusters), abs=1e-9)


@each_set
def test_the_default_is_hdbscans_for_rows_sorted_densest_first(data, clusters):
    cores = np.zeros(len(data))
    for rows in (clusters == label for label in set(clusters)):
        distances = cdist(data[rows], data[rows])
        cores[rows] = hdbscan().all_points_core_distance(distances, data.shape[1])
    order = np.lexsort([data[:, 0], cores.round(9)])
    assert cl.dbcv(data, clusters) == approx(peer(data[order], clusters[order]), abs=1e-9)


@pytest.mark.parametrize("metric", ["cityblock", "cosine", "chebyshev", "sqeuclidean"])
def test_other_metrics(metric):
    data, clusters = blobs(60, k=3)
    assert cl.dbcv(data, clusters, metric=metric, ties="rows") == approx(
        peer(data, clusters, metric)
    )


def test_shuffling_the_rows_moves_hdbscans_value_and_not_the_default():
    orders = [np.random.default_rng(seed).permutation(200) for seed in range(5)]
    assert (
        np.ptp([hdbscan().validity_index(MOONS[order], HALVES[order]) for order in orders]) > 0.05
    )
    assert np.ptp([cl.dbcv(MOONS[order], HALVES[order]) for order in orders]) < 1e-9


def test_it_prefers_the_moons_where_the_silhouette_prefers_k_means():
    sliced = KMeans(2, random_state=0).fit_predict(MOONS)
    assert cl.dbcv(MOONS, sliced) < 0 < cl.dbcv(MOONS, HALVES)
    assert cl.silhouette(MOONS, sliced) > cl.silhouette(MOONS, HALVES)


@pytest.mark.parametrize(
    "labels", [NOISY, NOISY.astype(str), NOISY * 1.0, np.where(NOISY < 0, np.arange(2, 202), NOISY)]
)
def test_noise_however_spelt_and_singletons_score_zero(labels):
    assert cl.dbcv(MOONS, labels) == approx(0.9 * cl.dbcv(MOONS[NOISY >= 0], NOISY[NOISY >= 0]))


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_many_dimensions_do_not_overflow(scale):
    data, clusters = blobs(40, k=2, width=2000)
    assert 0 < cl.dbcv(data * scale, clusters) == approx(cl.dbcv(data, clusters))


@pytest.mark.parametrize("scale", [0.001, 1000])
def test_nor_do_they_in_the_plain_form(scale):
    data, clusters = blobs(20, k=2, width=384)
    expected = cl.dbcv(data, clusters)
    assert cl.formulas.dbcv((data * scale).tolist(), clusters.tolist()) == approx(expected, 1e-5)


def test_clusters_of_copies():
    assert cl.dbcv([1, 1, 1, 5, 5], list("aaabb")) == 1
    assert cl.dbcv([1, 1, 1, 1], list("aabb")) == 0


def test_blocks_sparse_rows_and_distances_give_the_same(monkeypatch):
    counts = np.random.default_rng(0).integers(-1, 2, size=(60, 4))
    clusters = np.arange(60) % 3
    on_counts, on_moons = cl.dbcv(counts, clusters), cl.dbcv(MOONS, NOISY)
    monkeypatch.setattr(blocks, "CELLS", 100)
    monkeypatch.setattr(density, "CELLS", 100)
    assert cl.dbcv(sparse.csr_array(counts), clusters) == approx(on_counts)
    distances = cdist(MOONS, MOONS)
    assert cl.dbcv(distances, NOISY, metric="precomputed", dimensions=2) == approx(on_moons)


def test_a_large_cluster_needs_no_table_of_its_distances(monkeypatch):
    monkeypatch.setattr(blocks, "CELLS", 10_000)
    monkeypatch.setattr(density, "CELLS", 10_000)
    data, _ = blobs(1002, k=1, width=2)
    _, peak = traced(lambda: cl.dbcv(data, np.arange(1002) < 2))
    assert peak < 2 * MB  # the table would take 8


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(cl.dbcv, [0, 1, 2, 3], [0, 0, -1, -1]), "only one"),
        (partial(cl.dbcv, [0, 1, 2, 3], [0, 1, -1, -1]), "none"),
        (partial(cl.dbcv, np.arange(20_003), np.arange(20_003) < 2), "up to 20,000 rows"),
        (partial(cl.dbcv, 1 - np.eye(4), [0, 0, 1, 1], metric="precomputed"), "dimensions="),
        (partial(cl.dbcv, MOONS, HALVES, dimensions=0), "dimensions must be"),
        (partial(cl.dbcv, MOONS, HALVES, ties="first"), "ties must be"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(("label", "noise"), [(-1, None), (-1, -1), ("none", "none")])
def test_evaluate_lets_it_charge_for_noise(label, noise):
    result = cl.evaluate(pd.Series(NOISY).replace(-1, label), MOONS, noise=noise)
    assert result.loc["dbcv"].item() == approx(cl.dbcv(MOONS, NOISY))
    assert "Only dbcv counts the rows of noise" in repr(result)


def test_evaluate_waits_to_be_asked_beyond_2000_rows():
    data, clusters = blobs(2001, k=20, width=2)
    assert "name it in measures=" in cl.evaluate(clusters, data).skipped["dbcv"]
    assert "dbcv" in cl.evaluate(clusters, data, measures=["dbcv"]).index
