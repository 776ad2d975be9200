"""What lesson 2 claims, tried on its data."""

from itertools import pairwise

import numpy as np
from pytest import approx
from sklearn.cluster import KMeans

import courselib as cl
from courselib.clustering.k_means import kmeans_steps
from courselib.datasets.printed import printed_numbers
from tests.support.lessons import moved, random_cuts

d = cl.load_departments()
tree = cl.agglomerate(d.tfidf)
ECONOMICS = moved(d.classes, Economics="B")
AND_JUSTICE = moved(ECONOMICS, Justice="A")


def similarity(clusters):
    return cl.centroid_similarity(d.tfidf, clusters)


def quoted():
    history = cl.centroid_similarity(d.tfidf.loc[tree.members(15)], [1, 1, 1])
    yield f"That is {history:.3f} out of a possible 3"
    best = similarity(cl.best_split(d.tfidf, cl.centroid_similarity))
    yield f"reach the best, {best:.3f}"
    yield f"Justice alone lowers the score to {similarity(moved(d.classes, Justice='A')):.3f}"
    yield f"it rises to {similarity(moved(d.classes, Justice='A', Theatre='A')):.3f}"
    yield f"improves, from {similarity(ECONOMICS):.3f} to {similarity(AND_JUSTICE):.3f}"
    yield f"worse, from {cl.sse(d.tfidf, ECONOMICS):.3f} to {cl.sse(d.tfidf, AND_JUSTICE):.3f}"
    printed = printed_numbers().query("section == 2")
    gap = (printed["recomputed"] - printed["printed"].astype(float)).abs().max()
    yield f"They agree to within {np.ceil(gap * 1000) / 1000}"


def test_on_unit_rows_pairwise_similarity_is_sse_in_disguise():
    units = d.tfidf.div(np.linalg.norm(d.tfidf, axis=1), axis=0)
    for clusters, _ in random_cuts(20):
        assert cl.sse(units, clusters) == approx(20 - 2 * cl.pairwise_similarity(units, clusters))


def test_no_split_makes_either_score_worse():
    for whole, cut in random_cuts(20):
        assert similarity(cut) >= similarity(whole)
        assert cl.sse(d.tfidf, cut) <= cl.sse(d.tfidf, whole)


def test_k_means_only_climbs():
    for start, _ in random_cuts(20):
        scores = [similarity(step) for step in kmeans_steps(d.tfidf, start)]
        assert all(after > before for before, after in pairwise(scores))


def test_k_means_has_over_a_dozen_endings_and_most_starts_miss_the_best():
    runs = (cl.kmeans(d.tfidf, 2, seed=seed, restarts=1) for seed in range(300))
    endings = [round(similarity(run), 6) for run in runs]
    assert len(set(endings)) > 12 and endings.count(max(endings)) < len(endings) / 2


def test_sse_and_centroid_similarity_usually_agree():
    sse, cosines = (cl.all_splits(d.tfidf, f).scores for f in (cl.sse, cl.centroid_similarity))
    assert np.corrcoef(sse, cosines)[0, 1] < -0.99


def test_the_two_kinds_of_k_means_part_the_same_points_differently():
    points = [(1, 2), (2, 1), (9, 12), (12, 9)]
    assert cl.rand(KMeans(2, random_state=0).fit_predict(points), [0, 0, 1, 1]) == 1
    assert cl.rand(cl.kmeans(points, 2), [0, 1, 0, 1]) == 1


def test_the_gains_collapse_after_five_clusters_with_a_term_each():
    gains = np.diff([similarity(tree.cut(k)) for k in range(1, 11)])
    assert gains.argmax() == 0 and gains[:4].min() > 0.95 and gains[4:].max() < 0.3
    heaviest = d.tfidf.groupby(tree.cut(5)).mean().idxmax(axis=1)
    assert set(heaviest) == {"science", "research", "offers", "history", "students"}
