"""Practice problems, for every measure in the catalogue."""

from functools import partial
from math import log

import numpy as np
import pytest
from scipy import stats

import courselib as cl
from courselib.exercises import check, hint, practice, solution
from courselib.measures.catalogue import CATALOGUE

SEEDS = range(12)
OPTIONS = {"A as positive": {"positive": "class A"}, "acuity of 0.1": {"acuity": 0.1}}


def score_as_asked(problem):
    """From the table and the words that the student is shown."""
    table = problem.table
    options = next((value for words, value in OPTIONS.items() if words in str(problem)), {})
    if "cluster" in table:
        return problem.measure.function(table.drop(columns="cluster"), table["cluster"], **options)
    cells = table.stack()
    return problem.measure.function(*zip(*cells.index.repeat(cells), strict=True), **options)


@pytest.mark.parametrize("name", CATALOGUE)
def test_problems_are_small_and_reward_only_the_right_answer(name):
    problems = [practice(CATALOGUE[name].function, seed=seed) for seed in SEEDS]
    assert len({problem.table.to_csv() for problem in problems}) > len(SEEDS) / 2
    for problem in problems:
        right = score_as_asked(problem)
        assert problem.table.size <= 24
        assert check(problem, round(right, 2))
        assert f"{right:.6f}" in str(solution(problem))
        assert not check(problem, ...) and not check(problem, 0) and not check(problem, 1)
        assert problem.worked.slips
        for slip, value in problem.worked.slips.items():
            assert slip in check(problem, round(value, 2)).slip


def test_slips_are_recognised_in_practice():
    problem = practice(cl.entropy, seed=7)
    counts = problem.table.to_numpy()
    in_nats = np.average(stats.entropy(counts), weights=counts.sum(axis=0))
    assert check(problem, in_nats / log(2))
    assert "natural logarithm" in check(problem, in_nats).slip


def test_a_seed_repeats_a_problem_and_a_fresh_one_shows_its_seed():
    fresh = [practice(cl.sse) for _ in range(5)]
    assert len({str(problem) for problem in fresh}) > 1
    assert f"seed {fresh[0].seed}" in str(fresh[0])
    assert str(practice("sse", seed=np.int64(fresh[0].seed))) == str(fresh[0])


def test_the_solution_is_folded_and_no_hint_gives_it_away():
    problem = practice(cl.mdl, seed=1)
    value = f"{score_as_asked(problem):.6f}"
    question, folded = problem._repr_html_().split("<details")
    assert value in folded
    assert " open" not in folded.partition(">")[0]
    assert value not in question + str(problem) + "".join(str(hint(problem)) for _ in range(5))


@pytest.mark.parametrize(
    ("measure", "seed", "cause"),
    [
        (len, 0, "not one of the course's measures"),
        (cl.sse, "abc", "whole number"),
        (partial(cl.mdl, n_labels=5), 0, "plain cl.mdl"),
    ],
)
def test_bad_requests_name_the_cause(measure, seed, cause):
    with pytest.raises(ValueError, match=cause):
        practice(measure, seed=seed)
