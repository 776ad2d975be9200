"""The review agrees with the catalogue and the errata, and its experiments show what it says."""

import re

import numpy as np
import pytest
from pytest import approx

import courselib as cl
from courselib.exercises.lessons import review
from courselib.measures.catalogue import CATALOGUE
from tests.support.lessons import LESSONS, anchors, moved, prose

d, TEXT = cl.load_departments(), prose(LESSONS[-1])
ERRATA = (LESSONS[0].parents[1] / "docs" / "errata.md").read_text(encoding="utf-8")


def quoted():
    slides = cl.category_utility(d.binary, d.classes, sum_over="documents")
    yield f"A and B is {f'{slides:.6f}'[:5]} | {cl.category_utility(d.binary, d.classes):.4f}"
    f = 2 * (1 / 5) * (1 / 11) / (1 / 5 + 1 / 11)
    yield f"is {f'{f:.3f}'[:4]} | Exactly {f:.3f}"
    few, many = review.purities
    yield f"raised the purity from {few:.2f} to {many:.2f}"
    yield f"a Rand index of {review.by_luck.loc['rand'].item():.2f}"
    yield f"a silhouette of {review.on_noise.iloc[0, 0]:.1f}"
    ours, theirs = (cl.accuracy(review.twenty, c) for c in (review.ours, review.theirs))
    yield f"an accuracy of {ours:.2f} and theirs {theirs:.2f}"
    yield f"an adjusted Rand index of {review.sound['k-means']:.2f}"


@pytest.mark.parametrize("measure", CATALOGUE.values(), ids=CATALOGUE)
def test_each_measure_is_on_the_page_with_its_direction(measure):
    (first_column,) = re.findall(rf"^\| [^|]*\[{measure.title}\][^|]*", TEXT, re.M)
    assert first_column.strip().endswith("↑" if measure.higher_is_better else "↓")


def test_the_errata_page_the_review_and_the_lessons_list_the_same_corrections():
    link = r"\| \[\d\]\((?:\.\./notebooks/)?(.*?)#(.*?)\) \|"
    assert re.findall(link, ERRATA) == re.findall(link, TEXT)
    for path in LESSONS[:-1]:
        headings = [anchor for name, anchor in re.findall(link, TEXT) if name == path.name]
        assert set(headings) <= set(anchors(path))
        assert prose(path).count("differ here** ([errata]") == len(headings)
        assert prose(path).count("slides differ here") == len(headings)


def test_a_geography_of_zeros_gives_the_figure_in_the_errata():
    zeroed = d.binary.copy()
    zeroed.loc["Geography"] = 0
    rules = cl.hypothesis(zeroed, ["science", "research"]).clusters
    assert f"MDL(H1) is {cl.mdl(zeroed, rules, n_labels=2):.3f}" in ERRATA


def test_pairwise_and_centroid_similarity_can_rank_differently():
    one = moved(d.classes, Economics="B")
    other = moved(one, Justice="A")
    assert cl.centroid_similarity(d.tfidf, other) > cl.centroid_similarity(d.tfidf, one)
    assert cl.pairwise_similarity(d.tfidf, other) < cl.pairwise_similarity(d.tfidf, one)


@pytest.mark.parametrize(
    ("table", "sensible", "measure"),
    [
        (review.same_k, "true topics", "centroid_similarity"),
        (review.searches, "finds 19, 15 false alarms", "recall"),
        (review.different_k, "6 rough clusters", "adjusted_rand"),
        (review.by_k, "k = 2, the two kinds", "bic"),
    ],
)
def test_only_the_measure_to_choose_prefers_the_sensible_clustering(table, sensible, measure):
    winners = {
        name: scores.idxmax() if CATALOGUE[name].higher_is_better else scores.idxmin()
        for name, scores in table.iterrows()
    }
    assert [name for name, winner in winners.items() if winner == sensible] == [measure]


def test_luck_explains_the_flawed_reports_and_not_the_sound_one():
    assert review.by_luck.loc["adjusted_rand"].item() == approx(0, abs=0.02)
    assert review.on_noise.loc["silhouette", "shuffled"] == approx(0, abs=0.06)
    assert review.one_page.low <= 0 <= review.one_page.high
    assert np.max(review.shuffles) < 0.1


@pytest.mark.parametrize(
    ("trick", "names"),
    [
        ([0, *range(19)],
         "sse centroid_similarity pairwise_similarity cohesion davies_bouldin log_likelihood "
         "accuracy entropy homogeneity nmi"),
        ([1] * 20, "f_measure completeness pairwise_recall pairwise_f fowlkes_mallows"),
    ],
    ids=["nearly all singletons", "one big cluster"],
)  # fmt: skip
def test_a_trick_beats_a_real_split_on_the_measures_that_it_is_said_to_fool(trick, names):
    for measure in map(CATALOGUE.get, names.split()):
        given = {"numbers": d.tfidf, "nominal": d.binary, "classes": d.classes}[measure.needs]
        lead = measure.function(given, trick) - measure.function(given, d.binary["hall"])
        assert (lead > 0) == measure.higher_is_better, measure.name
