"""What lesson 5 claims, tried on its data."""

import courselib as cl
from tests.support.lessons import moved, random_cuts

d = cl.load_departments()
A_WITH_HALL = d.classes.index[(d.classes == "A") & (d.binary["hall"] == 1)]


def after_moves(n):
    return cl.accuracy(d.classes, moved(d.binary["hall"], **dict.fromkeys(A_WITH_HALL[:n], 0)))


def quoted():
    yield f"*hall*'s {after_moves(0):.0%} is one page better"
    yield f"drops from {after_moves(0):.2f} to {after_moves(1):.2f}"


def test_a_cut_never_lowers_purity_and_none_is_below_the_largest_class():
    for whole, cut in random_cuts(20):
        assert cl.accuracy(d.classes, cut) >= cl.accuracy(d.classes, whole) >= 11 / 20


def test_the_two_matchings_agree_unless_clusters_compete_for_a_class():
    for clusters in (*d.binary.to_numpy().T, *d.kmeans.to_numpy().T):
        majorities = d.classes.groupby(clusters).agg(lambda classes: classes.mode()[0])
        one_to_one = cl.accuracy(d.classes, clusters, matching="one-to-one")
        assert (one_to_one == cl.accuracy(d.classes, clusters)) == majorities.is_unique


def test_three_pages_mend_the_split_by_research_either_way():
    for cluster in (1, "new"):
        pages = dict.fromkeys(["Chemistry", "Computer", "Geography"], cluster)
        assert cl.accuracy(d.classes, moved(d.binary["research"], **pages)) == 1


def test_halls_accuracy_waits_for_the_fourth_move():
    right = [round(20 * after_moves(n)) for n in range(10)]
    assert right == [12, 11, 11, 11, 12, 13, 14, 15, 16, 17]
