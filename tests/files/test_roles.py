"""Which columns only identify the rows."""

import pandas as pd
import pytest

from courselib.files.roles import roles_of


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("customer_id", [17, 4, 90, 3, 55], "row numbers"),
        ("customer_no", [17, 4, 90, 3, 55], "row numbers"),
        ("CustomerID", [17, 4, 90, 3, 55], "row numbers"),
        ("Unnamed: 0", [0, 1, 2, 3, 4], "row numbers"),
        ("serial", [3, 1, 2, 5, 4], "row numbers"),
        ("Number", [25, 33, 560, 825], "doubtful"),
        ("X", [1, 2, 3, 4, 5, 6], "row numbers"),
        ("who", list("abcde"), "names"),
        ("review", [f"The {thing} was very good" for thing in "abcde"], "texts"),
        ("remarks", [None] * 5, "empty"),
        ("Number", [825, 560, 25, 33], "doubtful"),
        ("x", [1, 2, 3, 4, 5], "doubtful"),
        ("year", [2001, 2002, 2003, 2004, 2005], "doubtful"),
        ("shop_id", [7, 8, 9] * 3, "doubtful"),
        ("Column1", [571, 90, 1768, 3, 55], "row numbers"),
        ("matriculated", range(1001, 1031), "row numbers"),
        ("shop_id", [7, 80, 9, 31, 2] * 3, "codes"),
        ("ZIP", [10115, 80331, 20095, 50667, 70173] * 3, "codes"),
        ("firm", sorted([*range(1, 11)] * 4), "codes"),
        ("year", [*range(1935, 1955)] * 3, "codes"),
        ("year", ([*range(1935, 1955)] * 9)[3:], "codes"),
        ("Obs", [*range(40, 20, -1), *range(1, 18)], "row numbers"),
        ("rating", sorted([*range(1, 11), 4, 4, 9]), None),
        ("age", sorted([*range(18, 60), 30, 30]), None),
        ("education_num", [13, 9, 7, 13, 14, 5, 9, 14, 13, 10, 13, 13], None),
        ("x", sorted([*range(12)] * 12), None),
        ("acid", [17, 4, 90, 3, 55], None),
        ("casino", [17, 4, 90, 3, 55], None),
        ("number", [0, 1, 1, 0, 1], None),
        ("colour", list("aabbc"), None),
        (7, pd.array([17, 4, 90, 3, 55], dtype="uint8"), None),
    ],
)
def test_identifiers_are_told_from_attributes(name, cells, role):
    assert roles_of(pd.DataFrame({name: cells, "size": 0.5})).get(name) == role


def test_x_beside_y_may_be_a_coordinate():
    assert roles_of(pd.DataFrame({"X": range(1, 7), "Y": 0.5})) == {"X": "doubtful"}
