from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import chisquare

import courselib as cl
from benchmarks import families
from benchmarks.structure import real_data
from courselib.validation.clusterable import read_points
from courselib.validation.joining import shallowest
from courselib.validation.links import Links
from courselib.validation.search import by_luck
from courselib.validation.straight import dips
from courselib.validation.structureless import references, swapped

BLOBS = families.blobs(8)(np.random.default_rng(0), 90)


def finds(data, **options):
    return cl.structure_test(data, rounds=19, **options).beats_luck


def test_a_sample_of_the_benchmark_raises_few_false_alarms():
    alarms = [
        name
        for name, family in families.STRUCTURELESS.items()
        for seed in range(2)
        if finds(family(np.random.default_rng([100, seed]), 100), seed=seed)
    ]
    assert len(alarms) <= 5, alarms  # of 38; a true rate of 5% exceeds that once in 100


@pytest.mark.parametrize("family", families.TO_FIND.values(), ids=list(families.TO_FIND))
def test_three_blobs_five_sigma_apart_are_found(family):
    assert sum(finds(family(np.random.default_rng(seed), 200)) for seed in range(4)) >= 3


@pytest.mark.slow
def test_real_clusters_are_found():
    assert [name for name, data in real_data().items() if not finds(data)] == []


def test_groups_among_words_are_found_but_only_as_association():
    words = families.answers(np.random.default_rng(0), 100, loyalty=0.6)
    said = str(cl.structure_test(words, rounds=19))
    assert said.startswith("Association found") and "gradient" in said


@pytest.mark.parametrize("data", [cl.load_departments().binary, np.arange(100)])
def test_the_wording_claims_no_absence_of_clusters(data):
    said = str(cl.structure_test(data, rounds=19))
    assert said.startswith("No gap found") and "no clusters" not in said.lower()


@pytest.mark.parametrize("shape", families.SHAPES.values(), ids=list(families.SHAPES))
def test_curved_groups_are_found(shape):
    assert finds(shape(np.random.default_rng(0), 500)[0])


@pytest.mark.parametrize("data", [[1, 2, 101, 102] * 30, [[1.5, 2.5], [8.5, 9.5]] * 30])
def test_ties_hide_no_gap(data):
    assert cl.structure_test(data).beats_luck


@pytest.mark.parametrize("steps", [[1, 2, 3, 4, 5], [1, 2, 5, 10, 20]])
def test_the_steps_of_a_scale_are_no_gap(steps):
    assert not cl.structure_test(steps * 30).beats_luck


def test_a_reference_is_searched_at_every_cut():
    line = np.sort(np.random.default_rng([0, 0, 100]).random(100))
    links, places = Links(line[:, None]), np.arange(100)
    deepest = max(shallowest(links, (places > cut) * 1) for cut in range(99))
    assert by_luck(100, 0, 0) == pytest.approx(deepest, abs=0.15)


def test_the_valley_counts_whatever_is_in_the_tube():
    line = np.c_[[-1, 0, 1, 6, 11, 12, 13, 6], [0, 0, 0, 0, 0, 0, 0, 50.0]]
    assert dips(line, np.array([0, 0, 0, -1, 1, 1, 1, -1]))[0] == (0, 1, 3, 1, 3)


def test_swaps_keep_every_total_and_favour_no_table():
    random, table = np.random.default_rng(0), sparse.csr_array([[1.0, 1, 0], [0, 0, 1], [1, 0, 0]])
    seen = Counter()
    for _ in range(300):
        for _ in range(3):
            table = swapped(table, random)
        assert table.sum(axis=1).tolist() == [2, 1, 1] == table.sum(axis=0).tolist()
        seen[table.toarray().tobytes()] += 1
    assert len(seen) == 5  # all that have these totals
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_reference_for_words_keeps_each_columns_values():
    words = pd.DataFrame({"a": list("xxxyy"), "b": list("pqrrr")})
    made = next(references(read_points(words), np.random.default_rng(0))).table.values
    assert ["".join(sorted(made[column])) for column in made] == ["xxxyy", "pqrrr"]


FORMS = {
    "constant": np.c_[BLOBS, np.ones(90)],
    "outliers": np.r_[BLOBS, [[500, 500], [-300, 40]]],
    "tiny": BLOBS * 1e-6 + 1000,
    "rounded": BLOBS.round(),
    "sparse": sparse.csr_array(BLOBS),
    "mixed": pd.DataFrame(BLOBS).assign(name="x"),
}


@pytest.mark.parametrize("data", FORMS.values(), ids=list(FORMS))
def test_the_form_of_a_table_hides_no_gap(data):
    assert str(cl.structure_test(data, rounds=19)).startswith("Gap found")


def test_a_yes_or_no_column_makes_no_gap():
    random = np.random.default_rng(1)
    assert not finds(np.c_[random.normal(size=200), 3 * random.integers(2, size=200)])


def test_copies_of_a_row_count_once_unless_the_scales_are_coarse():
    once, copied = (cl.structure_test(np.repeat(BLOBS, n, axis=0), rounds=1) for n in (1, 10))
    assert copied.observed == once.observed and "810 rows" in str(copied)
    assert "copies" not in str(cl.structure_test((BLOBS / 4).round(), rounds=1))


def test_a_large_table_is_sampled_and_says_so():
    test = cl.structure_test(np.random.default_rng(1).random((5000, 2)), rounds=1)
    assert "sample of 4,000 of the 5,000 rows" in str(test)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([1, 2, 3], {}, "at least 4 rows"),
        ([7] * 9, {}, "rows are equal"),
        ([1, 2, np.nan, 4], {}, "missing"),
        (sparse.eye_array(9), {}, "share anything"),
        (BLOBS, {"ks": 3}, "must list"),
        (BLOBS, {"ks": [1]}, "at least 2"),
        (BLOBS, {"ks": [90]}, "from 1 to 89"),
        (BLOBS, {"rounds": 0}, "rounds"),
    ],
)
def test_bad_input_names_its_cause(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        cl.structure_test(data, **options)
