"""Labels and numbers on which other clustering tools have gone wrong."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import MB, traced

d = cl.load_departments()
NUMERIC = [m.function for m in CATALOGUE.values() if m.needs == "numbers"]
NOMINAL = [m.function for m in CATALOGUE.values() if m.needs == "nominal"]
EXTERNAL = [m.function for m in CATALOGUE.values() if m.is_external]


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint8, float])
def test_large_counts_do_not_overflow(dtype):
    i = np.arange(200_000)
    classes, clusters = (i // 100_000).astype(dtype), (i // 50_000).astype(dtype)
    assert cl.adjusted_rand(classes, clusters) == approx(0.499996, abs=1e-6)
    assert cl.fowlkes_mallows(classes, clusters) == approx(0.707103, abs=1e-6)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-128, -128, 127, 127], np.int8),
        np.array([-(2**63), -(2**63), 2**63 - 1, 2**63 - 1]),
    ],
)
def test_extreme_integer_labels(labels):
    assert cl.adjusted_rand(labels, [0, 0, 1, 1]) == 1


@pytest.mark.parametrize(
    ("classes", "clusters"), [([4, 4, 4], [9, 9, 9]), ([1, 2, 3], [6, 5, 4]), (["x"], [0])]
)
def test_trivial_groupings_that_agree_are_perfect(classes, clusters):
    for measure in (cl.nmi, cl.ami, cl.homogeneity, cl.completeness):
        assert measure(classes, clusters) == approx(1)
    assert (cl.adjusted_rand(classes, clusters), cl.entropy(classes, clusters)) == (1, 0)


@pytest.mark.parametrize("n", [7, 20, 333])
def test_a_clustering_that_says_nothing_scores_exactly_zero(n):
    classes = np.sqrt(np.arange(n)).astype(int)
    assert cl.ami(classes, range(n)) == cl.ami(classes, [0] * n) == 0
    assert cl.homogeneity(classes, [0] * n) == cl.completeness([0] * n, classes) == 0


@pytest.mark.parametrize(
    ("measure", "clusters", "why"),
    [
        (cl.silhouette, [0, 0, 0], "only one"),
        (cl.silhouette, [0, 1, 2], "alone"),
        (cl.separation, [0, 0, 0], "only one"),
        (cl.davies_bouldin, [0, 0, 0], "only one"),
        (cl.dunn, [0, 0, 0], "only one"),
        (cl.dunn, [0, 1, 2], "alone"),
        (cl.calinski_harabasz, [0, 1, 2], "alone"),
        (cl.pairwise_precision, [0, 1, 2], "No two documents"),
    ],
)
def test_an_undefined_score_says_why(measure, clusters, why):
    with pytest.raises(cl.UndefinedError, match=why):
        measure([1, 1, 5], clusters)


@pytest.mark.parametrize("measure", EXTERNAL + NUMERIC + NOMINAL)
def test_missing_labels_are_named(measure):
    with pytest.raises(ValueError, match="missing labels in rows 2, 3"):
        measure([1, 2, 3, 4], [0, 0, np.nan, None])


@pytest.mark.parametrize("dtype", ["Int64", "category", "string", object])
def test_missing_labels_in_a_series_are_named_by_its_index(dtype):
    labels = pd.Series([1, None, 2], index=list("xyz")).astype(dtype)
    with pytest.raises(ValueError, match="rows 'y'"):
        cl.entropy(labels, [0, 0, 1])


@pytest.mark.parametrize("labels", [[1, 1, "1", "1"], [(1, 2), (1, 2), (2, 1), (2, 1)]])
def test_labels_of_any_type_stay_distinct(labels):
    assert cl.adjusted_rand(labels, [0, 0, 1, 1]) == 1


def test_series_are_aligned_by_index():
    classes = pd.Series(list("xxyy"))
    assert cl.adjusted_rand(classes, pd.Series([0, 1, 0, 1], index=[0, 2, 1, 3])) == 1
    with pytest.raises(ValueError, match=r"only in the classes: 3; only in the labels: 7"):
        cl.adjusted_rand(classes, pd.Series([0, 1, 0, 1], index=[0, 2, 1, 7]))


def test_noise_is_a_label_like_any_other():
    points, labels = np.array([0, 1, 10, 11, -20, 30]), np.array([0, 0, 1, 1, -1, -1])
    assert cl.silhouette(points, labels) == approx(0.399833, abs=1e-6)
    assert cl.silhouette(points[labels != -1], labels[labels != -1]) == approx(0.899749, abs=1e-6)


def test_sparse_data():
    points = sparse.csr_matrix([[0], [1], [10], [11]])
    assert cl.silhouette(points, [0, 0, 1, 1]) == approx(0.899749, abs=1e-6)
    assert cl.davies_bouldin(points, [0, 0, 1, 1]) == approx(0.1)


@pytest.mark.parametrize("measure", NUMERIC + NOMINAL)
def test_sparse_data_is_never_made_dense(measure):
    n, width = 1_000, 200_000  # 1,600 MB if dense
    data = sparse.csr_array((np.ones(n), (np.arange(n), np.arange(n) * 7 % 50)), shape=(n, width))
    score, peak = traced(lambda: measure(data, np.arange(n) % 3))
    assert not math.isnan(score) and peak < 200 * MB


def test_coinciding_centroids_are_infinitely_bad():
    assert cl.davies_bouldin([-1, 1, -5, 5], [0, 0, 1, 1]) == math.inf


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e8)])
@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("measure", "options", "power"),
    [
        (cl.sse, {}, 2), (cl.sse, {"form": "pairwise"}, 2), (cl.cohesion, {}, 1),
        (cl.cohesion, {"metric": 3}, 1), (cl.separation, {}, 1),
        (cl.separation, {"linkage": "centroid"}, 1), (cl.silhouette, {}, 0),
        (cl.davies_bouldin, {}, 0), (cl.calinski_harabasz, {}, 0),
    ],
)  # fmt: skip
def test_scale_and_offset_do_what_the_mathematics_says(
    measure, options, power, stored, scale, offset
):
    points = np.random.default_rng(0).integers(-40, 40, size=(30, 3)) / 8  # exact after the offset
    clusters = np.arange(30) % 3
    moved = measure(stored(points * scale + offset), clusters, **options)
    assert moved / scale**power == approx(measure(points, clusters, **options), rel=1e-7)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_cosines_and_densities_under_scaling(scale):
    for measure in (cl.centroid_similarity, cl.pairwise_similarity):
        assert measure(d.tfidf * scale, d.classes) == approx(measure(d.tfidf, d.classes))
    offers = d.tfidf["offers"]
    assert cl.log_likelihood(offers * scale, d.classes, model="normal") == approx(
        cl.log_likelihood(offers, d.classes, model="normal") - 20 * math.log(scale)
    )
    assert cl.normal_category_utility(d.tfidf * scale, d.classes, acuity=scale / 10) == approx(
        cl.normal_category_utility(d.tfidf, d.classes, acuity=0.1) / scale
    )


def test_the_silhouette_needs_no_square_matrix():
    labels = np.arange(10_000) % 2  # 800 MB of distances
    score, peak = traced(lambda: cl.silhouette(labels, labels))
    assert score == 1 and peak < 200 * MB


def test_zero_variance():
    assert cl.normal_category_utility([0, 0, 4, 4], [0, 0, 1, 1], acuity=1) == approx(
        0.079972, abs=1e-6
    )
    with pytest.raises(cl.UndefinedError, match="'history' do not vary within cluster 'A'"):
        cl.log_likelihood(d.tfidf, d.classes, model="normal")


@pytest.mark.parametrize(
    "use",
    [
        lambda data: cl.centroid_similarity(data, [0, 0, 1]),
        lambda data: cl.pairwise_similarity(data, [0, 0, 1]),
        lambda data: cl.silhouette(data, [0, 0, 1], metric="cosine"),
        lambda data: cl.kmeans(data, 2),
        cl.agglomerate,
    ],
)
def test_a_zero_vector_under_cosine_is_named(use):
    with pytest.raises(ValueError, match="'blank' are all zeros"):
        use(pd.DataFrame([[0, 0], [3, 4], [1, 0]], index=["blank", "x", "y"]))


def test_long_products_do_not_underflow():
    opposites = [[0] * 2000, [1] * 2000]  # each has probability 2⁻²⁰⁰⁰
    assert cl.log_likelihood(opposites, [0, 0]) == approx(-4000 * math.log(2))


def test_huge_binomials():
    opposites = np.array([[0] * 20_000, [1] * 20_000])
    assert cl.mdl(opposites, [0, 0]) == approx(2 * math.log2(math.comb(40_000, 20_000)))


@pytest.mark.parametrize("measure", NOMINAL)
def test_weights_are_not_nominal(measure):
    with pytest.raises(ValueError, match=r"'history'.*hold fractions.*data > 0"):
        measure(d.tfidf, d.classes)


@pytest.mark.parametrize("measure", NUMERIC)
def test_words_and_gaps_are_not_numbers(measure):
    with pytest.raises(ValueError, match=r"'colour'.*category_utility or mdl"):
        measure(pd.DataFrame({"size": [1, 2, 3], "colour": list("rgb")}), [0, 0, 1])
    penguins = cl.read_table(cl.example_path("penguins.csv"))
    with pytest.raises(ValueError, match="rows 3, 271"):
        measure(penguins.select_dtypes("number"), penguins["species"])


@pytest.mark.parametrize("measure", EXTERNAL + NUMERIC + NOMINAL)
def test_unequal_lengths_and_no_rows(measure):
    with pytest.raises(ValueError, match=r"3 rows.*2 labels"):
        measure([1, 2, 3], [0, 1])
    with pytest.raises(ValueError, match="no rows"):
        measure([], [])


@pytest.mark.parametrize("measure", NOMINAL)
@pytest.mark.parametrize("values", [["y", None, "n", np.nan, "y"], [1, np.nan, 0, np.nan, 1]])
def test_a_missing_nominal_value_is_a_value_of_its_own(measure, values):
    clusters = [0, 0, 1, 1, 1]
    assert measure(values, clusters) == approx(measure(list("y?n?y"), clusters))


@pytest.mark.parametrize("classes", ["AABB", "BBAA", "BABA"])
def test_a_tied_majority_goes_to_the_class_that_sorts_first(classes):
    assert cl.recall(list(classes), [0] * 4, positive="A") == 1
    assert cl.recall(list(classes), [0] * 4, positive="B") == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.sse(d.tfidf, d.classes, form="pairs"), "'centroid', 'pairwise'"),
        (lambda: cl.cohesion(d.tfidf, d.classes, metric="taxi"), "manhattan"),
        (lambda: cl.mdl(d.binary, d.classes, n_labels=0), "n_labels"),
        (lambda: cl.normal_category_utility(d.tfidf, d.classes, acuity=0), "acuity"),
        (lambda: cl.precision(d.classes, d.classes, positive="C"), "'A', 'B'"),
        (lambda: cl.kmeans(d.tfidf, 21), "from 1 to 20"),
        (lambda: cl.hypothesis(d.binary, ["sceince"]), "'science'"),
        (lambda: cl.best_split(d.binary, cl.entropy), "needs classes"),
        (lambda: cl.sse("table.csv", [0]), "read_table"),
        (lambda: cl.explain(0.7), "result of a measure"),
    ],
)
def test_a_bad_option_says_what_is_allowed(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("measure", NUMERIC + NOMINAL)
@pytest.mark.parametrize(
    ("values", "columns"),
    [([1.0, 2, 3, 4, 5, 6], [0, 1, 1, 2, 0, 2]), ([1.0, 0, 3, 4, 5, 6], [1, 0, 2, 2, 2, 0])],
    ids=["tidy", "unsorted, repeated and zero entries"],
)
def test_the_users_sparse_matrix_is_left_as_it_was(measure, values, columns):
    values, columns = [*values, 7.0], [*columns, 1]
    matrix = sparse.csr_array((np.array(values), np.array(columns), np.array([0, 2, 4, 6, 7])))
    assert measure(matrix, [0, 0, 1, 1]) == approx(measure(matrix.toarray(), [0, 0, 1, 1]))
    assert (matrix.data.tolist(), matrix.indices.tolist()) == (values, columns)
