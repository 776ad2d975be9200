from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import courselib as cl
from courselib.validation.methods import clusterer, method_name, takes_k

X, y = make_blobs(90, centers=10 * np.eye(3), cluster_std=0.5, random_state=0)
WITH_K = [
    make_pipeline(StandardScaler(), KMeans()),
    make_pipeline(PCA(2), GaussianMixture()),
    make_pipeline("passthrough", make_pipeline(PCA(2), AgglomerativeClustering())),
    GaussianMixture(),
    SpectralClustering(gamma=0.05),
    cl.kmeans,
    lambda data, n=2: KMeans(n, random_state=0).fit_predict(data),
    lambda *both: cl.kmeans(*both),
]
WITHOUT_K = [
    DBSCAN(3),
    make_pipeline(PCA(2), DBSCAN(3)),
    AgglomerativeClustering(None, distance_threshold=20),
    DBSCAN(3).fit_predict,
    partial(cl.kmeans, k=3),
    lambda data: data.argmax(axis=1),
    lambda data, radius=3.0: DBSCAN(radius).fit_predict(data),
]


@pytest.mark.parametrize("method", WITH_K)
def test_k_reaches_the_step_that_clusters(method):
    assert takes_k(method)
    with clusterer(method, 0) as cluster:
        assert cl.adjusted_rand(y, cluster(X, 3)) == 1
        assert len(set(cluster(X, 5))) == 5  # more than PCA could give of three columns


@pytest.mark.parametrize("method", WITHOUT_K)
def test_a_method_that_takes_no_k_finds_its_own(method):
    assert not takes_k(method)
    with clusterer(method, 0) as cluster:
        assert cl.adjusted_rand(y, cluster(X, 5)) == 1


def test_the_seed_reaches_a_step_that_has_none_and_the_users_pipeline_is_left_alone():
    cloud = np.random.default_rng(0).random((100, 2))

    def labels(own_seed, seed):
        pipeline = make_pipeline(StandardScaler(), KMeans(n_init=1, random_state=own_seed))
        with clusterer(pipeline, seed) as cluster:
            found = cluster(cloud, 6).tolist()
        assert (pipeline[-1].n_clusters, pipeline[-1].random_state) == (8, own_seed)
        return found

    assert labels(None, 1) == labels(1, 2) != labels(None, 2)


def test_sparse_rows_are_filled_in_for_a_method_that_needs_it():
    with clusterer(GaussianMixture(), 0) as cluster:
        assert cl.adjusted_rand(y, cluster(sparse.csr_array(X), 3)) == 1
        with pytest.raises(ValueError, match="TruncatedSVD"):
            cluster(sparse.eye_array(10_000, format="csr"), 3)


def test_a_pipeline_serves_stability_and_choose_k():
    assert cl.stability(X, y, method=WITH_K[0], rounds=3).min() == 1
    assert cl.choose_k(X, [2, 3, 4], method=WITH_K[1], rounds=0).picks["silhouette"] == 3
    assert method_name(WITH_K[1], "euclidean") == "PCA then GaussianMixture"


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (KMeans, "method must be"),
        (make_pipeline(PCA()), "ends in one"),
        (lambda data: KMeans(2).fit(data), "returned a KMeans"),
        (lambda data: data, r"returned shape \(90, 3\)"),
    ],
)
def test_what_is_no_method_is_refused(method, cause):
    with pytest.raises(ValueError, match=cause), clusterer(method, 0) as cluster:
        cluster(X, 2)
