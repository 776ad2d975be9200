"""The cluster board, driven from Python by the same actions that the browser sends."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from courselib.widgets import ClusterBoard
from courselib.widgets.board import contest
from tests.support.widget_driver import act, choose, page, press, text

d = cl.load_departments()
FOUR = [cl.sse, cl.centroid_similarity, cl.category_utility, cl.mdl]


def departments(measures=FOUR, clusters=d.classes):
    return ClusterBoard(d.tfidf, clusters, d.classes, measures)


def tile(board, measure):
    return " ".join(page(board).find(attrs={"data-measure": measure}).get_text(" ").split())


def test_the_scores_are_the_chapters():
    assert departments().scores == pytest.approx(
        {
            "sse": 9.206137,
            "centroid_similarity": 14.661622,
            "category_utility": 0.333662,
            "mdl": 178.426806,
        },
        abs=1e-6,
    )


@pytest.mark.parametrize(
    ("preset", "measure", "printed"),
    [
        ("k-means, k = 3", "centroid_similarity", 16.05032),
        ("k-means, k = 4", "centroid_similarity", 17.74812),
        ("Tree cut 3 + 9 + 14", "centroid_similarity", 16.493),
        ("One cluster", "centroid_similarity", 12.0253),
        ("H1: science and research", "mdl", 151.733),
        ("Split by offers", "mdl", 186.205),
        ("All singletons", "mdl", 217.035),
        ("Split by students", "entropy", 0.869204),
        ("Split by research", "accuracy", 0.85),
    ],
)
def test_presets_give_the_slides_numbers(preset, measure, printed):
    board = departments(None)
    choose(board, preset)
    assert board.scores[measure] == pytest.approx(printed, abs=1e-3)


def test_a_change_is_called_better_or_worse_by_the_measures_direction():
    board = ClusterBoard([0, 1, 10, 11], list("aaab"), list("xxyy"), [cl.sse, cl.accuracy])
    board.move(2, "b")
    assert "▼ 59.6667 better than 60.667" in tile(board, "sse")  # from 60⅔ to 1
    assert "▲ 0.2500 better" in tile(board, "accuracy")
    board.move(0, "c")
    assert "no change" in tile(board, "accuracy")
    board.move(3, "a")
    assert "▲ 49.000 worse than 1.0000" in tile(board, "sse")  # 1 and 11 lie 5 from their mean


def test_a_change_is_measured_from_the_last_whole_layout_or_new_cluster():
    def since():
        return page(board).select_one(".cl-since").string

    def traced():
        return len(page(board).select_one(".cl-past polyline")["points"].split())

    board = departments([cl.category_utility])
    for name in ("Economics", "Psychology", "Sociology"):
        board.move(name, "B")
    assert "better than 0.3337" in tile(board, "category_utility")
    assert (since(), traced()) == ("Measured from the start.", 4)
    press(board, "+ New cluster")
    for name in ("History", "Music", "Philosophy"):
        board.move(name, "C")
    assert "0.0267 worse than 0.3550 last move: 0.0367 better" in tile(board, "category_utility")
    assert (since(), traced()) == ("Measured from before cluster C.", 7)
    for _ in range(3):
        press(board, "Undo")
    assert (since(), traced()) == ("Measured from the start.", 4)
    choose(board, "One cluster")
    assert "0.3337 worse than 0.3337" in tile(board, "category_utility")
    board.move("Art", 2)
    assert since() == "Measured from “One cluster”."
    press(board, "Reset")
    assert page(board).select(".cl-past") == []


def test_a_trace_passes_over_undefined_scores():
    board = ClusterBoard([0, 1, 10], list("aaa"), measures=[cl.silhouette])
    board.move(2, "b")
    assert "was undefined" in tile(board, "silhouette")
    assert len(page(board).select_one(".cl-past polyline")["points"].split()) == 1


def test_clusters_show_their_majority_class_when_a_measure_uses_it():
    def labels(*measures):
        board = ClusterBoard(range(7), list("aaabbcc"), list("xyyyxxx"), measures)
        return [label.get_text() for label in page(board).select(".cl-label")]

    assert labels(cl.sse, cl.recall) == ["label y 2 of 3", "label x a tie", "label x 2 of 2"]
    assert labels(cl.entropy, partial(cl.accuracy, matching="one-to-one")) == []


@pytest.mark.parametrize("third", [[], ["Art"]])
def test_reveal_and_random_keep_the_clusters_names(third):
    board = departments()
    press(board, "+ New cluster")
    for name in third:
        board.move(name, "C")
    act(board, "reveal", 0)
    assert set(d.classes.index[board.clusters != d.classes]) == {"Justice", "Theatre"}
    press(board, "Random")
    assert set(board.clusters) == {"A", "B"}


def test_undo_steps_back_through_moves_and_reset():
    board = departments()
    board.move("Art", "A")
    board.move("Math", "new")
    press(board, "Reset")
    assert board.clusters.to_dict() == d.classes.to_dict()
    press(board, "Undo")
    assert board.clusters[["Art", "Math"]].tolist() == ["A", "new"]
    for _ in range(5):
        act(board, "undo")
    assert board.clusters.to_dict() == d.classes.to_dict()


def test_clusters_are_handed_on_as_a_copy_in_the_datas_order():
    board = departments(clusters=d.classes[::-1])
    handed = board.clusters
    handed["Art"] = "A"
    assert list(board.clusters.items()) == list(d.classes.items())


def test_a_cluster_can_be_added_filled_emptied_and_removed():
    board = departments([cl.silhouette, cl.category_utility])
    press(board, "+ New cluster")
    assert board.scores["category_utility"] == pytest.approx(0.333662, abs=1e-6)  # k is still 2
    for _ in "AB":
        press(board, "Move all")
        act(board, "place", 2)
    assert set(board.clusters) == {"C"}
    assert list(board.scores) == ["category_utility"]
    assert "there is only one" in tile(board, "silhouette")
    for _ in range(3):  # once too often
        act(board, "remove", 0)
    assert [c["aria-label"] for c in page(board).select(".cl-cluster")] == ["Cluster C"]


def test_random_keeps_k_and_deals_differently_each_time():
    board, deals = departments(clusters=d.kmeans["k4"]), set()
    for _ in range(3):
        press(board, "Random")
        deals.add(tuple(board.clusters))
    assert [len(set(deal)) for deal in deals] == [4, 4, 4]


def test_the_textbook_split_has_its_known_ranks():
    board = departments()
    press(board, "Beat the textbook")
    for measure, rank in zip(FOUR, (4, 4, 19, 196), strict=True):
        assert f"Rank {rank} of 524,287" in tile(board, measure.__name__)
    for at, best in enumerate((8.977478, 14.840363, 0.355, 168.762593)):
        act(board, "reveal", at)
        assert list(board.scores.values())[at] == pytest.approx(best, abs=1e-6)
        assert "the best" in tile(board, FOUR[at].__name__)
    choose(board, "k-means, k = 3")
    assert "Only a two-way split" in tile(board, "sse")


@pytest.mark.parametrize("seed", range(3))
def test_the_hint_is_the_best_of_all_single_moves(seed):
    def sse(labels):
        return sum(points[labels == j].var(axis=0).sum() * sum(labels == j) for j in range(3))

    points, labels = np.random.default_rng(seed).normal(size=(9, 2)), np.arange(9) % 3
    board = ClusterBoard(points, labels, measures=[cl.sse])
    act(board, "hint", 0)
    press(board, "Make the move")
    moves = [np.where(np.arange(9) == row, j, labels) for row in range(9) for j in range(3)]
    assert board.scores["sse"] == pytest.approx(min(map(sse, moves)))


@pytest.mark.parametrize("name", [name for name in CATALOGUE if CATALOGUE[name].fast_form])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_quick_hint_is_as_good_as_trying_every_move(name, form):
    entry, data = CATALOGUE[name], form(np.random.default_rng(1).integers(1, 4, (30, 40)) * 1.0)
    labels = np.r_[np.arange(29) % 3, 3]  # the last is alone, and has to stay
    board = ClusterBoard(data, labels, measures=[name])
    act(board, "hint", 0)
    press(board, "Make the move")
    moves = [np.where(np.arange(30) == row, j, labels) for row in range(29) for j in range(4)]
    best = (max if entry.higher_is_better else min)(entry.function(data, move) for move in moves)
    assert board.scores[name] == pytest.approx(best, rel=1e-12)


def test_a_slow_hint_says_how_far_it_got_and_can_go_on(monkeypatch):
    monkeypatch.setattr(contest, "PATIENCE", -1)  # one move at a time
    board = ClusterBoard([0, 1, 10, 11], list("aaab"), measures=[cl.silhouette])
    act(board, "hint", 0)
    assert "so far" in text(board)
    press(board, "Try 2 more")
    press(board, "Try 1 more")
    assert "the best single move is #2 to b" in text(board)


def test_there_is_no_hint_at_the_optimum():
    board = ClusterBoard([0, 1, 10, 11], list("aabb"), measures=[cl.sse])
    act(board, "hint", 0)
    assert "no single move helps" in text(board)


@pytest.mark.parametrize("preset", ["One cluster", "All singletons", "Split by hall"])
def test_every_measure_shows_its_working_or_says_why_not(preset):
    board = departments(list(CATALOGUE))
    choose(board, preset)
    for at, (name, entry) in enumerate(CATALOGUE.items()):
        act(board, "choose", at)
        shown = page(board).select_one(".cl-working").get_text()
        assert entry.title in shown if name in board.scores else "undefined" in tile(board, name)


def test_the_positive_class_is_the_first_unless_given():
    board = departments([cl.recall, partial(cl.recall, positive="B")], d.binary["research"])
    assert board.scores == pytest.approx({"recall": 8 / 11, "recall(positive='B')": 1})
    assert "Recall (A positive)" in text(board)


def test_options_of_a_partial_win_over_the_boards_own():
    measures = [partial(cl.category_utility, sum_over="documents"), partial(cl.mdl, n_labels=4)]
    expected = {"category_utility": 3.336616, "mdl": 178.426806 + 2}
    assert departments(measures).scores == pytest.approx(expected, abs=1e-6)


def test_other_data_have_their_own_presets_and_one_label_per_cluster():
    board = ClusterBoard(list("wxyz"), [0, 0, 1, 1], presets={"Mine": [0, 1, 2, 3]})
    choose(board, "Mine")
    assert board.scores["mdl"] == pytest.approx(4 * (2 + 2))
    assert list(board.scores) == ["category_utility", "mdl"]
    assert "Tree cut" not in text(board)


@pytest.mark.parametrize(
    "data",
    [
        sparse.csr_array([[0.0], [1], [10], [11]]),
        pd.DataFrame({"size": [0, 1, 10, 11], "colour": ["red", None, "blue", "blue"]}),
        np.c_[[0, 1, 10, 11], np.ones((4, 500))],
        [-11.5, -10.5, -1.5, -0.5],
    ],
    ids=["sparse", "words and numbers", "wide", "negative"],
)
def test_a_users_own_table(data):
    assert ClusterBoard(data, [1, 1, "1", "1"]).scores["sse"] == pytest.approx(1)


def test_rows_without_names_borrow_those_of_their_labels():
    board = ClusterBoard(d.tfidf.to_numpy(), d.classes, d.classes[::-1], [cl.accuracy])
    board.move("Art", "A")
    assert board.scores == {"accuracy": 0.95}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: departments().move("Arts", "A"), "No document is named 'Arts'"),
        (lambda: departments().move("Art", None), "needs a label"),
        (lambda: departments().move("Art", ["A"]), "needs a label"),
        (lambda: ClusterBoard(pd.Series([1, 2], ["x", "x"]), [0, 1]).move("x", 0), "2 documents"),
        (lambda: departments([len]), "not one of the course's measures"),
        (lambda: departments([]), "No measure"),
        (lambda: departments([cl.sse, cl.sse]), "twice"),
        (lambda: departments([partial(cl.recall, positive="Z")]), "No class is 'Z'"),
        (lambda: ClusterBoard(d.tfidf, d.classes, measures=[cl.entropy]), "give the classes"),
        (lambda: ClusterBoard(["x", "y"], [0, 1], measures=[cl.sse]), "Numbers are needed"),
        (lambda: ClusterBoard([1.5, 2.5], [0, 1], measures=[cl.mdl]), "hold fractions"),
        (lambda: ClusterBoard([1, 2], [0]), "2 rows"),
        (lambda: ClusterBoard([1, 2], [0, 1], presets=[0, 1]), "presets must be"),
        (lambda: ClusterBoard(range(201), [0] * 201), "up to 200 documents"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("clusters", "classes", "new"), [("xxyy", "AABB", "C"), ([0, 0, 1, 1], [0, 1, 2, 3], "4")]
)
def test_a_new_cluster_is_not_named_after_a_class(clusters, classes, new):
    board = ClusterBoard([1, 2, 3, 4], list(clusters), list(classes), [cl.accuracy])
    press(board, "+ New cluster")
    assert f"Added cluster {new}." in text(board)
