from functools import partial

import numpy as np
import pytest
from scipy.stats import binom

import courselib as cl
from courselib.measures.catalogue import CATALOGUE

d = cl.load_departments()


@pytest.mark.parametrize(
    ("term", "exact"), [("offers", 0.174804), ("students", 0.127322), ("research", 0.001381)]
)
def test_shuffling_estimates_the_exact_p_value(term, exact):
    test = cl.shuffle_test(d.classes, d.binary[term], cl.entropy)
    assert abs(test.p_value - exact) < 3 * np.sqrt(exact * (1 - exact) / test.rounds)
    assert f"{test.as_good:,} of 9,999 shuffles" in str(test)
    assert test.beats_luck == (term == "research")


@pytest.mark.parametrize("measure", ["entropy", cl.ami, partial(cl.precision, positive=0)])
def test_the_measure_sets_the_direction(measure):
    classes = np.arange(60) % 6
    assert cl.shuffle_test(classes, classes, measure, rounds=39).as_good == 0


def test_ties_count_for_luck():
    assert cl.shuffle_test(d.classes, [1] * 20, cl.accuracy, rounds=19).p_value == 1


def test_shuffles_without_a_score_are_counted():
    precision = partial(cl.precision, positive="B")
    test = cl.shuffle_test(list("AAAAAABB"), list("xxxxxxyy"), precision)
    assert "had no precision" in str(test)
    assert test.p_value == pytest.approx(1 / 28, abs=0.006)  # one deal of the C(8, 2)


def test_an_internal_measure_is_sent_to_the_structure_test():
    with pytest.raises(ValueError, match="structure_test"):
        cl.shuffle_test(d.classes, d.classes, cl.silhouette)


def test_labels_are_paired_by_name():
    backwards = d.classes[::-1]
    assert cl.shuffle_test(d.classes, backwards, cl.accuracy, rounds=1).observed == 1
    assert cl.difference(d.classes, d.classes, backwards, cl.accuracy, rounds=9).high == 0


def test_the_interval_for_a_difference_in_accuracy_is_the_binomial_one():
    classes = np.arange(200) % 2
    flawed = np.where(np.arange(200) < 30, 1 - classes, classes)
    found = cl.difference(classes, classes, flawed, cl.accuracy, rounds=999)
    assert found.observed == pytest.approx(0.15)
    expected = binom.ppf([0.025, 0.975], 200, 0.15) / 200
    assert [found.low, found.high] == pytest.approx(expected, abs=0.011)
    assert "The first is better" in str(found)
    by_entropy = cl.difference(classes, flawed, classes, "entropy", rounds=39)
    assert "The second is better" in str(by_entropy)


def test_offers_and_students_have_no_winner():
    splits = d.binary["offers"], d.binary["students"]
    found = cl.difference(d.classes, *splits, "entropy", rounds=199)
    assert found.low < 0 < found.high
    assert "No winner" in str(found)


def test_unlike_numbers_of_clusters_and_sampling_are_noted():
    classes = np.arange(30_000) % 2
    said = str(cl.difference(classes, classes, np.arange(30_000) % 4, cl.nmi, rounds=5))
    assert "sample of 20,000 of the 30,000 rows" in said
    assert "2 clusters and the second 4" in said


TEN = np.arange(100) % 10
EXTERNAL = [
    partial(entry.function, positive=0) if entry.takes("positive") else entry.function
    for entry in CATALOGUE.values()
    if entry.is_external
]


@pytest.mark.parametrize("measure", EXTERNAL)
def test_the_estimate_is_inside_its_interval_and_a_clear_winner_is_named(measure):
    blind = np.where(TEN == 0, np.arange(100) // 50 * 10, np.arange(100) // 10)
    found = cl.difference(TEN, TEN, blind, measure, rounds=40)
    assert found.low <= found.observed <= found.high
    assert found.beats_luck == (found.observed != 0)


@pytest.mark.parametrize("measure", ["adjusted_rand", "ami", "accuracy", "nmi", "pairwise_recall"])
def test_of_two_random_clusterings_neither_is_better_whatever_their_k(measure):
    random = np.random.default_rng(0)
    pairs = [(random.integers(10, size=100), random.integers(2, size=100)) for _ in range(10)]
    found = [cl.difference(TEN, *pair, measure, rounds=30) for pair in pairs]
    assert sum(each.beats_luck for each in found) <= 1
    assert all(each.low <= each.observed <= each.high for each in found)


def test_a_lead_that_comes_of_the_sizes_alone_is_no_win():
    found = cl.difference(TEN, [0] * 100, np.arange(100) // 10, "pairwise_recall", rounds=9)
    assert (found.low, found.high, found.beats_luck, len(found.draws)) == (1, 1, False, 9)
    assert "no better than its labels shuffled" in str(found)


def test_the_interval_allows_for_what_few_documents_add_to_a_random_score():
    dealt = np.random.default_rng(0).permutation(TEN)
    found = cl.difference(TEN, TEN, dealt, "accuracy", rounds=99)
    assert found.observed < 0.8 < 0.9 < found.high  # on endless documents it is 1 - 1/10
    assert "lift" in str(cl.explain(found))


def test_the_interval_of_two_random_clusterings_holds_0_although_one_has_more_clusters():
    """On endless documents both have the accuracy 1/3."""
    draws = np.random.default_rng(0).integers([[3], [3], [12]], size=(100, 3, 300))
    found = [cl.difference(*labels, "accuracy", rounds=40) for labels in draws]
    assert sum(each.low <= 0 <= each.high for each in found) >= 90
