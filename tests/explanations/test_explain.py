"""`explain`: its heading, its length, and users' text."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from sklearn import metrics

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import MB, TRICKY, blobs, traced

d = cl.load_departments()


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


@pytest.mark.parametrize("measure", [cl.accuracy, cl.f_measure, cl.entropy, cl.adjusted_rand])
def test_the_working_of_many_classes_is_abridged(measure):
    classes = np.arange(200_000)
    score = measure(classes // 2, classes // 3)
    working, peak = traced(lambda: cl.explain(score)._repr_html_())
    assert len(working) < 200_000 and peak < 20 * MB


def test_a_long_silhouette_shows_the_worst_rows():
    data, clusters = blobs(200, k=3)
    names = np.array([f"page{row}" for row in range(200)])
    text = str(cl.explain(cl.silhouette(pd.DataFrame(data, names), clusters)))
    shown = [line.split() for line in text.splitlines() if "page" in line]
    widths = metrics.silhouette_samples(data, clusters)
    worst = np.argsort(widths)[:24]
    assert [row[:2] for row in shown] == [[names[at], str(clusters[at])] for at in worst]
    assert [float(row[-1]) for row in shown] == approx(widths[worst], abs=1e-4)
    assert "176 more rows" in text


def heading(score, **options):
    return str(cl.explain(score, **options)).splitlines()[0]


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_working_says_which_clustering_it_is_about(name):
    entry, offers = CATALOGUE[name], d.binary["offers"].iloc[::-1]
    options = {"positive": "A"} if entry.takes("positive") else {}
    score = entry.function(d.classes if entry.is_external else d.binary, offers, **options)
    assert heading(score).endswith("is better), for offers")
    assert heading(score, about="H1").endswith(", for H1")
    assert " for &lt;H1&gt;" in cl.explain(score, about="<H1>")._repr_html_()


def test_evaluate_names_a_working_after_its_column_and_a_default_name_is_left_out():
    result = cl.evaluate({"halves": [0, 0, 1, 1]}, [0, 1, 5, 6], list("aabb"))
    assert all(heading(score).endswith("for halves") for score in result.scores["halves"].values())
    assert heading(cl.sse(d.tfidf, cl.kmeans(d.tfidf, 2))).endswith("(lower is better)")
