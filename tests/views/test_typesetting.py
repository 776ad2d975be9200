"""Markdown and LaTeX: directions and notes go along, and users' text stays text."""

import io

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import courselib as cl
from courselib.measures.catalogue import CATALOGUE
from tests.support.measuring import TRICKY

d = cl.load_departments()
AWKWARD = [*TRICKY, "a|b", "*x* _y_ `z`", "50% & #1 ~ ^", "[link](x) &amp;"]


def rendered(markdown):
    return BeautifulSoup(MarkdownIt("js-default", {"html": True}).render(markdown), "html.parser")


def rivals():
    return cl.evaluate(d.binary[["offers", "students"]], classes=d.classes)


def test_an_evaluation_as_markdown():
    page = rendered(rivals().to_markdown())
    rows = {row.td.text: row.find_all("td")[1:] for row in page.tbody.find_all("tr")}
    assert [cell.text for cell in rows["Entropy"]] == ["entropy", "lower ↓", "0.8782", "0.8692"]
    assert [bool(cell.strong) for cell in rows["Entropy"]] == [False, False, False, True]
    assert all(remark in page.text for remark in rivals().remarks()) and rivals().remarks()


def test_an_evaluation_as_latex():
    latex = rivals().to_latex()
    assert r"Entropy & lower $\downarrow$ & 0.8782 & \textbf{0.8692} \\" in latex
    assert r"log\_likelihood" in latex and "data were not given" in latex


def test_an_export_has_every_clustering():
    result = cl.evaluate({f"c{at}": [0, 1] for at in range(15)}, classes=[0, 1])
    assert "c14" in result.to_markdown() and "c14" in result.to_latex()


def test_pandas_options_give_pandas_table_and_a_file_can_be_named(tmp_path):
    result, opened = rivals(), io.StringIO()
    options = {"float_format": "%.2f", "caption": "Scores"}
    assert result.to_latex(**options) == pd.DataFrame(result).to_latex(escape=True, **options)
    assert result.to_markdown(floatfmt=".1f") == pd.DataFrame(result).to_markdown(floatfmt=".1f")
    assert result.to_markdown(tmp_path / "a.md") is None and result.to_latex(buf=opened) is None
    assert (tmp_path / "a.md").read_text(encoding="utf-8") == result.to_markdown()
    assert opened.getvalue() == result.to_latex()


def test_a_working_keeps_its_steps_and_formulas():
    working = cl.explain(cl.recall(list("AAB"), [0, 0, 1], positive="A"))
    formula = r"\frac{\textrm{TP}}{\textrm{TP} + \textrm{FN}} = \frac{2}{2 + 0} = 1.000000"
    for text in (working.to_markdown(), working.to_latex()):
        assert "Recall = 1.000000 (higher is better)" in text and formula in text
        assert "how many were found?" in text


def test_users_text_stays_text_in_markdown():
    page = rendered(cl.show(pd.DataFrame({"<i>": AWKWARD}, AWKWARD)).to_markdown())
    assert [cell.text for cell in page.find_all("td")] == np.repeat(AWKWARD, 2).tolist()
    assert not page.find(["b", "i", "em", "a", "code", "script"])


def test_users_text_stays_text_in_latex():
    latex = cl.show(pd.Series([1, 2], [r"50% & $x_1$ \oops{", "[#~^<]"])).to_latex()
    assert r"50\% \& \$x\_1\$ \textbackslash{}oops\{ & 1 \\" in latex
    assert r"{[}\#\textasciitilde{}\textasciicircum{}$<$] & 2 \\" in latex


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_symbol_of_a_working_has_its_latex(name):
    result = cl.evaluate({"k3": d.kmeans["k3"]}, d.binary, d.classes, positive="A", measures=[name])
    assert cl.explain(result.scores["k3"][name]).to_latex().isascii()
