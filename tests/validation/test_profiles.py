import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import silhouette_samples

import courselib as cl

penguins = cl.prepare(cl.example_path("penguins.csv"), ignore=["year"])
web, d = cl.load_web_collection(), cl.load_departments()


def test_clusters_are_described_in_the_original_units_and_by_their_words():
    found = cl.describe(penguins, penguins.classes)
    assert found["size"].to_dict() == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}
    means = penguins.unscaled["body_mass_g"].groupby(penguins.classes == "Gentoo").mean()
    said = found.loc["Gentoo", "marked by"]
    assert f"high body_mass_g ({means[True]:,.0f} against {means[False]:,.0f})" in said
    assert "island = Biscoe (100% against 20%)" in said  # 44 of the other 219


def test_a_term_that_is_everywhere_marks_nothing():
    counts = csr_array([[9, 1, 0], [9, 1, 0], [9, 0, 1], [9, 0, 1]])
    found = cl.describe(counts, list("aabb"), terms=["the", "cat", "dog"])
    assert found["marked by"].tolist() == ["cat", "dog"]
    assert "terms=" in str(cl.describe(counts, list("aabb")))
    assert "xml" in cl.describe(web, web.classes).loc["markup", "marked by"]


@pytest.mark.parametrize("clusters", [[0, 0, 0, 0], [0, 1, 1, 0]])
def test_nothing_is_made_up_where_nothing_differs(clusters):
    table = pd.DataFrame({"x": [1, 2, 3, 4], "same": 0.1, "word": list("aabb")})
    assert set(cl.describe(table, clusters)["marked by"]) == {"nothing stands out"}


def test_misfits_are_the_lowest_silhouettes_by_name():
    each = silhouette_samples(cl.tfidf(web.counts), web.classes, metric="cosine")
    expected = pd.Series(each, web.classes.index).nsmallest(10)
    assert cl.misfits(web, web.classes)["silhouette"].to_dict() == pytest.approx(expected.to_dict())


def test_a_row_put_in_the_wrong_cluster_is_sent_back():
    table = pd.DataFrame({"x": [0, 1, 10, 11, 20, 21, 22]}, list("abcdefg"))
    worst = cl.misfits(table, pd.Series(list("LLMMRRL"), table.index)[::-1]).iloc[0]
    assert (worst.name, worst["cluster"], worst["nearest"]) == ("g", "L", "R")


FINDINGS = {
    "shuffle_test": lambda: cl.shuffle_test(d.classes, d.binary["offers"], cl.nmi, rounds=9),
    "no spread": lambda: cl.shuffle_test(d.classes, [0] * 20, cl.accuracy, rounds=9),
    "difference": lambda: cl.difference(d.classes, d.classes, d.classes, cl.nmi, rounds=9),
    "gap": lambda: cl.structure_test(d.tfidf, rounds=3),
    "association": lambda: cl.structure_test(d.binary, rounds=3),
    "choose_k": lambda: cl.choose_k(np.array([1, 1, 5, 5, 9, 9]), rounds=2),
    "stability": lambda: cl.stability(d.tfidf, "<b>" + d.classes.astype(str), rounds=3),
    "describe": lambda: cl.describe(d.binary, "<b>" + d.classes.astype(str)),
    "misfits": lambda: cl.misfits(d.tfidf, "<b>" + d.classes.astype(str)),
}


@pytest.mark.parametrize("make", FINDINGS.values(), ids=list(FINDINGS))
def test_each_result_draws_itself_shows_its_working_and_repeats(make):
    result = make()
    page, working = result._repr_html_(), cl.explain(result)
    assert '<img src="data:image/png' in page and 'alt=""' not in page
    assert "<b>A" not in page + working._repr_html_()
    assert "\n2. " in str(working)
    assert str(make()) == str(result)
