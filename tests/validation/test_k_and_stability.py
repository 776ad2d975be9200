import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris, make_moons
from sklearn.mixture import GaussianMixture

import courselib as cl
from courselib.labels import read_labels
from courselib.validation.selection.stability import best_jaccards

iris = load_iris().data
fitted = KMeans(3, n_init=10, random_state=0).fit(iris)


def test_the_gaps_of_iris_are_those_of_rs_clusgap():
    """cluster 2.1.4, with squared distances and the principal components' box."""
    table = cl.choose_k(iris, range(1, 7))
    expected = [0.079, 0.595, 0.875, 1.004, 1.047, 1.068]
    assert table["gap"].tolist() == pytest.approx(expected, abs=0.03)
    peers = metrics.silhouette_score, metrics.calinski_harabasz_score
    assert table.loc[3, ["sse", "silhouette", "calinski_harabasz"]].tolist() == pytest.approx(
        [fitted.inertia_, *(peer(iris, fitted.labels_) for peer in peers)]
    )
    assert (table.picks["silhouette"], table.picks["calinski_harabasz"]) == (2, 3)


def test_the_stabilities_of_iris_are_those_of_rs_clusterboot():
    """fpc 2.2-10. A mean of 100 samples has a standard error of about 0.012."""
    found = cl.stability(iris, fitted.labels_)
    assert sorted(found) == pytest.approx([0.946, 0.959, 1], abs=0.035)


def test_only_the_gap_statistic_can_choose_one_cluster():
    picks = cl.choose_k(np.random.default_rng(1).random((200, 2)), range(1, 5), rounds=5).picks
    assert picks["gap"] == 1 < min(picks["silhouette"], picks["calinski_harabasz"])


@pytest.mark.parametrize(
    "method",
    [AgglomerativeClustering(), GaussianMixture(), lambda data, k: np.arange(150) * k // 150],
)
def test_any_method_can_be_asked_for_each_k(method):
    table = cl.choose_k(iris, [3, 2], method=method, rounds=0)
    assert table.index.tolist() == [2, 3]
    assert table.loc[2, "sse"] > table.loc[3, "sse"] > fitted.inertia_  # k-means has the least


@pytest.mark.parametrize(
    ("method", "cause"), [(DBSCAN(), "cannot be"), (KMeans, "clusterer"), ("ward", "function")]
)
def test_a_method_that_will_not_do_is_named(method, cause):
    with pytest.raises(ValueError, match=cause):
        cl.choose_k(iris, method=method)


def test_text_is_judged_by_cosine():
    vectors = cl.tfidf(cl.load_web_collection().counts)[::5]
    found = cl.choose_k(vectors, [3], rounds=1)
    expected = metrics.silhouette_score(vectors, cl.kmeans(vectors, 3), metric="cosine")
    assert found.loc[3, "silhouette"] == pytest.approx(expected)
    assert found.loc[3, "gap"] > 0


def test_a_jaccard_is_the_overlap_over_the_union_and_noise_matches_nothing():
    found = best_jaccards(read_labels(list("aaabbc")), np.array([0, 0, 1, 1, 1, -1]))
    assert found.to_dict() == pytest.approx({"a": 2 / 3, "b": 2 / 3, "c": 0})


def test_curved_clusters_are_stable_under_their_own_method_and_noise_is_no_cluster():
    moons, labels = make_moons(300, noise=0.04, random_state=0)
    moons, labels = np.r_[moons, [[3, 2]]], np.r_[labels, -1]
    own = cl.stability(moons, labels, method=DBSCAN(eps=0.3), rounds=5)
    assert own.index.tolist() == [0, 1] and own.min() > 0.9
    assert cl.stability(moons, labels, rounds=5).max() < 0.75


def test_a_sample_loses_no_cluster():
    values = np.r_[np.linspace(0, 1, 50_000), [100, 101, 102]]
    found = cl.stability(values, np.where(values > 50, "few", "many"), rounds=3)
    assert found["few"] == 1 and "random sample" in str(found)


def test_the_results_are_ordinary_pandas_too():
    table = cl.choose_k(iris, [2, 3], rounds=1)
    series = cl.stability(iris, fitted.labels_, rounds=2)
    assert type(table.round(2)) is pd.DataFrame and type(series.sort_values()) is pd.Series
    assert str(pickle.loads(pickle.dumps(table))) == str(table)
    table["mine"] = 1
    assert "mine" in str(table)
