"""Each fast measure is held to its plain form, and the plain forms stay plain."""

import inspect
import math
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse

import courselib as cl
from courselib.measures.catalogue import CATALOGUE

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)
each_measure = pytest.mark.parametrize("measure", CATALOGUE.values(), ids=list(CATALOGUE))


@st.composite
def cases(draw):
    """Small whole numbers suit both kinds of measure, and make ties and copies likely."""
    n, width = draw(st.integers(2, 12)), draw(st.integers(1, 3))
    row = st.lists(st.integers(-3, 3), min_size=width, max_size=width).filter(any)
    kinds = row, st.sampled_from("ABC"), st.integers(-1, 2)
    return [draw(st.lists(kind, min_size=n, max_size=n)) for kind in kinds]


def arguments(measure, data, classes, clusters):
    options = {"positive": classes[0]} if measure.takes("positive") else {}
    return (classes if measure.is_external else data, clusters), options


@each_measure
@seeded
@given(cases())
def test_they_agree_on_small_and_awkward_cases(measure, case):
    given, options = arguments(measure, *case)
    try:
        plain = measure.plain_form(*given, **options)
        fast = measure.function(*given, **options)
    except cl.UndefinedError:
        assert measure.plain_form(*given, **options) in (0, 1)  # such as all singletons
    except (ZeroDivisionError, ValueError):
        pass  # 0 / 0, or the least of nothing: the fast form's conventions have their own tests
    else:
        identical = cl.rand(*case[1:]) == 1 and measure.is_external  # may be rounding / rounding
        expected = math.inf if plain > 1e12 else approx(plain, abs=1e-8)  # or 1 / rounding
        assert fast == expected or (identical and fast == 1)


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


@seeded
@given(cases())
def test_pair_counts(case):
    assert cl.formulas.pair_counts(*case[1:]) == astuple(cl.pair_counts(*case[1:]))[:4]


@each_measure
def test_a_plain_form_is_short_takes_the_same_arguments_and_can_be_found(measure):
    assert 5 <= len(inspect.getsource(measure.plain_form).splitlines()) <= 12
    plain, fast = (inspect.signature(f).parameters for f in (measure.plain_form, measure.function))
    assert list(plain) == list(fast)[: 2 + measure.takes("positive")]
    assert f"cl.formulas.{measure.name}??" in measure.function.__doc__


def test_the_folder_runs_on_python_alone():
    code = "import sys; sys.path += sys.argv[1:]\n"
    code += "import formulas; print(formulas.rand([1, 1, 2], [1, 2, 2]))"
    folder = Path(cl.formulas.__file__).parents[1]
    bare = [sys.executable, "-I", "-S", "-B", "-c", code, folder]
    assert float(subprocess.check_output(bare)) == approx(1 / 3)
