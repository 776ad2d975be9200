"""Things that are passed as labels, and are not."""

import numpy as np
import pandas as pd
import pytest

import courselib as cl


@pytest.mark.parametrize("stored", [list, np.array, pd.Series])
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([0.91, 0.87, 0.12, 0.33], "probabilities.*argmax"),
        ([0, 0, 0.2, 1] * 25, "probabilities.*argmax"),
        ([5.1, 4.9, 7.0, 6.4], "measurements.*pd.cut"),
    ],
)
def test_fractions_get_a_warning_at_the_users_own_line(stored, values, cause):
    with pytest.warns(UserWarning, match=f"The clusters look like {cause}") as caught:
        cl.accuracy(list("aabb") * (len(values) // 4), stored(values))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "labels", [[0.0, 0.0, 1.0, 1.0], [0.5, 0.5, 2, 2], ["0.1", "0.1", "x", "x"]]
)
def test_whole_numbers_doses_and_words_are_labels(labels):
    assert cl.accuracy(list("aabb"), labels) == 1


def test_a_table_of_probabilities_is_refused_with_the_cure():
    with pytest.raises(ValueError, match=r"predict_proba.*argmax"):
        cl.accuracy(list("ab"), np.array([[0.9, 0.1], [0.2, 0.8]]))
