"""Results from books, from Weka, and from scoring every split with separate code."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import courselib as cl

d = cl.load_departments()


def test_introduction_to_information_retrieval_figure_16_4():
    counts = np.array([[5, 1, 2], [1, 4, 0], [0, 1, 3]])
    classes, clusters = (np.repeat(axis.ravel(), counts.ravel()) for axis in np.indices((3, 3)))
    pairs = cl.pair_counts(classes, clusters)
    assert (pairs.tp, pairs.fp, pairs.fn, pairs.tn) == (20, 20, 24, 72)
    assert cl.accuracy(classes, clusters) == approx(0.705882, abs=1e-6)
    assert cl.nmi(classes, clusters) == approx(0.364562, abs=1e-6)
    assert cl.rand(classes, clusters) == approx(0.676471, abs=1e-6)


def test_wekas_category_utility_of_quinlans_weather_data():
    # A letter per day for outlook, temperature, humidity and wind; then whether to play.
    days = ["ssorrrossrsoor", "hhhmcccmcmmmhm", "hhhhnnnhnnnhnh", "ftfffttfffttft"]
    weather = pd.DataFrame([list(attribute) for attribute in days]).T
    assert cl.category_utility(weather, list("nnyyynynyyyyyn")) == approx(0.111791, abs=1e-6)


def test_wekas_category_utility_of_the_departments():
    score = cl.category_utility(d.binary, d.classes)
    assert score == approx(0.333662, abs=1e-6)
    assert score.working.per_cluster == approx([0.393795, 0.273528], abs=1e-6)


def test_log_likelihood_of_the_departments():
    assert cl.log_likelihood(d.binary, d.classes) == approx(-64.669553, abs=1e-6)


@pytest.mark.parametrize(
    ("data", "measure", "best", "side", "of_classes", "rank"),
    [
        (d.tfidf, cl.centroid_similarity, 14.840363, [2, 5, 9, 11, 13, 14, 15], 14.661622, 4),
        (d.tfidf, cl.sse, 8.977478, [2, 5, 9, 11, 13, 14, 15], 9.206137, 4),
        (d.binary, cl.category_utility, 0.355, [1, 3, 4, 6, 10, 12, 16, 17], 0.333662, 19),
        (d.binary, cl.mdl, 168.762593, [5, 7, 8, 9, 10, 11, 13, 14, 15], 178.426806, 196),
    ],
)
def test_best_two_way_splits(data, measure, best, side, of_classes, rank):
    split = cl.best_split(data, measure)
    assert d.numbers[split != split["Theatre"]].tolist() == side
    assert measure(data, split) == approx(best, abs=1e-6)
    assert measure(data, d.classes) == approx(of_classes, abs=1e-6)
    assert cl.all_splits(data, measure).rank(d.classes) == rank


def test_the_tree_is_the_slides_tree():
    branches = {
        1: "2 14", 2: "3 9", 3: "4 8", 4: "5 Anthropology", 5: "6 Geography", 6: "7 Political",
        7: "Chemistry Computer", 8: "Justice Theatre", 9: "10 12", 10: "11 Math",
        11: "Psychology Sociology", 12: "13 Physics", 13: "Biology Economics", 14: "15 17",
        15: "16 Philosophy", 16: "History Music", 17: "18 Communication", 18: "19 Art",
        19: "English Languages",
    }  # fmt: skip

    def pages(name):
        if not name.isdigit():
            return [name]
        return [page for branch in branches[int(name)].split() for page in pages(branch)]

    tree = cl.agglomerate(d.tfidf)
    assert {node: tree.members(node) for node in tree.nodes} == {n: pages(str(n)) for n in branches}


@pytest.mark.parametrize("run", ["k2", "k3", "k4"])
def test_the_slides_k_means_results_are_fixed_points(run):
    assert cl.kmeans(d.tfidf, start=d.kmeans[run]).tolist() == d.kmeans[run].tolist()


@pytest.mark.parametrize(("k", "tree_cut"), [(2, 14.840363), (3, 16.493192)])
def test_restarts_escape_the_slides_local_optima(k, tree_cut):
    assert cl.centroid_similarity(d.tfidf, cl.kmeans(d.tfidf, k)) == approx(tree_cut, abs=1e-6)


def test_the_rules_of_h1():
    h1 = cl.hypothesis(d.binary, ["science", "research"], classes=d.classes)
    assert h1.rules["R3"] == "IF science = 1 AND research = 1 THEN class = A"
    assert h1.rules["R4"] == "IF science = 0 AND research = 0 THEN class = B"
    covered = d.numbers.groupby(h1.clusters).agg(list)
    assert covered.tolist()[:3] == [[8, 16, 18, 19], [4, 6, 10], [1, 3, 12, 17]]


def test_attributes_rank_as_on_the_slide():
    order = ["science", "research", "students", "history", "offers", "hall"]
    assert cl.rank_attributes(d.binary).index.tolist() == order
