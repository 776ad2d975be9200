"""What lesson 7 claims, tried on its data."""

import pandas as pd
from pytest import approx
from scipy.optimize import brentq
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score, v_measure_score

import courselib as cl
from tests.support.lessons import lesson, moved, random_cuts, read, single_moves

d = cl.load_departments()


def bits(*counts):
    return entropy(counts, base=2)


def quoted():
    yield f"Is {cl.entropy(d.classes, d.binary['students']):.2f} bits good?"
    yield f"one stranger costs {bits(10, 1):.2f} bits"
    yield f"a second only {bits(9, 2) - bits(10, 1):.2f} more"
    yield f"is still {bits(3, 1):.2f} bits"
    yield f"one cluster that is {d.classes[d.binary['students'] == 0].eq('B').mean():.0%} pure"
    for clusters in (moved(d.classes, Economics="B"), d.binary["science"]):
        utility, length = cl.category_utility(d.binary, clusters), cl.mdl(d.binary, clusters)
        yield f"with {utility:.4f} and {length:.1f} bits"


def test_half_a_bit_is_one_page_in_nine():
    assert round(1 / brentq(lambda p: bits(p, 1 - p) - 0.5, 0.01, 0.5)) == 9


def test_a_cut_never_raises_entropy_nor_lowers_mutual_information():
    for whole, cut in random_cuts(20):
        assert cl.entropy(d.classes, cut) <= cl.entropy(d.classes, whole) + 1e-12
        assert mutual_info_score(d.classes, cut) >= mutual_info_score(d.classes, whole) - 1e-12


def test_nmi_gives_singletons_three_times_the_score_of_offers():
    assert round(cl.nmi(d.classes, range(20)) / cl.nmi(d.classes, d.binary["offers"])) == 3


def test_one_pure_cluster_loses_to_two_at_eighty_per_cent():
    assert 0.2 * bits(20) + 0.8 * bits(30, 50) > bits(40, 10)


def test_the_tie_in_category_utility_is_exact():
    offers = cl.category_utility(d.binary, d.binary["offers"])
    assert offers == approx(cl.category_utility(d.binary, d.classes), abs=1e-14)


def test_seven_of_eleven_measures_crown_the_singletons_and_two_rank_them_last():
    names = {"cl": cl, "d": d, "pd": pd}
    cells = {cell.id: cell.source for cell in read(lesson(7)).cells}
    places = {}
    for cell in ("cell-033", "cell-034", "cell-037"):
        *setup, last = cells[cell].splitlines()
        exec("\n".join(setup), names)
        table = names["by_probability"] if cell == "cell-034" else eval(last, names)
        for measure, scores in table.iterrows():
            sign = -1 if measure in ("sse", "Description length ↓", "entropy") else 1
            places[measure] = (sign * scores > sign * scores["singletons"] + 1e-9).sum()
    assert len(places) == 11 and list(places.values()).count(0) == 7
    last = [measure for measure, beaten in places.items() if beaten == 5]
    assert last == ["Description length ↓", "f_measure"]


def test_the_v_measure_is_nmi():
    for clusters, _ in random_cuts(20, rounds=10):
        assert v_measure_score(d.classes, clusters) == approx(cl.nmi(d.classes, clusters))


def test_which_moves_please_which_judge_of_content():
    def pleased(clusters):
        return [
            cl.centroid_similarity(d.tfidf, clusters) > cl.centroid_similarity(d.tfidf, d.classes),
            cl.category_utility(d.binary, clusters) > cl.category_utility(d.binary, d.classes),
            cl.mdl(d.binary, clusters) < cl.mdl(d.binary, d.classes),
        ]

    moves = single_moves(d.classes)
    assert pleased(moves["Sociology"]) == [True, False, False]
    assert pleased(moves["Theatre"]) == [False, True, False]
    assert pleased(moves["Economics"])[1:] == pleased(d.binary["science"])[1:] == [True, True]
