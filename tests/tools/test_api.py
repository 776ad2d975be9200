"""docs/api.md: current, whole, and true as it is printed."""

import ast
import doctest
import re

import numpy as np
import pandas as pd
import pytest

from tools.publish import api

PAGE = api.PAGE.read_text(encoding="utf-8")
each_module = pytest.mark.parametrize("module", api.MODULES, ids=lambda module: module.__name__)


def section(module):
    return PAGE.split(f"\n## {module.__name__}\n")[1].split("\n## ")[0]


def examples(module):
    return re.findall(r"```pycon\n(.*?)```", section(module), re.S)


def test_the_stored_page_has_the_docstrings_of_today():
    assert api.text() == PAGE, "use `python -m tools.publish.api`, or `make refresh`"


@each_module
def test_every_public_name_is_listed_and_used_in_an_example(module):
    names = set(module.__all__) - {"__version__", "formulas"}
    assert names - set(re.findall(r"^(?:\| )?`(?:class )?(\w+)\(", section(module), re.M)) == set()
    steps = doctest.DocTestParser().get_examples("\n".join(examples(module)))
    nodes = (node for step in steps for node in ast.walk(ast.parse(step.source)))
    assert names - {node.id for node in nodes if isinstance(node, ast.Name)} == set()


@pytest.mark.slow  # the quick tests run the same examples where they stand, among private names
@each_module
def test_each_example_runs_with_only_the_imports_that_the_page_names(module):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in examples(module):
        names = {"np": np, "pd": pd, **api.public(module)}
        runner.run(doctest.DocTestParser().get_doctest(example, names, "example", "api.md", 0))
    assert runner.tries and not runner.failures
