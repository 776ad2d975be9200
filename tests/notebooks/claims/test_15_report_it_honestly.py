import io
import re
from contextlib import redirect_stdout
from functools import cache
from math import ceil, log10

import diptest
import numpy as np
import pandas as pd
import pytest
from scipy.stats import skew, ttest_ind
from sklearn.cluster import KMeans
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import courselib as cl
from tests.support.lessons import lesson, output_text, prose, read
from tests.support.running import run_cells

slow, each_seed = pytest.mark.slow, pytest.mark.parametrize("seed", range(10))
TEXT = prose(lesson(15))
CODE, PRINTED = (re.search(f"```{kind}\n(.*?)```", TEXT, re.S)[1] for kind in ("python", "text"))


@cache
def start():
    return run_cells(15, "customers")


@cache
def penguins():
    names = run_cells(15, "methods")
    return names.penguins[names.columns], names.methods, names.penguins["species"]


def quoted():
    p = start().test.pvalue
    assert p < 1e-85
    yield f"among our {len(start().customers)} customers"
    yield "$p < 10^{-85}$"
    yield f"`{p:.0e}` is Python for ${f'{p:.0e}'[0]} \\times 10^{{{ceil(log10(p)) - 1}}}$"
    yield "$p \\le 0.05$ on about 5 in 100"
    on_visits = start().t_test(start().customers["visits"], start().types).pvalue
    yield f"It is below {10 ** ceil(log10(on_visits))}"
    yield "`rounds=60`"

    # The report quotes what the model answer prints, which a test below holds to its code.
    yield PRINTED
    table = load_breast_cancer().data
    yield f"all {len(table)} tumours, in all {table.shape[1]} columns"
    search, _, counts, stability, first, second, outside = (
        re.findall(r"\d[\d.]*", line) for line in PRINTED.splitlines()
    )
    yield f"won, with {search[1]}"
    yield "{}, {}, {} and {}".format(*counts)
    yield f"adjusted Rand index of {stability[0]}"
    yield f"has {first[0]} tumours with large, indented nuclei (median radius {first[1]})"
    yield f"the other {second[0]} with small, smooth ones (median radius {second[1]})"
    yield f"{first[3]} are malignant, and in the second {second[3]}"
    yield f"(adjusted Rand index {outside[0]})"


@slow
def test_the_model_answer_prints_what_the_lesson_says_and_needs_no_courselib():
    given, output = run_cells(15, "project-data"), io.StringIO()
    with redirect_stdout(output):
        exec(CODE, {"table": given.table, "diagnosis": given.diagnosis})
    assert output.getvalue() == PRINTED and "courselib" not in CODE


@slow
def test_the_tumours_have_long_tails_and_no_valley():
    table = load_breast_cancer().data
    assert (skew(table) > 0.4).all()
    for data in (scale(table), scale(np.log(table + 0.01))):
        first, second = KMeans(2, n_init=10, random_state=0).fit(data).cluster_centers_
        assert diptest.diptest(data @ (first - second))[1] > 0.2


@each_seed
def test_a_tail_alone_raises_the_silhouette(seed):
    random = np.random.default_rng(seed)
    normal = 0.6 * (random.normal(size=(300, 1)) + 0.5 * random.normal(size=(300, 5)))
    plain, tailed = (silhouette_score(x, start().k_means(x)) for x in (normal, np.exp(normal)))
    assert tailed > plain


@each_seed
def test_any_random_customers_pass_the_t_test_and_more_of_them_more_surely(seed):
    def smallest_p(n):
        data = np.random.default_rng(seed).random((n, 2))
        labels = KMeans(2, n_init=1, random_state=seed).fit_predict(data)
        return ttest_ind(data[labels == 0], data[labels == 1], equal_var=False).pvalue.min()

    assert smallest_p(900) < smallest_p(300) < 1e-30


@slow
@each_seed
def test_only_the_tests_that_dip_twice_make_type_one_errors(seed):
    (cell,) = (cell for cell in read(lesson(15)).cells if cell.id == "false-alarms")
    names = vars(start()) | {"random": np.random.default_rng(seed)}
    exec(cell.source, names)
    coin, same_rows, new_rows, unseen = names["errors"]
    assert same_rows == new_rows == 100 and max(coin, unseen) <= 12
    assert "k-means: 100" in output_text(cell)


@slow
@each_seed
def test_references_pass_the_petals_and_not_the_customers(seed):
    random = np.random.default_rng(seed)

    def as_good(data):
        def largest_t(x):
            labels = KMeans(2, n_init=2, random_state=seed).fit_predict(x)
            return abs(ttest_ind(x[labels == 0], x[labels == 1], equal_var=False).statistic).max()

        box = data.min(axis=0), data.max(axis=0), data.shape
        real = largest_t(data)
        return sum(largest_t(random.uniform(*box)) >= real for _ in range(19))

    assert as_good(load_iris().data[:, [2]]) == 0 < as_good(start().customers.to_numpy())


@slow
@each_seed
def test_the_comparison_ends_the_same_way_with_other_seeds(seed):
    birds, methods, species = penguins()
    both = [cl.adjusted_rand, cl.silhouette]
    table = cl.compare(birds, methods, classes=species, measures=both, rounds=10, seed=seed)
    index, silhouette = (pd.DataFrame(table).xs(m.__name__, level="measure") for m in both)
    order = ["k-means, raw units", "single linkage", "k-means", "mixture"]
    assert index["mean"].sort_values().index.tolist() == order
    gains = index["mean"][["k-means, raw units", "k-means", "mixture"]].diff()
    assert gains["k-means"] > 2 * gains["mixture"]
    assert silhouette["mean"].idxmax() == order[0]
    rounds = table.scores.xs("adjusted_rand", axis=1, level="measure")
    assert sum(rounds["mixture"] > rounds["k-means"]) >= 8


@slow
def test_what_the_reader_sees_with_more_rounds_and_with_the_silhouette():
    birds, methods, species = penguins()
    few, many = (
        cl.compare(birds, methods, classes=species, measures=[cl.adjusted_rand], rounds=n)
        for n in (20, 60)
    )
    growth = ((many["mean"] - many["low"]) / (few["mean"] - few["low"])).droplevel("measure")
    assert growth.min() > 0.9 and growth["mixture"] > 1.5

    internal = cl.compare(birds, methods, measures=[cl.silhouette])
    assert internal.winners == {"silhouette": None}
    assert internal.scores.std().idxmax()[0] == "single linkage"
