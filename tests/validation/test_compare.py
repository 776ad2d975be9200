import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

import courselib as cl
from courselib.validation.selection.compare import compare

MOONS, HALVES = make_moons(300, noise=0.05, random_state=0)
METHODS = {"k-means": KMeans(2), "single": AgglomerativeClustering(linkage="single")}


def test_linkage_wins_on_moons_by_the_classes_and_k_means_by_the_silhouette():
    found = compare(MOONS, METHODS, classes=HALVES, measures=["adjusted_rand", cl.silhouette])
    assert found.index.names == ["method", "measure"]
    assert list(found) == ["mean", "low", "high"]
    assert found.winners == {"adjusted_rand": "single", "silhouette": "k-means"}
    for name, method in METHODS.items():
        labels = method.fit_predict(MOONS)
        peers = adjusted_rand_score(HALVES, labels), silhouette_score(MOONS, labels)
        for (_, row), peer in zip(found.loc[name].iterrows(), peers, strict=True):
            assert row["low"] <= peer <= row["high"] <= 1
    assert "Adjusted Rand index: 'single' is best." in str(found)
    assert "lead of single" in str(cl.explain(found))
    assert "Silhouette of k-means" in found.picture().description
    assert "<img" in found._repr_html_()


def test_a_method_does_not_beat_itself_and_the_seed_fixes_the_result():
    cloud, twins = np.random.default_rng(0).random((80, 2)), {1: KMeans(5), 2: KMeans(5)}
    first, again, other = (compare(cloud, twins, rounds=3, seed=seed) for seed in (0, 0, 1))
    assert set(first.winners.values()) == {None}
    assert "no winner shown among 1, 2" in str(first)
    assert first.equals(again)
    assert not first.equals(other)


def test_more_rounds_do_not_shrink_the_interval_below_what_the_rows_allow():
    classes = np.arange(200) % 2
    guesses = np.where(np.arange(200) < 40, 1 - classes, classes)
    as_given = {"as given": lambda rows: rows[:, 0].astype(int)}
    found = compare(guesses, as_given, classes=classes, measures="accuracy", rounds=200)
    reach = 1.96 * np.sqrt(0.8 * 0.2 / 200)  # the binomial interval
    assert found.iloc[0].tolist() == pytest.approx([0.8, 0.8 - reach, 0.8 + reach], abs=0.01)


def test_where_k_comes_from():
    rows, classes = make_blobs(60, centers=10 * np.eye(3), random_state=0)
    methods = {"own": GaussianMixture(1), "function": cl.kmeans}
    options = {"classes": classes, "measures": ["adjusted_rand"], "rounds": 2}
    assert compare(rows, methods, **options)["mean"].tolist() == [0, 1]
    assert compare(rows, methods, k=3, **options)["mean"].tolist() == [1, 1]
    with pytest.raises(ValueError, match="'function' needs a number of clusters"):
        compare(rows, methods)


def test_noise_and_missing_scores_are_noted():
    found = compare(MOONS, {"tiny": DBSCAN(1e-6), "k-means": KMeans(2)}, rounds=2)
    assert found.loc["tiny", "silhouette"].isna().all()
    for words in ("100.0% of the rows -1", "no silhouette in 2 of the 2", "alone has a score"):
        assert words in str(found)
    assert "<img" in found._repr_html_()


def test_classes_are_paired_by_name_and_words_can_be_clustered():
    answers = pd.DataFrame(
        {"a": list("xy") * 10, "b": list("pq") * 10}, list("abcdefghijklmnopqrst")
    )
    shuffled = answers["a"].sample(frac=1, random_state=0)
    methods = {"tree": AgglomerativeClustering()}
    assert compare(answers, methods, classes=shuffled, rounds=2)["low"].tolist() == [1, 1, 1]
    assert compare(answers, methods, rounds=2).loc[("tree", "silhouette"), "mean"] == pytest.approx(
        1
    )


@pytest.mark.parametrize(
    ("methods", "options", "cause"),
    [
        ([KMeans(2)], {}, "map names to methods"),
        ({"a": "kmeans"}, {}, "method must be"),
        (METHODS, {"measures": ["nmi"]}, "pass classes="),
        (METHODS, {"measures": ["sse", cl.sse]}, "only once"),
        (METHODS, {"rounds": 1}, "at least 2 rounds"),
        (METHODS, {"classes": [0, 1]}, "one label per row"),
    ],
)
def test_bad_input_is_refused_with_its_cause(methods, options, cause):
    with pytest.raises(ValueError, match=cause):
        compare(MOONS, methods, **options)
