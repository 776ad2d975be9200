"""Groups that are plainly apart, although too small or too thin for their links to prove it."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import courselib as cl
from benchmarks import families
from courselib.validation.links import Links

SPIRALS, ARMS = families.spirals(np.random.default_rng(0), 300)


def far_apart(first, second, seed=0):
    groups = np.repeat([0, 1], [first, second])
    return np.random.default_rng(seed).normal(size=(len(groups), 2)) + np.outer(groups, [30, 0])


def answer(data):
    return cl.assess(data).sections["verdict"].parts[0]


def test_the_islands_and_their_leap_are_single_linkages():
    tree, found = linkage(SPIRALS, "single"), Links(SPIRALS).islands
    assert adjusted_rand_score(fcluster(tree, 3, "maxclust"), found.codes) == 1
    assert found.leap == pytest.approx(tree[-2, 2] / tree[-3, 2])


def test_thin_arms_are_parted_and_found_and_their_halves_are_not():
    judged, report = cl.valleys(SPIRALS, ARMS), cl.assess(SPIRALS)
    assert judged["parted"].all() and adjusted_rand_score(ARMS, report.clusters) == 1
    assert not cl.valleys(SPIRALS, ARMS + 3 * (np.arange(300) < 150))["parted"].any()
    for result in judged, cl.structure_test(SPIRALS, rounds=19):
        assert "takes a leap" in str(cl.explain(result))


@pytest.mark.parametrize("sizes", [(200, 5), (200, 12), (6, 6), (10, 10), (25, 25)])
def test_a_few_rows_far_from_the_rest_are_clearly_apart(sizes):
    assert {answer(far_apart(*sizes, seed)) for seed in range(3)} == {"Two groups, clearly apart."}


def test_three_outliers_are_no_group():
    assert answer(far_apart(200, 3)) == "No sign of separate groups."


def test_a_stray_hides_no_island():
    assert cl.valleys(np.r_[SPIRALS, [[0, 30]]], np.r_[ARMS, -1])["parted"].all()


def test_the_leap_to_an_outlier_deepens_no_valley():
    groups = np.repeat([0, 1], 300)
    squares = np.random.default_rng(0).random((600, 2)) + np.outer(groups, [1.6, 0])
    data = np.r_[squares, [[0, 5]]]
    step, between, _ = linkage(data, "single")[-3:, 2]
    found = cl.valleys(data, np.r_[groups, 0])
    assert found["parted"].all() and found["depth"].max() <= between / step


def test_texts_that_are_exact_copies_have_a_finite_depth():
    texts = cl.prepare(["cats and dogs"] * 6 + ["stars and moons"] * 6)
    found = cl.valleys(texts, [0] * 6 + [1] * 6)
    assert found["parted"].all() and found["depth"].max() <= 100
