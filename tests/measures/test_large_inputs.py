"""Many rows, columns or groups: memory, and counts past the 32 bits of a browser's indexes."""

from functools import partial
from math import comb, log2

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import MB, traced

INTERNAL = [entry.function for entry in CATALOGUE.values() if not entry.is_external]


@pytest.mark.parametrize(
    "measure",
    [*INTERNAL, partial(cl.silhouette, metric="cosine")],
    ids=lambda measure: getattr(measure, "__name__", "cosine"),
)
def test_sparse_data_stay_sparse_and_their_working_is_abridged(measure):
    data = sparse.eye_array(3000, 50_000, format="csr")  # 1,200 MB if it were dense
    score, peak = traced(lambda: measure(data, np.arange(3000) % 4))
    assert peak < 100 * MB
    working, peak = traced(lambda: str(cl.explain(score)))
    assert len(working.splitlines()) < 100 and peak < 20 * MB


@pytest.mark.parametrize("rare", ["a", "bb", "z"])
def test_one_rare_word_among_many_labels_is_not_lost(rare):
    classes = np.array(["b", rare] + ["b", "c"] * 49_999)
    shares = np.array([50_000, 1, 49_999]) / 100_000
    expected = -sum(share * log2(share) for share in shares)
    assert cl.entropy(classes, np.zeros(100_000, dtype=int)) == pytest.approx(expected, rel=1e-12)


def test_pairs_beyond_32_bits():
    rows = np.arange(200_000)
    pairs = cl.pair_counts(rows // 100_000, rows // 50_000)
    assert (pairs.tp, pairs.fp, pairs.fn) == (4 * comb(50_000, 2), 0, 2 * 50_000**2)


def test_information_where_the_product_of_two_sizes_passes_32_bits():
    rows = np.arange(200_000)
    assert cl.ami(rows // 100_000, rows // 50_000) == approx(2 / 3, abs=1e-4)


def test_cells_numbered_beyond_32_bits():
    rows = np.arange(140_000)
    pairs = cl.pair_counts(rows // 2, rows)
    assert (pairs.tp, pairs.fp, pairs.fn) == (0, 0, 70_000)
    assert cl.entropy(rows // 2, rows) == 0 and cl.accuracy(rows, rows // 2) == 0.5


def test_attribute_value_pairs_numbered_beyond_32_bits():
    n = 70_000  # documents, each with a term of its own and a count of its own
    data = sparse.diags_array(np.arange(1.0, n + 1), format="csr")
    assert cl.mdl(data, np.arange(n) % 2).working.pairs.tolist() == [n + n // 2] * 2


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
def test_squares_of_sizes_beyond_32_bits(stored):
    clusters = np.arange(140_000) % 2
    data = stored(np.eye(2)[clusters])
    assert cl.pairwise_similarity(data, clusters) == approx(70_000)
    assert cl.category_utility(data, clusters) == approx(0.5)
    assert cl.separation(data, clusters, linkage="average", metric="cosine") == approx(1)
    assert cl.cohesion(data, np.zeros_like(clusters), metric="cosine") == approx(2 * 70_000**2)


def test_close_labels_beyond_32_bits():
    assert cl.rand(np.array([0, 0, 1, 1], dtype=np.int64) + 2**40, list("aabb")) == 1


@pytest.mark.parametrize("measure", INTERNAL)
def test_a_sparse_matrix_with_64_bit_indexes(measure):
    values, clusters = np.array([[1.0, 0, 2], [1, 0, 3], [0, 4, 2], [5, 4, 0]]), [0, 0, 1, 1]
    data = sparse.csr_array(values)
    data.indices, data.indptr = data.indices.astype(np.int64), data.indptr.astype(np.int64)
    assert measure(data, np.array(clusters, dtype=np.int64)) == approx(measure(values, clusters))
