"""Work done in pieces: bounded memory, and the same answers. Nothing here is timed."""

import sys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics

import courselib as cl
from courselib.algebra import blocks, pairwise
from tests.support.measuring import MB, blobs, traced


@pytest.mark.parametrize("k", [2, 2500])
@pytest.mark.parametrize("measure", [cl.silhouette, cl.separation])
def test_pairs_are_visited_in_blocks(measure, k):
    data, clusters = blobs(6000, k)  # all the distances would take 288 MB
    assert traced(lambda: measure(data, clusters))[1] < 200 * MB


@pytest.mark.parametrize("k", [2, 7, 150, 290])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_small_blocks_give_the_peers_answers(monkeypatch, k, offset):
    monkeypatch.setattr(pairwise, "TILE", 70)
    monkeypatch.setattr(blocks, "CELLS", 30_000)
    data, clusters = blobs(300, k)
    data += offset
    distances, together = cdist(data, data), clusters[:, None] == clusters
    silhouette = metrics.silhouette_score(distances, clusters, metric="precomputed")
    assert cl.silhouette(data, clusters) == pytest.approx(silhouette, rel=1e-10)
    assert cl.cohesion(data, clusters) == pytest.approx(distances[together].sum(), rel=1e-10)
    assert cl.separation(data, clusters) == pytest.approx(distances[~together].min(), rel=1e-10)
    dunn = distances[~together].min() / distances[together].max()
    assert cl.dunn(data, clusters) == pytest.approx(dunn, rel=1e-10)
    means = np.array([distances[clusters == j].mean(axis=0) for j in range(k)])
    means[clusters, np.arange(300)] = np.inf
    assert cl.silhouette(data, clusters).working.nearest.tolist() == means.argmin(axis=0).tolist()


@pytest.mark.skipif(blocks.THREADS == 1, reason="starts no threads")
def test_the_users_threads_are_given_back():
    from threadpoolctl import threadpool_info

    before = threadpool_info()
    cl.silhouette(*blobs(1600, k=2))
    assert threadpool_info() == before


def test_one_core_needs_no_threads(monkeypatch):
    monkeypatch.setattr(blocks, "THREADS", 1)
    monkeypatch.setitem(sys.modules, "concurrent.futures", None)
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    assert list(blocks.in_parallel(abs, [-1, 2, -3])) == [1, 2, 3]
