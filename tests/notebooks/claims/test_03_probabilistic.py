"""What lesson 3 claims, tried on its data."""

import numpy as np
from pytest import approx
from scipy.integrate import quad
from scipy.stats import norm

import courselib as cl
from tests.support.lessons import moved, random_cuts

d = cl.load_departments()
BEST = moved(d.classes, Economics="B", Psychology="B", Sociology="B")
THIRD = moved(BEST, History="C", Music="C", Philosophy="C")
TWINS = moved(d.numbers, Biology=d.numbers["Anthropology"])


def utility(clusters, **options):
    return cl.category_utility(d.binary, clusters, **options)


def likelihood(clusters):
    return cl.log_likelihood(d.binary, clusters)


def quoted():
    formula, slides = utility(d.classes), utility(d.classes, sum_over="documents")
    cut_short = f"{slides:.6f}"[:5]  # as the slides do
    yield f"the slides print {cut_short} where their formula gives {formula:.4f}"
    yield f"The formula gives {formula:.4f} for A and B. The slides' {cut_short}"
    yield f"is not ten times {formula.working.per_cluster[0]:.3f}"
    yield f"Category utility is now {utility(BEST):.4f}"
    yield f"rises from −{-likelihood(BEST):.3f} to −{-likelihood(THIRD):.3f}"
    yield f"category utility falls to {utility(THIRD):.4f}"
    yield f"stays at −{-likelihood(TWINS):.3f}"
    yield f"stays at −{-likelihood(d.numbers):.3f}"
    yield f"rises from {utility(d.numbers):.4f} to {utility(TWINS):.4f}"


def test_with_one_nominal_attribute_every_clustering_has_the_same_log_likelihood():
    scores = [cl.log_likelihood(d.binary["science"], c) for c, _ in random_cuts(20)]
    assert scores == approx([7 * np.log(7 / 20) + 13 * np.log(13 / 20)] * len(scores))


def test_nothing_beats_the_singletons_log_likelihood():
    assert all(likelihood(c) < likelihood(range(20)) for _, c in random_cuts(20))


def test_for_0_and_1_the_slides_total_is_half_n_times_the_formulas():
    for _, clusters in random_cuts(20):
        assert utility(clusters, sum_over="documents") == approx(10 * utility(clusters))


def test_with_three_values_the_two_can_rank_differently():
    column = list("aaaaaabbcc")
    rivals = [cut for _, cut in random_cuts(10)]
    formula, slides = (
        np.array([cl.category_utility(column, c, sum_over=way) for c in rivals])
        for way in ("values", "documents")
    )
    gaps = np.subtract.outer(formula, formula) * np.subtract.outer(slides, slides)
    assert gaps.min() < -1e-6


def test_the_integral_of_a_squared_bell_curve():
    area, _ = quad(lambda x: norm.pdf(x, 1, 0.3) ** 2, -5, 5)
    assert area == approx(1 / (2 * np.sqrt(np.pi) * 0.3))


def test_the_suggested_split_is_category_utilitys_favourite_and_gathers_science():
    assert cl.all_splits(d.binary, cl.category_utility).rank(BEST) == 1
    assert d.binary["science"].groupby(BEST).agg(["sum", "size"]).to_numpy().tolist() == [
        [7, 8],
        [0, 12],
    ]


def test_down_the_tree_category_utility_peaks_at_two():
    tree = cl.agglomerate(d.tfidf)
    assert max(range(1, 21), key=lambda k: utility(tree.cut(k))) == 2
