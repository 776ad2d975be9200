"""Each fast measure is held to its plain form, and the plain forms stay plain."""

import inspect
import math
import subprocess
import sys
from dataclasses import astuple
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

import courselib as cl
from courselib.measures.catalogue import CATALOGUE

each_measure = pytest.mark.parametrize("measure", CATALOGUE.values(), ids=list(CATALOGUE))


def small_case(n, width, kinds):
    """Small whole numbers suit both kinds of measure, and make ties and copies likely."""
    random = np.random.default_rng([n, width, kinds])
    data = random.integers(-kinds, kinds, (n, width))
    data[~data.any(axis=1), 0] = 1  # a cosine needs a direction
    classes, clusters = random.choice(list("ABC")[:kinds], n), random.integers(-1, kinds - 1, n)
    return data.tolist(), classes.tolist(), clusters.tolist()


CASES = [small_case(*size) for size in product([3, 5, 8, 10, 12], [1, 2, 3], [3, 4])]
CASES += [small_case(*size) for size in product([2, 6], [1, 2], [1, 2])]


def arguments(measure, data, classes, clusters):
    options = {"positive": classes[0]} if measure.takes("positive") else {}
    return (classes if measure.is_external else data, clusters), options


def plain_value(measure, given, options):
    """None where the formula divides by zero, or takes the least of nothing."""
    try:
        return measure.plain_form(*given, **options)
    except ZeroDivisionError:
        return None
    except ValueError as error:
        assert "empty" in str(error)
        return None


@each_measure
def test_they_agree_on_small_and_awkward_cases(measure):
    compared = 0
    for case in CASES:
        given, options = arguments(measure, *case)
        plain = plain_value(measure, given, options)
        try:
            fast = measure.function(*given, **options)
        except cl.UndefinedError:
            assert plain in (None, 0, 1)  # such as all singletons
            continue
        if plain is None:  # the fast form has a convention, with a test of its own
            assert measure.low <= fast <= measure.high
            continue
        identical = measure.is_external and cl.rand(*case[1:]) == 1  # may be rounding / rounding
        expected = math.inf if plain > 1e12 else approx(plain, abs=1e-8)  # or 1 / rounding
        assert fast == expected or (identical and fast == 1)
        compared += 1
    assert compared >= len(CASES) / 3


@each_measure
@pytest.mark.parametrize("seed", range(4))
def test_they_agree_on_larger_cases_however_the_data_are_stored(measure, seed):
    random = np.random.default_rng(seed)
    clusters = random.choice([-1, 0, 1, 2], 40, p=[0.1, 0.2, 0.3, 0.4])
    classes = np.where(random.random(40) < 0.7, clusters, 2)
    data = random.normal(size=(40, 4)) * 2 + 3 * clusters[:, None]
    data[:, 1:] *= random.random((40, 3)) < 0.8
    if measure.needs == "nominal":
        data = data.round() % 3
    given, options = arguments(measure, data.tolist(), [2, *classes[1:]], clusters.tolist())
    plain = measure.plain_form(*given, **options)
    forms = [given[0]] if measure.is_external else [data, sparse.csr_matrix(data)]
    if measure.needs == "nominal":
        forms.append(np.array(list("xyz"))[data.astype(int)])
    for form in forms:
        assert measure.function(form, clusters, **options) == approx(plain, abs=1e-8)


def test_pair_counts():
    for _, *labels in CASES:
        assert cl.formulas.pair_counts(*labels) == astuple(cl.pair_counts(*labels))[:4]


@each_measure
def test_a_plain_form_is_short_takes_the_same_arguments_and_can_be_found(measure):
    assert len(inspect.getsource(measure.plain_form).splitlines()) <= 12
    plain, fast = (inspect.signature(f).parameters for f in (measure.plain_form, measure.function))
    assert list(plain) == list(fast)[: 2 + measure.takes("positive")]
    assert f"cl.formulas.{measure.name}??" in measure.function.__doc__


def test_the_folder_runs_on_python_alone():
    code = "import sys; sys.path += sys.argv[1:]\n"
    code += "import formulas; print(formulas.rand([1, 1, 2], [1, 2, 2]))"
    folder = Path(cl.formulas.__file__).parents[1]
    bare = [sys.executable, "-I", "-S", "-B", "-c", code, folder]
    assert float(subprocess.check_output(bare)) == approx(1 / 3)
