"""A board goes on from the moves that its cell's metadata holds."""

import json

import pandas as pd
import pytest

import courselib as cl
from courselib.widgets import ClusterBoard
from courselib.widgets.board import memory
from tests.support.widget_driver import act, press

POINTS = [0, 1, 10, 11]


@pytest.fixture
def cell(monkeypatch):
    metadata = {}
    monkeypatch.setattr(memory, "_cell_metadata", lambda: metadata)
    return metadata


def store(board, cell):
    """As the browser does, and so through JSON."""
    kept = json.loads(json.dumps(board._kept))
    cell["courselib_boards"] = {kept["board"]: kept["layout"]}


@pytest.mark.parametrize("labels", [("a", "b"), (1, 2), (0.5, 1.5), (True, False)])
def test_the_hand_s_moves_come_back_with_their_labels(cell, labels):
    first, second = labels
    start = [first, first, first, second]
    board = ClusterBoard(POINTS, start, measures=[cl.sse])
    act(board, "shift", 2, 1)
    act(board, "move", [0], -1)
    store(board, cell)
    again = ClusterBoard(POINTS, start, measures=[cl.sse, cl.silhouette])
    pd.testing.assert_series_equal(again.clusters, board.clusters)
    assert again.clusters.tolist()[1:] == [first, second, second]
    press(again, "Reset")
    assert again.clusters.tolist() == start
    assert again._kept["layout"] is None


def test_another_start_is_another_board(cell):
    board = ClusterBoard(POINTS, list("aaab"))
    act(board, "shift", 2, 1)
    store(board, cell)
    assert ClusterBoard(POINTS, list("abab")).clusters.tolist() == list("abab")


def test_a_move_made_in_code_is_not_kept(cell):
    board = ClusterBoard(POINTS, list("aaab"))
    board.move(2, "b")
    act(board, "choose", 0)
    assert board._kept["layout"] is None


@pytest.mark.parametrize(
    "layout",
    [
        "ab",
        {"labels": ["a"], "columns": [0, 0, 0, 1]},
        {"labels": ["a", "b"], "columns": [0, 1]},
        {"labels": ["a", "a"], "columns": [0, 0, 1, 1]},
        {"labels": [["a"], None], "columns": [0, 0, 1, 1]},
    ],
)
def test_damaged_metadata_gives_the_start(cell, layout):
    cell["courselib_boards"] = {ClusterBoard(POINTS, list("aaab"))._kept["board"]: layout}
    assert ClusterBoard(POINTS, list("aaab")).clusters.tolist() == list("aaab")


def test_only_plain_text_goes_to_the_front_end():
    board = ClusterBoard(POINTS, list("aaab"))
    at_first = board._html
    board.move(2, "b")
    still = board._repr_mimebundle_()[0]["text/html"]
    assert {type(text) for text in (at_first, board._html, still)} == {str}
