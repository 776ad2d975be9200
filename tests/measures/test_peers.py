"""Seeded random input, against scikit-learn and SciPy."""

from itertools import combinations, permutations, product
from math import log

import numpy as np
import pytest
from pytest import approx
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

import courselib as cl

METRICS = [
    ("euclidean", {"metric": "euclidean"}),
    ("manhattan", {"metric": "cityblock"}),
    ("chebyshev", {"metric": "chebyshev"}),
    ("cosine", {"metric": "cosine"}),
    (3, {"metric": "minkowski", "p": 3}),
    (1.5, {"metric": "minkowski", "p": 1.5}),
]


class Sample:
    def __init__(self, seed):
        random = np.random.default_rng(seed)
        n, self.k = random.integers(20, 70), random.integers(2, 6)
        self.clusters = random.permutation(n) % self.k
        self.clusters[: n // 4] = 0  # unequal sizes
        self.classes = np.where(
            random.random(n) < 0.5, self.clusters % 3, random.integers(3, size=n)
        )
        self.points = random.normal(size=(n, 5)) * (random.random((n, 5)) < 0.8) + np.eye(5)[0]

    def groups(self, rows):
        return [rows[self.clusters == j] for j in range(self.k)]


@pytest.fixture(params=range(6))
def s(request):
    return Sample(request.param)


@pytest.fixture(params=[np.asarray, sparse.csr_matrix], ids=["dense", "sparse"])
def stored(request):
    return request.param


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (cl.rand, metrics.rand_score),
        (cl.adjusted_rand, metrics.adjusted_rand_score),
        (cl.fowlkes_mallows, metrics.fowlkes_mallows_score),
        (cl.nmi, metrics.normalized_mutual_info_score),
        (cl.nmi, metrics.v_measure_score),
        (cl.ami, metrics.adjusted_mutual_info_score),
        (cl.homogeneity, metrics.homogeneity_score),
        (cl.completeness, metrics.completeness_score),
    ],
)
def test_external_measures(s, ours, theirs):
    assert ours(s.classes, s.clusters) == approx(theirs(s.classes, s.clusters))


@pytest.mark.parametrize(
    ("n", "classes", "clusters"),
    [(20_000, [0.5, 0.5], [0.3, 0.7]), (20_000, [0.999, 0.001], [0.998, 0.001, 0.001]),
     (2_000, [0.02] * 50, [0.005] * 200), (9, [0.8, 0.2], [0.8, 0.2])],
)  # fmt: skip
def test_ami_loses_nothing_by_leaving_out_unlikely_counts(n, classes, clusters):
    random = np.random.default_rng(0)
    labels = [random.choice(len(shares), n, p=shares) for shares in (classes, clusters)]
    assert cl.ami(*labels) == approx(metrics.adjusted_mutual_info_score(*labels), abs=1e-10)


def test_expected_information_is_the_mean_over_every_shuffle():
    classes, clusters = [0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 1, 1]
    shuffled = [metrics.mutual_info_score(classes, c) for c in set(permutations(clusters))]
    assert cl.ami(classes, clusters).working.expected == approx(np.mean(shuffled) / log(2))


def test_entropy_is_what_homogeneity_leaves(s):
    before = stats.entropy(np.bincount(s.classes), base=2)
    left = 1 - metrics.homogeneity_score(s.classes, s.clusters)
    assert cl.entropy(s.classes, s.clusters) == approx(before * left)


def test_pairs(s):
    pairs = list(combinations(range(len(s.classes)), 2))
    actual, found = ([x[i] == x[j] for i, j in pairs] for x in (s.classes, s.clusters))
    counts = cl.pair_counts(s.classes, s.clusters)
    assert [[counts.tn, counts.fp], [counts.fn, counts.tp]] == approx(
        metrics.confusion_matrix(actual, found)
    )
    ours = [
        f(s.classes, s.clusters) for f in (cl.pairwise_precision, cl.pairwise_recall, cl.pairwise_f)
    ]
    assert ours == approx(
        metrics.precision_recall_fscore_support(actual, found, average="binary")[:3]
    )


def test_majority_labels(s):
    predicted = np.array([np.bincount(group).argmax() for group in s.groups(s.classes)])[s.clusters]
    assert cl.accuracy(s.classes, s.clusters) == approx(
        metrics.accuracy_score(s.classes, predicted)
    )
    positive = predicted[0]
    for ours, theirs in {
        cl.precision: metrics.precision_score,
        cl.recall: metrics.recall_score,
    }.items():
        expected = theirs(s.classes == positive, predicted == positive)
        assert ours(s.classes, s.clusters, positive=positive) == approx(expected)


def test_one_to_one_is_the_best_renaming(s):
    renamings = permutations(range(max(s.k, 3)))
    best = max(np.mean(np.array(names)[s.clusters] == s.classes) for names in renamings)
    assert cl.accuracy(s.classes, s.clusters, matching="one-to-one") == approx(best)


def test_f_measure(s):
    expected = sum(
        np.mean(s.classes == i)
        * max(metrics.f1_score(s.classes == i, s.clusters == j) for j in range(s.k))
        for i in range(3)
    )
    assert cl.f_measure(s.classes, s.clusters) == approx(expected)


@pytest.mark.parametrize("form", ["centroid", "pairwise"])
def test_sse_is_inertia(s, stored, form):
    fitted = KMeans(s.k, n_init=1, tol=0, random_state=0).fit(s.points)
    assert cl.sse(stored(s.points), fitted.labels_, form=form) == approx(fitted.inertia_)


def test_cosine_criteria(s, stored):
    cosine, groups = metrics.pairwise.cosine_similarity, s.groups(s.points)
    to_centroids = sum(cosine(g, g.mean(axis=0, keepdims=True)).sum() for g in groups)
    assert cl.centroid_similarity(stored(s.points), s.clusters) == approx(to_centroids)
    between_pairs = sum(cosine(g).sum() / len(g) for g in groups) / 2
    assert cl.pairwise_similarity(stored(s.points), s.clusters) == approx(between_pairs)


@pytest.mark.parametrize(("metric", "options"), METRICS)
def test_distances(s, stored, metric, options):
    data, groups = stored(s.points), s.groups(s.points)
    assert cl.cohesion(data, s.clusters, metric=metric) == approx(
        sum(cdist(g, g, **options).sum() for g in groups)
    )
    assert cl.silhouette(data, s.clusters, metric=metric).working.per_document == approx(
        metrics.silhouette_samples(s.points, s.clusters, **options), abs=1e-7
    )
    gap = min(cdist(a, b, **options).min() for a, b in combinations(groups, 2))
    widest = max(cdist(g, g, **options).max() for g in groups)
    assert cl.dunn(data, s.clusters, metric=metric) == approx(gap / widest, abs=1e-12)
    linkages = {
        "single": lambda a, b: cdist(a, b, **options).min(),
        "complete": lambda a, b: cdist(a, b, **options).max(),
        "average": lambda a, b: cdist(a, b, **options).mean(),
        "centroid": lambda a, b: cdist([a.mean(axis=0)], [b.mean(axis=0)], **options).item(),
    }
    for linkage, gap in linkages.items():
        closest = min(gap(a, b) for a, b in combinations(groups, 2))
        assert cl.separation(data, s.clusters, linkage=linkage, metric=metric) == approx(
            closest, abs=1e-12
        )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (cl.silhouette, metrics.silhouette_score),
        (cl.davies_bouldin, metrics.davies_bouldin_score),
        (cl.calinski_harabasz, metrics.calinski_harabasz_score),
    ],
)
def test_shape_indices(s, stored, ours, theirs):
    assert ours(stored(s.points), s.clusters) == approx(theirs(s.points, s.clusters))


def test_bic_is_that_of_a_mixture_of_distant_normals(stored):
    clusters = np.arange(60) % 3
    points = np.random.default_rng(0).normal(size=(60, 4)) + 50 * clusters[:, None]
    mixture = GaussianMixture(3, covariance_type="diag", reg_covar=0, random_state=0).fit(points)
    assert cl.bic(stored(points), clusters, model="normal") == approx(mixture.bic(points))


def test_the_normal_log_likelihood(s, stored):
    points = s.points + np.random.default_rng(0).normal(scale=0.01, size=s.points.shape)
    n, groups = len(points), s.groups(points)
    densities = sum(
        len(g) / n * stats.norm(g.mean(axis=0), g.std(axis=0)).pdf(points).prod(axis=1)
        for g in groups
    )
    assert cl.log_likelihood(stored(points), s.clusters, model="normal") == approx(
        np.log(densities).sum()
    )


@pytest.mark.parametrize(
    ("measure", "pick"),
    [
        (cl.sse, min), (cl.centroid_similarity, max), (cl.pairwise_similarity, max),
        (cl.category_utility, max), (cl.mdl, min), (cl.silhouette, max), (cl.log_likelihood, max),
    ],
)  # fmt: skip
def test_best_split_is_the_best_of_all_tried_one_by_one(measure, pick):
    data = np.random.default_rng(1).integers(1, 4, size=(8, 9))
    splits = [[*sides, 0] for sides in product([0, 1], repeat=7) if any(sides)]
    best = pick(measure(data, split) for split in splits)
    assert measure(data, cl.best_split(data, measure)) == approx(best)


def test_agglomerate_always_makes_the_best_merge(s):
    points = s.points[:14]
    cosines, tree = metrics.pairwise.cosine_similarity(points), cl.agglomerate(points)
    clusters = [[row] for row in range(len(points))]
    for node in tree.nodes:
        a, b = max(
            combinations(clusters, 2), key=lambda p: cosines[np.ix_(*[p[0] + p[1]] * 2)].mean()
        )
        clusters = [c for c in clusters if c not in (a, b)] + [a + b]
        assert sorted(tree.members(node)) == sorted(a + b)


def test_k_means_ends_with_every_document_at_its_nearest_centroid(s, stored):
    units = s.points / np.linalg.norm(s.points, axis=1, keepdims=True)
    found = cl.kmeans(stored(s.points), s.k, seed=3)
    centroids = [units[found == j].mean(axis=0) for j in range(s.k)]
    assert cdist(units, centroids, "cosine").argmin(axis=1).tolist() == found.tolist()
    assert cl.kmeans(stored(s.points), s.k, seed=3).tolist() == found.tolist()
