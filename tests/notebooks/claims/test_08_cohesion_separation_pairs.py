"""What lesson 8 claims, tried on its data."""

import re
from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import courselib as cl
from courselib.widgets.point_plane import SCENE
from tests.support.lessons import each_seed, lesson, prose

d = cl.load_departments()
POINTS = np.vstack(list(SCENE.values()))
SIDES = np.repeat(list(SCENE), [len(points) for points in SCENE.values()])
LINKAGES = "single", "complete", "average", "centroid"


def piled_on_a(*clusters, miss=0.0):
    points = POINTS.copy()
    for cluster in clusters:
        own = cluster == SIDES
        points[own] += POINTS[SIDES == "A"].mean(axis=0) - POINTS[own].mean(axis=0) + miss
        miss = -miss
    return points


def shuffles(labels, rounds=500):
    random = np.random.default_rng(0)
    return [random.permutation(labels) for _ in range(rounds)]


def quoted():
    line = np.arange(100)
    chance = 1 - 2 * (1 / 20) * (19 / 20)  # a pair is together in one labelling and not the other
    yield f"a Rand index of {chance:.1f} and a silhouette of {cl.silhouette(line, line < 50):.1f}"
    yield f"the Rand index of {cl.rand(d.classes, d.binary['research']):.2f}"
    yield f"All {len(d.classes) * (len(d.classes) - 1) // 2} pairs"
    yield f"The numbers 0 to {line[-1]} are evenly spaced"
    yield f"the mean is {cl.silhouette(piled_on_a('B'), SIDES):.2f}"
    yield f"falls to about −{-cl.silhouette(piled_on_a('B', 'C'), SIDES):.2f}"


def test_the_adjusted_rand_index_is_rands_way_from_chance_to_perfection():
    research = d.binary["research"]
    luck = np.mean([cl.rand(d.classes, labels) for labels in shuffles(research)])
    way = (cl.rand(d.classes, research) - luck) / (1 - luck)
    assert way == approx(cl.adjusted_rand(d.classes, research), abs=0.02)


def test_by_chance_the_adjusted_scores_are_0_and_calinski_harabasz_1():
    rounds = shuffles(np.arange(20) % 5)
    for measure in (cl.adjusted_rand, cl.ami):
        assert np.mean([measure(d.classes, labels) for labels in rounds]) == approx(0, abs=0.02)
    assert np.mean([cl.calinski_harabasz(d.tfidf, c) for c in rounds]) == approx(1, abs=0.07)


@each_seed
def test_random_labels_raise_rand_and_nmi_with_k_and_leave_the_adjusted_scores_at_0(seed):
    random = np.random.default_rng(seed)

    def by_chance(measure):
        draws = [random.integers(k, size=(20, 2, 100)) for k in (2, 5, 20, 50)]
        return np.array([np.mean([measure(*pair) for pair in pairs]) for pairs in draws])

    rand, nmi = by_chance(cl.rand), by_chance(cl.nmi)
    assert (np.diff(rand) > 0).all() and (np.diff(nmi) > 0).all()
    assert rand[2] == approx(0.9, abs=0.015)
    assert by_chance(cl.adjusted_rand) == approx(0, abs=0.025)
    assert by_chance(cl.ami) == approx(0, abs=0.025)


def test_every_shuffle_of_singletons_has_all_the_information():
    whole = metrics.mutual_info_score(d.classes, d.classes)
    for labels in shuffles(np.arange(20), rounds=10):
        assert metrics.mutual_info_score(d.classes, labels) == approx(whole)


@pytest.mark.parametrize(("large", "small"), [(900, 10), (500, 5), (2000, 10), (900, 20)])
def test_ari_forgives_lumping_small_classes_and_ami_does_less(large, small):
    classes = np.r_[[0] * large, np.repeat(range(1, 11), small)]
    lumped, halved = classes > 0, np.where(classes, classes, -1 - np.arange(len(classes)) % 2)
    ari = partial(metrics.adjusted_rand_score, classes)
    ami = partial(metrics.adjusted_mutual_info_score, classes)
    assert ari(lumped) > 0.9 and ami(lumped) < ari(lumped) - 0.15
    assert ari(halved) < 0.45 and ami(halved) > ari(halved) + 0.25


def test_the_other_measures_are_those_named_beside_them_in_scikit_learn():
    named = re.findall(r"\| `(\w+)` \| `(\w+_score)` \|", prose(lesson(8)))
    assert len(named) == 5
    for ours, theirs in named:
        given = d.tfidf if ours in ("davies_bouldin", "calinski_harabasz") else d.classes
        expected = getattr(metrics, theirs)(given, d.kmeans["k3"])
        assert getattr(cl, ours)(given, d.kmeans["k3"]) == approx(expected)


@each_seed
def test_points_with_no_gap_score_well_when_cut_in_half(seed):
    line = np.random.default_rng(seed).random(100)
    assert cl.silhouette(line, line < np.median(line)) > 0.55


def test_single_linkage_falls_fastest_and_complete_not_at_all():
    dragged = POINTS.copy()
    dragged[5] += (0.6, 1.0)  # A's nearest point to B
    falls = {
        way: cl.separation(POINTS, SIDES, linkage=way) - cl.separation(dragged, SIDES, linkage=way)
        for way in LINKAGES
    }
    assert max(falls, key=falls.get) == "single" and falls["complete"] == 0


def test_moving_a_whole_cluster_leaves_cohesion_alone():
    assert cl.cohesion(piled_on_a("B"), SIDES) == approx(cl.cohesion(POINTS, SIDES))


def test_only_a_pile_of_all_three_has_a_negative_silhouette_even_if_roughly_aimed():
    for miss in (0, 0.3, -0.3):
        two, three = (cl.silhouette(piled_on_a(*c, miss=miss), SIDES) for c in ("B", "BC"))
        assert three < 0 < two


@each_seed
@pytest.mark.parametrize("outer", [1.5, 2, 3])
def test_the_silhouette_prefers_a_straight_cut_to_the_rings(seed, outer):
    angles = (np.arange(40) + 0.5) * 2 * np.pi / 40
    circle = np.c_[np.cos(angles), np.sin(angles)]
    rings = np.r_[circle, outer * circle] + np.random.default_rng(seed).normal(0, 0.05, (80, 2))
    assert cl.silhouette(rings, np.arange(80) < 40) < cl.silhouette(rings, rings[:, 0] < 0)
