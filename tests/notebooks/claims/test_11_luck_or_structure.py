from math import comb

import numpy as np
from scipy.stats import entropy, hypergeom, norm
from sklearn.cluster import KMeans

import courselib as cl
from courselib.validation.finding import LEVEL
from courselib.validation.recurrence import DISSOLVED, STABLE
from courselib.widgets import TwoClouds

d = cl.load_departments()


def exact_p(term):
    """Every possible count of A pages among those with the term, with its probability."""
    size, real = d.binary[term].sum(), d.binary[term][d.classes == "A"].sum()

    def bits(a):
        cells = np.array([[a, size - a], [11 - a, 9 - size + a]])
        return cells.sum(axis=1) @ entropy(cells, axis=1)

    counts = range(max(0, size - 9), min(size, 11) + 1)
    return sum(hypergeom.pmf(a, 20, 11, size) for a in counts if bits(a) <= bits(real) + 1e-9)


def quoted():
    yield f"{comb(20, 8):,}".replace(",", "{,}")
    yield f"= {comb(11, 8) + comb(9, 8)}$ ways, so $p = {exact_p('research'):.4f}$"
    yield f"{exact_p('offers'):.3f} for *offers* and {exact_p('students'):.3f} for *students*"
    together = TwoClouds()
    yield f"about {cl.silhouette(together.points, together.clusters):.1f}, for one cloud"
    yield f"a $p$ of {LEVEL} or less"
    yield f"the middle {1 - LEVEL:.0%}"
    yield f"{STABLE} or more is stable, and at {DISSOLVED} or less"


def test_the_count_of_deals_is_the_exact_p_value_and_research_survives_six_tries():
    assert np.isclose(exact_p("research"), (comb(11, 8) + comb(9, 8)) / comb(20, 8))
    assert min(d.binary, key=exact_p) == "research" and 6 * exact_p("research") < 0.05


def test_noise_beats_its_shuffled_labels_and_is_stable_in_quarters():
    for seed in range(1, 4):
        random = np.random.default_rng(seed)
        noise = random.random((300, 2))
        labels = KMeans(4, n_init=10, random_state=0).fit_predict(noise)
        assert cl.silhouette(noise, labels) > 0.35 > 0 > cl.silhouette(noise, labels[::-1])
        assert cl.stability(noise, labels, rounds=10).mean() > 0.75


def test_two_normal_clouds_have_one_peak_until_they_are_two_apart():
    def has_a_dip(distance):
        x = np.linspace(0, distance / 2, 200)
        density = norm.pdf(x) + norm.pdf(x - distance)
        return density[-1] < density.max() - 1e-12

    assert not has_a_dip(2) and has_a_dip(2.1)


def test_the_widget_first_finds_a_gap_at_about_four():
    def finds(distance):
        return cl.structure_test(TwoClouds(distance).points, ks=[2], rounds=39).beats_luck

    assert not finds(2) and not finds(2.5) and finds(4.5)


def test_bic_prefers_one_cluster_of_departments_to_any_split_by_a_term_or_cut_of_the_tree():
    tree = cl.agglomerate(d.tfidf)
    rivals = [*(d.binary[term] for term in d.binary), *(tree.cut(k) for k in range(2, 21))]
    assert all(cl.bic(d.binary, [1] * 20) < cl.bic(d.binary, rival) for rival in rivals)
