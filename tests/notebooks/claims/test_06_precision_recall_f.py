"""What lesson 6 claims, tried on its data."""

from pytest import approx
from scipy.stats import hypergeom

import courselib as cl
from tests.support.lessons import moved

d = cl.load_departments()
HALVED = moved(d.classes, **dict.fromkeys(d.classes.index[d.classes == "A"][:5], "new"))
WITHOUT_ART = moved(d.binary["students"], Art=0)


def precision(clusters):
    return cl.precision(d.classes, clusters, positive="A")


def recall(clusters):
    return cl.recall(d.classes, clusters, positive="A")


def by_luck(term):
    """Exactly how often shuffled labels reach the split's F: only one count is free to vary."""
    size, real = d.binary[term].sum(), cl.f_measure(d.classes, d.binary[term])
    chance = 0
    for a in range(max(0, size - 9), min(size, 11) + 1):
        clusters = [1] * a + [0] * (11 - a) + [1] * (size - a) + [0] * (9 - size + a)
        if cl.f_measure(sorted(d.classes), clusters) >= real - 1e-12:
            chance += hypergeom.pmf(a, 20, 11, size)
    return chance


def quoted():
    offers, students = (cl.f_measure(d.classes, d.binary[term]) for term in ("offers", "students"))
    yield f"{39 + 1} of them spam"  # the eager filter's TP and FN
    yield f"ahead, {offers:.2f} to {students:.2f}"
    yield f"Precision falls to {precision([1] * 20):.2f}"
    yield f"rises from {precision(d.binary['students']):.3f} to {precision(WITHOUT_ART):.3f}"
    yield f"falls to {cl.f_measure(d.classes, HALVED):.3f} when five pages have moved"


def test_luck_matches_offers_one_time_in_six_and_students_one_in_eight():
    assert [round(1 / by_luck(term)) for term in ("offers", "students")] == [6, 8]
    assert by_luck("research") < 0.002


def test_hall_and_research_cost_the_same_when_a_miss_is_six_false_alarms():
    hall, research = (precision(d.binary[term]).working for term in ("hall", "research"))
    assert hall.fp + 6 * hall.fn == research.fp + 6 * research.fn and hall.fn < research.fn


def test_only_f_notices_a_class_cut_in_two():
    assert cl.accuracy(d.classes, HALVED) == precision(HALVED) == recall(HALVED) == 1


def test_moving_a_b_page_leaves_recall_alone():
    assert recall(WITHOUT_ART) == recall(d.binary["students"])


def test_one_cluster_of_two_equal_classes_scores_two_thirds():
    assert cl.f_measure(list("aabb"), [1] * 4) == approx(2 / 3)
