"""`evaluate`: what it scores, what it leaves out, and what it says."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import datasets, metrics

import courselib as cl
from courselib import evaluation
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import MB, blobs, traced

d = cl.load_departments()
POINTS, NOISY = np.array([0, 1, 10, 11, -20, 30]), np.array([0, 0, 1, 1, -1, -1])


def test_evaluate_has_a_row_per_measure_and_a_column_per_clustering():
    result = cl.evaluate(d.binary[["offers", "students"]], d.binary, d.classes, positive="A")
    assert isinstance(result, pd.DataFrame) and result.index.tolist() == list(CATALOGUE)
    assert result.loc["entropy"].tolist() == approx([0.878176, 0.869204], abs=1e-6)
    assert result.loc["mdl"].tolist() == approx([186.205, 182.977], abs=1e-3)
    assert "*0.8692" in repr(result) and "*0.8782" not in repr(result)
    assert "f_measure" in repr(result) and ">F-measure<" in result._repr_html_()


def test_evaluate_says_what_does_not_apply_and_why():
    result = cl.evaluate(d.classes, d.tfidf)
    assert "hold fractions" in result.skipped["mdl"]
    assert "classes were not given" in result.skipped["entropy"]
    assert set(result.index) | set(result.skipped) == set(CATALOGUE)
    assert "hold fractions" in repr(result) and "hold fractions" in result._repr_html_()


def test_evaluate_says_why_normal_category_utility_is_zero():
    assert "less than its acuity" in repr(cl.evaluate(d.classes, d.tfidf))
    assert "less than its acuity" not in repr(cl.evaluate(d.classes, d.tfidf * 10))


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_standardised_data_give_normal_category_utility_no_false_winner(load, ddof):
    data, classes = load(return_X_y=True)
    data, name = stats.zscore(data, ddof=ddof), "normal_category_utility"
    shuffled = np.random.default_rng(0).permutation(classes)
    rivals = {"one": 0 * classes, "shuffled": shuffled, "true": classes}
    result = cl.evaluate(rivals, data, measures=[name, "sse"])
    assert result.index.tolist() == ["sse"] and name not in result.scores["true"]
    assert "smaller acuity, such as 0.01" in result.skipped[name]
    advised = cl.evaluate(rivals, data, measures=[partial(cl.normal_category_utility, acuity=0.01)])
    assert advised.loc[name].idxmax() == "true"


def test_a_row_of_zeros_for_want_of_acuity_has_no_best():
    result = cl.evaluate(
        d.binary[["offers", "hall"]], d.tfidf, measures=[cl.normal_category_utility]
    )
    assert result.iloc[0].tolist() == [0, 0] and "*" not in repr(result)


def test_the_default_table_shows_a_few_rows_and_holds_them_all():
    data, clusters = blobs(40, k=3)
    result = cl.evaluate({"found": clusters, "other": clusters % 2}, data, clusters)
    first, folded = result._repr_html_().split("<details>")
    assert len(result) > 20 and first.count("<tr") == 1 + 7
    assert ">Silhouette<" in first and ">Dunn index<" in folded
    assert repr(result).splitlines()[1].startswith("silhouette")
    assert all(name in repr(result) and name in result.to_markdown() for name in result.index)
    chosen = cl.evaluate(clusters, data, clusters, measures=result.index)
    assert "<details>" not in chosen._repr_html_()


def test_a_caption_and_names_are_text_in_latex():
    result = cl.evaluate({"k_2 & co": [0, 0, 1, 1]}, classes=list("aabb"), measures=["f_measure"])
    result.columns.name = "#"
    tex = result.to_latex(caption="50% & more", label="tab:my_scores")
    for part in [r"\caption{50\% \& more}", r"\# & k\_2 \& co", r"f\_measure", "{tab:my_scores}"]:
        assert part in tex
    assert r"\caption[\$]{5\%}" in result.to_latex(caption=("5%", "$"))
    assert r"\caption{$k$}" in result.to_latex(caption="$k$", escape=False)


@pytest.mark.parametrize("metric", [None, "gower"])
def test_two_levels_of_names_as_pivot_table_makes_change_no_score(metric):
    long = pd.DataFrame(np.random.default_rng(0).integers(1, 9, (24, 2)), columns=["v", "w"])
    long = long.assign(town=np.repeat(["a", "b"], 12), shop=np.arange(24) // 2, year=[1, 2] * 12)
    wide = long.pivot_table(index=["town", "shop"], columns="year", aggfunc="sum")
    found = pd.DataFrame({("k", 2): [0, 1] * 6, ("k", 3): [0, 1, 2] * 4}, wide.index)
    result = cl.evaluate(found, wide, found["k", 2], positive=0, metric=metric)
    flat = cl.evaluate(
        pd.DataFrame(found.to_numpy()), wide.to_numpy(), [0, 1] * 6, positive=0, metric=metric
    )
    assert len(result) == len(CATALOGUE) and result.to_numpy() == approx(flat.to_numpy())
    for score in result.scores["k", 3].values():
        assert "np.int" not in str(cl.explain(score))


def test_evaluate_leaves_a_gap_where_one_clustering_has_no_score():
    result = cl.evaluate({"one": [0] * 4, "two": [0, 0, 1, 1]}, [0, 1, 10, 11])
    assert result.loc["silhouette"].tolist() == approx([np.nan, 0.899749], abs=1e-6, nan_ok=True)
    assert "No silhouette for one" in repr(result)


def test_evaluate_passes_on_options():
    h1 = cl.hypothesis(d.binary, ["science", "research"]).clusters
    result = cl.evaluate(h1, d.binary, measures=[partial(cl.mdl, n_labels=2)])
    assert result.iloc[0, 0] == approx(151.733, abs=1e-3)


def test_evaluate_refuses_labels_that_do_not_fit():
    with pytest.raises(ValueError, match="20 rows"):
        cl.evaluate([0, 1], d.binary)


def test_evaluate_leaves_out_only_the_quadratic_measures_of_a_large_table():
    data, clusters = blobs(50_001, k=3)
    numeric = [name for name, entry in CATALOGUE.items() if entry.needs == "numbers"]
    scores = cl.evaluate(clusters, data, measures=numeric)
    assert set(scores.skipped) == {"cohesion", "separation", "dunn", "silhouette", "dbcv"}
    assert "Take a sample" in scores.skipped["silhouette"]


@pytest.mark.parametrize(
    ("measure", "visits_all_pairs"),
    [
        (partial(cl.silhouette, metric="cosine"), False),
        (partial(cl.cohesion, metric="cosine"), False),
        (partial(cl.separation, metric="cosine", linkage="average"), False),
        (partial(cl.separation, linkage="centroid"), False),
        (partial(cl.separation, linkage="average"), True),
        (partial(cl.separation, metric="cosine"), True),
        (partial(cl.dunn, metric="cosine"), True),
    ],
)
def test_options_decide_what_is_quadratic(monkeypatch, measure, visits_all_pairs):
    monkeypatch.setattr(evaluation, "MOST_COMPARISONS", 99**2)
    data, clusters = blobs(100, k=3)
    assert bool(cl.evaluate(clusters, data, measures=[measure]).skipped) == visits_all_pairs


def test_a_million_singletons_need_no_dense_table():
    labels = np.arange(10**6)
    scores, peak = traced(lambda: cl.evaluate(labels, classes=labels[::-1])["clusters"])
    assert scores[["accuracy", "nmi", "adjusted_rand", "entropy"]].tolist() == [1, 1, 1, 0]
    assert peak < 300 * MB


def test_options_decide_which_columns_a_measure_reads():
    data = pd.DataFrame({"size": [0.5, 1.5, 10.5, 12.5], "colour": list("rrgg")})
    result = cl.evaluate([0, 0, 1, 1], data, measures=[partial(cl.bic, model="normal"), cl.mdl])
    assert result.iloc[:, 0].tolist() == approx([cl.bic(data["size"], [0, 0, 1, 1], "normal"), 4])


def test_advice_for_python_can_be_replaced_and_the_cause_stays():
    result = pickle.loads(pickle.dumps(cl.evaluate(NOISY, POINTS / 2, list("aabbab"))))
    result.reword({"fractions": "Round them.", "positive": "Use --positive.", "noise": "Use -n."})
    assert result.skipped["mdl"].endswith("hold fractions. Round them.")
    assert result.skipped["recall"] == "No class is set as positive. Use --positive."
    assert "like any other. Use -n." in result.to_markdown()


def test_a_metric_goes_to_the_measures_of_distance_unless_they_have_their_own():
    data, clusters = blobs(40, k=3)
    listed = [cl.silhouette, partial(cl.cohesion, metric=2), cl.davies_bouldin]
    result = cl.evaluate(clusters, data, measures=listed, metric="cosine")
    assert result["clusters"].tolist() == approx([
        metrics.silhouette_score(data, clusters, metric="cosine"),
        cdist(data, data)[clusters[:, None] == clusters].sum(),
        metrics.davies_bouldin_score(data, clusters),
    ])  # fmt: skip
    assert result.notes == ["The metric 'cosine' is for silhouette only."]
    with pytest.raises(ValueError, match="not 'cosin'"):
        cl.evaluate(clusters, data, metric="cosin")


@pytest.mark.filterwarnings("error")
def test_precomputed_distances_reach_no_measure_that_needs_attributes():
    distances = abs(POINTS[:, None] - POINTS)
    result = cl.evaluate(NOISY, distances, metric="precomputed", noise=-1)
    assert result["clusters"].to_dict() == approx(
        {"coverage": 4 / 6, "cohesion": 4, "separation": 9, "dunn": 9, "silhouette": 0.899749}
    )
    assert "the data are distances" in result.skipped["sse"]


def test_distances_taken_for_features_are_noted_too():
    with pytest.warns(UserWarning, match="precomputed") as caught:
        result = cl.evaluate([0, 0, 1, 1, 2, 2], abs(POINTS[:, None] - POINTS))
    assert len(caught) == 1 and "table of distances" in repr(result)


SPELLINGS = [NOISY, NOISY.astype(float), NOISY.astype(str), NOISY.astype(float).astype(str)]


@pytest.mark.parametrize("stored", [np.asarray, list, partial(pd.Series, dtype="category")])
@pytest.mark.parametrize("labels", SPELLINGS, ids=lambda labels: repr(labels.tolist()[-1]))
def test_noise_is_noted_or_left_out_however_it_is_spelt(labels, stored):
    kept = cl.evaluate(stored(labels), POINTS)
    assert kept.loc["silhouette", "clusters"] == approx(0.399833, abs=1e-6)
    assert "counts as a label like any other. If it marks noise, noise=-1" in repr(kept)
    dropped = cl.evaluate(stored(labels), POINTS, list("aabbab"), noise=-1)
    assert dropped.loc[["coverage", "silhouette", "accuracy"], "clusters"].tolist() == approx(
        [4 / 6, 0.899749, 1]
    )
    assert "like any other" not in repr(dropped)


def test_labels_on_both_sides_of_minus_one_are_not_noise():
    assert cl.evaluate(np.array([-2, -2, 0, 0]), POINTS[:4], measures=[cl.sse]).notes == []


def test_each_clustering_has_its_own_coverage_and_keeps_its_rows_names():
    data = pd.DataFrame({"x": [0, 1, 10, 11, np.nan, 30], "word": list("ppqqpq")}, list("abcdef"))
    clusterings = pd.DataFrame(
        {"some": list("-11222"), "none": list("111222"), "all": ["-"] * 6}, data.index
    )
    result = cl.evaluate(clusterings[::-1], data, noise="-", drop_missing=True)
    assert result.loc["coverage"].tolist() == approx([5 / 6, 1, 0])
    assert result.loc["sse", "some"] == approx(9**2 / 2 + 19**2 / 2)
    assert result.scores["some"]["sse"].working.clusters.documents.tolist() == list("bcdf")
    assert result["all"].iloc[1:].isna().all() and "for all. Every row is noise." in repr(result)


def test_a_table_of_probabilities_is_noted():
    probabilities = pd.DataFrame({"a": [0.9, 0.8, 0.1, 0.3], "b": [0.1, 0.2, 0.9, 0.7]})
    with pytest.warns(UserWarning, match="look like probabilities"):
        result = cl.evaluate(probabilities, classes=list("aabb"))
    assert "The clusters in 'b' look like probabilities" in repr(result)
