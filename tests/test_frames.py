"""Other libraries' DataFrames and Series give what pandas' give."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import courselib as cl
from courselib.frames import as_pandas

PENGUINS = cl.example_path("penguins.csv")


@pytest.mark.parametrize("value", [None, "a.csv", [1], np.ones(2), pd.Series([1]), PENGUINS])
def test_anything_else_is_left_as_it_is(value):
    assert as_pandas(value) is value


def test_each_type_of_column_keeps_its_meaning():
    table = as_pandas(pl.DataFrame({
        "count": [1, None],
        "word": ["a", None],
        "day": [datetime.date(2019, 1, 6), None],
        "vector": [[0.5, 1], [2, 3.5]],
        "level": pl.Series(["low", "high"], dtype=pl.Enum(["low", "high"])),
        "kind": pl.Series(["b", "a"], dtype=pl.Categorical),
    }, strict=False))  # fmt: skip
    assert table.iloc[0].tolist() == [1, "a", pd.Timestamp("2019-01-06"), [0.5, 1], "low", "b"]
    assert table.iloc[1].isna().tolist() == [True] * 3 + [False] * 3
    assert table["level"].max() == "high" and not table["kind"].cat.ordered


@pytest.mark.parametrize("read", [pl.read_csv, pl.scan_csv])
def test_a_table_is_prepared_alike(read):
    mine, expected = cl.prepare(read(PENGUINS, null_values="NA")), cl.prepare(pd.read_csv(PENGUINS))
    pd.testing.assert_frame_equal(mine.data, expected.data)
    assert mine.notes == expected.notes


def test_rows_without_names_pair_by_position_with_rows_that_have_them():
    named = pd.DataFrame({"x": [0, 2, 10, 14]}, list("pqrs"))
    assert cl.sse(named, pl.Series([0, 0, 1, 1])) == 10
    assert cl.sse(pl.DataFrame({"x": [0, 2, 10, 14]}), pd.Series([0, 0, 1, 1], named.index)) == 10
    several = pl.DataFrame({"two": [0, 0, 1, 1], "four": list("abcd")})
    assert cl.evaluate(several, named, measures=["sse"]).loc["sse"].tolist() == [10, 0]
