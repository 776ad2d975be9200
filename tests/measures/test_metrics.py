"""SciPy's metrics and precomputed distances, against the whole table of distances."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn import metrics

import courselib as cl
from courselib.algebra import blocks, pairwise
from courselib.algebra.distances import ON_PRESENCE, ON_VALUES

COUNTS = np.random.default_rng(0).integers(4, size=(40, 12))
CLUSTERS = np.arange(40) % 3
DISTANCES = cdist(COUNTS, COUNTS)


def assert_scored_by(distances, data, metric):
    together = CLUSTERS[:, None] == CLUSTERS
    gap, widest = distances[~together].min(), distances[together].max()
    expected = {
        cl.silhouette: metrics.silhouette_score(distances, CLUSTERS, metric="precomputed"),
        cl.cohesion: distances[together].sum(),
        cl.separation: gap,
        cl.dunn: gap / widest,
    }
    for measure, value in expected.items():
        assert measure(data, CLUSTERS, metric=metric) == approx(value)


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("metric", ON_PRESENCE + ON_VALUES)
def test_scipys_metrics(monkeypatch, stored, metric):
    monkeypatch.setattr(blocks, "CELLS", 200)
    rows = COUNTS > 0 if metric in ON_PRESENCE else COUNTS
    assert_scored_by(cdist(rows, rows, metric), stored(COUNTS), metric)


def test_two_empty_documents_are_alike_by_jaccard_as_in_scipy():
    rows = COUNTS * (np.arange(40) > 5)[:, None] > 0
    assert_scored_by(cdist(rows, rows, "jaccard"), sparse.csr_array(rows), "jaccard")


def test_hamming_compares_words():
    assert_scored_by(cdist(COUNTS, COUNTS, "hamming"), np.array(list("wxyz"))[COUNTS], "hamming")


@pytest.mark.filterwarnings("error")
def test_precomputed_distances_in_tiles_and_by_name(monkeypatch):
    monkeypatch.setattr(pairwise, "TILE", 7)
    assert_scored_by(DISTANCES, DISTANCES, "precomputed")
    names = [f"d{row}" for row in range(40)]
    assert_scored_by(DISTANCES, pd.DataFrame(DISTANCES, names, names).iloc[:, ::-1], "precomputed")


def test_rounding_in_precomputed_distances_is_forgiven():
    rounded = 1 - metrics.pairwise.cosine_similarity(COUNTS.astype(np.float32))
    assert cl.silhouette(rounded, CLUSTERS, metric="precomputed") == approx(
        metrics.silhouette_score(COUNTS, CLUSTERS, metric="cosine"), abs=1e-5
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (COUNTS, "40 × 12, not square"),
        (pdist(COUNTS), "squareform"),
        (np.exp(-DISTANCES), "similarities"),
        (-DISTANCES, "negative"),
        (np.triu(DISTANCES), "not symmetric"),
        (sparse.csr_array(DISTANCES), "sparse"),
        (np.where(DISTANCES > 7, np.nan, DISTANCES), "missing"),
    ],
)
def test_what_is_not_a_table_of_distances_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        cl.silhouette(data, CLUSTERS, metric="precomputed")


@pytest.mark.parametrize("metric", ["precomputed", "jaccard"])
def test_centroid_linkage_needs_a_metric_with_centroids(metric):
    with pytest.raises(ValueError, match="Centroid linkage"):
        cl.separation(DISTANCES, CLUSTERS, linkage="centroid", metric=metric)


def test_an_undefined_distance_is_named():
    with pytest.raises(ValueError, match="correlation distance is undefined"):
        cl.silhouette([[1, 1], [1, 2], [3, 1]], [0, 0, 1], metric="correlation")


@pytest.mark.parametrize("measure", [cl.silhouette, cl.dunn, cl.sse, cl.centroid_similarity])
def test_distances_passed_as_features_get_one_warning(measure):
    with pytest.warns(UserWarning, match='metric="precomputed"') as caught:
        measure(DISTANCES, CLUSTERS)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("data", [DISTANCES + 1, np.triu(DISTANCES), np.zeros((40, 40))])
def test_other_square_tables_get_none(data):
    assert cl.sse(data, CLUSTERS) >= 0
