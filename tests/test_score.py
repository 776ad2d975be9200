"""What a Score keeps: the working that is shown, and nothing of the user's."""

import pickle
import tracemalloc

import numpy as np
import pytest

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import MB

each_measure = pytest.mark.parametrize("measure", CATALOGUE.values(), ids=list(CATALOGUE))


def score(measure, data, clusters):
    options = {"positive": 1} if measure.takes("positive") else {}
    return measure.function(data[:, 0] if measure.is_external else data, clusters, **options)


def test_two_hundred_description_lengths_of_a_2_mb_table_fit_in_50_mb():
    data = np.random.default_rng(0).integers(2, size=(25_000, 10))
    cl.mdl(data[:2], [0, 1])  # whatever it imports is not the Score's
    tracemalloc.start()
    try:
        scores = [cl.mdl(data, data[:, at]) for at in range(4)]
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held / len(scores) < 50 * MB / 200


@each_measure
@pytest.mark.parametrize("k", [2, 100])
def test_no_score_holds_a_copy_of_the_table(measure, k):
    data = np.random.default_rng(0).integers(1, 3, size=(200, 500)).astype(float)
    assert len(pickle.dumps(score(measure, data, np.arange(200) % k))) < data.nbytes / 20


@each_measure
def test_a_score_is_not_changed_by_editing_its_arguments_later(measure):
    def arguments():
        return np.array([[1.0, 2], [1, 3], [4, 1], [5, 1], [1, 1]]), np.array([0, 0, 1, 1, 0])

    data, clusters = arguments()
    result = score(measure, data, clusters)
    data[:], clusters[:] = 7, [1, 0, 0, 0, 1]
    assert str(cl.explain(result)) == str(cl.explain(score(measure, *arguments())))
