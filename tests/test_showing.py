"""`evaluate`, `explain`, the figures, and what importing them costs."""

import base64
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx

import courselib as cl
from courselib import plots
from courselib.measures.catalogue import CATALOGUE

d = cl.load_departments()
TRICKY = ["<b>x</b>", "$x$", "=1+1", r"$\oops{$", "<script>alert(1)</script>", "[a // b]"]


def test_importing_courselib_loads_nothing_heavy():
    heavy = {"matplotlib", "ipywidgets", "sklearn", "IPython"}
    code = f"import sys, courselib; print(sorted(set(sys.modules) & {heavy}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_evaluate_has_a_row_per_measure_and_a_column_per_clustering():
    result = cl.evaluate(d.binary[["offers", "students"]], d.binary, d.classes, positive="A")
    assert isinstance(result, pd.DataFrame) and result.index.tolist() == list(CATALOGUE)
    assert result.loc["entropy"].tolist() == approx([0.878176, 0.869204], abs=1e-6)
    assert result.loc["mdl"].tolist() == approx([186.205, 182.977], abs=1e-3)
    assert "*0.8692" in repr(result) and "*0.8782" not in repr(result)


def test_evaluate_says_what_does_not_apply_and_why():
    result = cl.evaluate(d.classes, d.tfidf)
    assert "hold fractions" in result.skipped["mdl"]
    assert "classes were not given" in result.skipped["entropy"]
    assert set(result.index) | set(result.skipped) == set(CATALOGUE)
    assert "hold fractions" in repr(result) and "hold fractions" in result._repr_html_()


def test_evaluate_says_why_normal_category_utility_is_zero():
    assert "less than its acuity" in repr(cl.evaluate(d.classes, d.tfidf))
    assert "less than its acuity" not in repr(cl.evaluate(d.classes, d.tfidf * 10))


def test_evaluate_leaves_a_gap_where_one_clustering_has_no_score():
    result = cl.evaluate({"one": [0] * 4, "two": [0, 0, 1, 1]}, [0, 1, 10, 11])
    assert result.loc["silhouette"].tolist() == approx([np.nan, 0.899749], abs=1e-6, nan_ok=True)
    assert "No silhouette for one" in repr(result)


def test_evaluate_passes_on_options():
    h1 = cl.hypothesis(d.binary, ["science", "research"]).clusters
    result = cl.evaluate(h1, d.binary, measures=[partial(cl.mdl, n_labels=2)])
    assert result.iloc[0, 0] == approx(151.733, abs=1e-3)


def test_evaluate_refuses_labels_that_do_not_fit():
    with pytest.raises(ValueError, match="20 rows"):
        cl.evaluate([0, 1], d.binary)


def test_explain_lays_out_the_slides_steps():
    h1 = cl.hypothesis(d.binary, ["science", "research"], classes=d.classes).clusters
    explanation = cl.explain(cl.mdl(d.binary, h1, n_labels=2))
    page = BeautifulSoup(explanation._repr_html_(), "html.parser").get_text()
    for step in ["C(12, 9)", "8.78136", "4 × log₂ C(9, 6)", "37.084", "114.64", "151.733"]:
        assert step in str(explanation) and step in page


@pytest.mark.parametrize("measure", CATALOGUE.values(), ids=list(CATALOGUE))
def test_users_text_stays_text_in_explanations(measure):
    data = pd.DataFrame(np.eye(6) + 1, index=TRICKY, columns=TRICKY)
    labels = pd.Series(TRICKY[:3] * 2, index=TRICKY)
    options = {"positive": TRICKY[0]} if measure.takes("positive") else {}
    score = measure.function(labels if measure.is_external else data, labels, **options)
    page = BeautifulSoup(cl.explain(score)._repr_html_(), "html.parser")
    assert "<b>x</b>" in page.get_text() and not page.find("script")
    assert not any("$x$" in piece for piece in page.strings), "MathJax would typeset it"


def test_a_long_explanation_is_abridged():
    labels = np.arange(5_000)
    text = str(cl.explain(cl.f_measure(labels, labels)))
    assert "4,976 more rows" in text and len(text.splitlines()) < 150


def figures():
    data = pd.DataFrame(np.eye(6) + 1, index=TRICKY, columns=TRICKY)
    labels = pd.Series(TRICKY[3:5] * 3, index=TRICKY)
    return {
        "heatmap": lambda: plots.heatmap(data, labels),
        "scatter": lambda: plots.scatter(data, labels, errors=True),
        "tree": lambda: plots.tree(cl.agglomerate(data)),
        "silhouettes": lambda: plots.silhouettes(cl.silhouette(data, labels)),
        "curves": lambda: plots.curves(data, "y"),
        "panels": lambda: plots.panels(data.iloc[:, 2:4].reset_index(drop=True)),
        "bars": lambda: plots.bars(data, "x"),
        "histogram": lambda: plots.histogram([1, 2, 2], "x", "y", marks={TRICKY[3]: 2}),
        "class_mix": lambda: plots.class_mix(labels, labels),
        "pair_grid": lambda: plots.pair_grid(labels, labels),
    }


@pytest.mark.parametrize("name", plots.__all__)
def test_figures_draw_users_text_as_it_is(name):
    picture = figures()[name]()
    bundle, _ = picture._repr_mimebundle_()  # would raise if $\oops{$ were taken for a formula
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert TRICKY[3] in {
        text.get_text() for text in picture.figure.findobj(lambda a: hasattr(a, "get_text"))
    }


def test_the_drawn_tree_has_the_slides_nodes():
    (axes,) = plots.tree(cl.agglomerate(d.tfidf)).figure.axes
    labels = {text.get_text() for text in axes.texts}
    assert len(labels) == 19 and {"9 [5.444]", "14 [5.401]", "19 [1.992]"} <= labels
