"""Gower's distance, against values worked by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from scipy.spatial.distance import cdist, squareform
from sklearn import metrics
from sklearn.preprocessing import minmax_scale

import courselib as cl
from courselib.algebra import blocks, pairwise
from courselib.cli import main
from courselib.table import read_data

PEOPLE = pd.DataFrame(
    {"age": [20, 30, 60, 50], "town": list("aabc"), "pet": [True, False, True, True]}
)
SUMS = np.array([0.25 + 1, 1 + 1, 0.75 + 1, 0.75 + 1 + 1, 0.5 + 1 + 1, 0.25 + 1])  # pair by pair
CLUSTERS = [0, 0, 1, 1]


def gower(data):
    return squareform(read_data(data).distances_by("gower"))


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"town": pd.Categorical([1, 1, 2, 9])},
        {"town": [1, 1, "1", (1, 2)]},
        {"pet": ["yes", "no", "yes", "yes"]},
        {"pet": pd.array([True, False, True, True], "boolean")},
        {"age": pd.to_datetime(["2024-01-02", "2024-01-03", "2024-01-06", "2024-01-05"])},
        {"age": np.array([-2, -1, 2, 1]) * 8e307},
        {"nothing": np.nan},
    ],
)
def test_by_hand_however_the_columns_are_stored(change):
    assert gower(PEOPLE.assign(**change)) == approx(SUMS / 3)


def test_ordered_categories_count_by_their_rank_among_the_levels():
    levels = ["none", "low", "mid", "high", "top"]
    answers = pd.Categorical(["low", "mid", "top", None], levels, ordered=True)
    data = pd.DataFrame({"town": list("aaab"), "answer": answers})
    assert gower(data) == approx([1 / 6, 3 / 6, 1, 2 / 6, 1, 1])


def test_a_constant_column_adds_zero_to_the_mean():
    assert gower(PEOPLE.assign(year=2024, land="x")) == approx(SUMS / 5)


def test_a_gap_leaves_its_column_out_of_the_pairs_that_it_is_in():
    gappy = PEOPLE.assign(age=[20, None, 60, 50], town=["a", "a", "b", None])
    assert gower(gappy) == approx([1 / 2, 2 / 3, 0.75 / 2, 2 / 2, 1 / 1, 0.25 / 2])


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
def test_numbers_alone_are_manhattan_over_the_ranges(monkeypatch, stored):
    monkeypatch.setattr(blocks, "CELLS", 100)
    data = np.random.default_rng(0).integers(-2, 5, size=(30, 4)) * [1, 10, 100, 0]
    expected = cdist(minmax_scale(data), minmax_scale(data), "cityblock") / 4
    assert read_data(stored(data)).distances_by("gower") == approx(expected)


@pytest.mark.parametrize("measure", [cl.silhouette, cl.cohesion, cl.separation, cl.dunn, cl.dbcv])
def test_every_measure_of_distance_takes_it(monkeypatch, measure):
    monkeypatch.setattr(pairwise, "TILE", 1)
    options = {"dimensions": 3, "ties": "rows"} if measure is cl.dbcv else {}
    expected = measure(squareform(SUMS / 3), CLUSTERS, metric="precomputed", **options)
    assert measure(PEOPLE, CLUSTERS, metric="gower", **options) == approx(expected)
    scores = cl.evaluate(CLUSTERS, PEOPLE, metric="gower")
    assert scores.loc[measure.__name__].item() == measure(PEOPLE, CLUSTERS, metric="gower")
    assert "used every column" in repr(scores)


def test_the_command_takes_it(tmp_path, capsys):
    PEOPLE.assign(cluster=CLUSTERS).to_csv(path := tmp_path / "people.csv", index=False)
    main(["evaluate", str(path), "--clusters", "cluster", "--metric", "gower"])
    expected = metrics.silhouette_score(squareform(SUMS / 3), CLUSTERS, metric="precomputed")
    assert f"{expected:.6f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PEOPLE.assign(age=[1, np.inf, 2, 3]), "infinite numbers in rows 1"),
        ({"a": [1, None, 2, 3], "b": ["x", None, "y", "y"]}, "missing in rows 1"),
        ({"a": [1, None, 2, 3], "b": [None, "x", "y", "y"]}, "no column in which both"),
        (PEOPLE.assign(town=[[1], [2], [3], [4]]), "one plain value"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        cl.silhouette(data, CLUSTERS, metric="gower")


def test_words_have_no_centroid():
    with pytest.raises(ValueError, match="Centroid linkage"):
        cl.separation(PEOPLE, CLUSTERS, linkage="centroid", metric="gower")
