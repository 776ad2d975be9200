"""What lesson 8 claims, tried on its data."""

import numpy as np
from pytest import approx

import courselib as cl
from courselib.widgets.point_plane import SCENE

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
    six = [[0, 0], [3, 0], [0, 4], [8, 0], [9, 0], [8, 1]]
    yield f"here $5 / 5 = {cl.dunn(six, list('lllrrr')):g}$"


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


def test_the_silhouette_prefers_a_straight_cut_to_the_rings():
    angles = (np.arange(40) + 0.5) * 2 * np.pi / 40
    circle = np.c_[np.cos(angles), np.sin(angles)]
    rings = np.r_[circle, 3 * circle]
    assert cl.silhouette(rings, np.arange(80) < 40) < cl.silhouette(rings, rings[:, 0] < 0)
