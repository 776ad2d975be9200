"""Every student's data is small, free of ties, and the same in every release."""

import functools
import hashlib
from collections import Counter
from fractions import Fraction
from math import comb, log2

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import entropy

import courselib as cl
from courselib.homework import Sheet
from courselib.homework.data import TOPICS, draw_table

IDS = [f"s{number:03}" for number in range(1000)]

# A course draws its data again whenever it grades. If one of these changes, the work that
# students have handed in is marked wrong: mend the code, and leave these alone.
PINNED = {  # for the first 25 students, and for all
    "similarity": ["7c1971659da87f5d", "c127ff97a461e32d"],
    "probabilistic": ["a441da2b69c99378", "1e02f86a9123fdb2"],
    "mdl": ["44366cfd6d4fb3cf", "2bd77edcaa7d243b"],
    "classes": ["f680812c2c8a3883", "616a1c1fd0652876"],
    "structure": ["3deb030e0726ece7", "30e5736e2f471f23"],
    "stripes": ["008e98a36b72b5b7", "e8eee5e76a4aa6d2"],
    "similarity-2": ["c63f91b2324e76de", "f0705bf1c300a3ba"],
    "probabilistic-2": ["3422aa76b6c9a062", "4cf7a244f4493abf"],
    "mdl-2": ["694ad2806d9a1363", "6b25ba089d3c6129"],
    "classes-2": ["cc59aec7871c9dd3", "9c25750234a30a34"],
}


@pytest.fixture(scope="module", params=[25, pytest.param(1000, marks=pytest.mark.slow)])
def tables(request):
    @functools.cache
    def of_topic(topic):
        """Each student's table, as plain lists by column."""
        is_slow = topic in ("structure", "stripes") or topic.endswith("-2")
        students = IDS[: 100 if is_slow else None][: request.param]
        return [draw_table(topic, student, "spring").to_dict("list") for student in students]

    return of_topic


def rows(table, leave_out=("P", "Q")):
    return list(zip(*(table[name] for name in table if name not in leave_out), strict=True))


def groups(items, clusters):
    pairs = list(zip(items, clusters, strict=True))
    return [[item for item, label in pairs if label == j] for j in sorted(set(clusters))]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_data_never_changes(topic, tables):
    assert hashlib.sha256(repr(tables(topic)).encode()).hexdigest()[:16] in PINNED[topic]


def test_an_id_is_read_as_in_the_first_release():
    data = Sheet("similarity", "Zoë", seed="spring").data
    assert data.index.tolist() == ["d1", "d2", "d3", "d4", "d5", "d6"]
    assert data.to_dict("list") == {
        "orbit": [9, 3, 0, 3, 3, 3],
        "enzyme": [4, 9, 3, 0, 6, 0],
        "model": [8, 2, 1, 1, 3, 0],
    }


@pytest.mark.parametrize("typed", [" zoë ", "ZOË", "Zoe\u0308"])
def test_case_spaces_and_the_form_of_accents_do_not_matter(typed):
    assert draw_table("mdl", typed, "spring").equals(draw_table("mdl", "zoë", "spring"))


@pytest.mark.parametrize("topic", TOPICS)
def test_each_student_and_each_course_has_its_own_data(topic, tables):
    assert len(set(map(repr, tables(topic)))) == len(tables(topic))
    assert draw_table(topic, IDS[0], "autumn").to_dict("list") != tables(topic)[0]


def test_an_unknown_topic_gets_the_list():
    with pytest.raises(ValueError, match="similarity, probabilistic, mdl, classes"):
        Sheet("entropy", "s001", seed="spring")


def test_similarity_sets_distance_against_direction(tables):
    def sse(vectors, clusters):
        return sum(pdist(g, "sqeuclidean").sum() / len(g) for g in groups(vectors, clusters))

    def cosines(units, vectors, clusters):
        sums = [np.sum(group, axis=0) for group in groups(vectors, clusters)]
        directions = np.array([total / np.linalg.norm(total) for total in sums])
        return (units * directions[np.array(clusters) - 1]).sum()

    for table in tables("similarity"):
        counts, p, q = np.array(rows(table)), table["P"], table["Q"]
        units = counts / np.linalg.norm(counts, axis=1, keepdims=True)
        assert counts.shape == (6, 3) and counts.min() >= 0 and counts.max() <= 9
        assert Counter(p) == Counter(q) == {1: 3, 2: 3}
        assert pdist(units).min() > 1e-3 and units[0] @ units[1] > 0
        assert sse(counts, p) > sse(counts, q) + 1
        assert cosines(units, counts, p) > cosines(units, counts, q) + 0.1
        shares = counts / counts.sum(axis=1, keepdims=True)
        assert sse(shares, p) < sse(shares, q)
        assert sse(units, p) < sse(units, q)  # scaling brings SSE round, as the model answer says


def test_probabilistic_has_a_split_that_does_not_pay(tables):
    def right_guesses(pages):
        counts = Counter(pair for page in pages for pair in enumerate(page))
        return sum(Fraction(count, len(pages)) ** 2 for count in counts.values())

    def gain(pages, clusters):
        within = sum(len(group) * right_guesses(group) for group in groups(pages, clusters))
        return within / len(pages) - right_guesses(pages)

    for table in tables("probabilistic"):
        pages, p, q = rows(table, ["P", "Q", "links"]), table["P"], table["Q"]
        assert len(pages) == 11 and set(zip(p, q, strict=True)) == {(1, 1), (2, 2), (2, 3)}
        assert gain(pages, p) / 2 > gain(pages, q) / 3 + 0.01
        assert gain(pages, p) + 0.05 < gain(pages, q)
        for group in groups(pages, p):  # no probability of d1 is zero
            assert all(any(page[a] == v for page in group) for a, v in enumerate(pages[0]))
        assert all(np.std(links, ddof=1) > 1 for links in groups(table["links"], p))  # no acuity


def test_mdl_has_a_clustering_that_compresses_and_a_page_that_spoils_it(tables):
    def pairs(pages):
        return len({pair for page in pages for pair in enumerate(page)})

    def bits(pages, clusters):
        return sum(
            log2(comb(pairs(pages), pairs(g)) * len(set(clusters)) * comb(pairs(g), 6) ** len(g))
            for g in groups(pages, clusters)
        )

    for table in tables("mdl"):
        pages, p, q = rows(table), table["P"], table["Q"]
        ((old, new),) = [(a, b) for a, b in zip(p, q, strict=True) if a != b]
        before, after = ([pairs(group) for group in groups(pages, each)] for each in (p, q))
        assert 12 <= len(pages) <= 15 and len(before) == len(after) == 3
        assert min(before) > 6 and all(len(set(column)) > 1 for column in table.values())
        assert after[new - 1] > before[new - 1] and after[old - 1] == before[old - 1]
        assert bits(pages, p) + 3 < min(bits(pages, q), len(pages) * log2(comb(pairs(pages), 6)))
        assert abs(bits(pages, table["images"]) - bits(pages, table["format"])) > 0.5


def test_classes_has_no_ties_and_sets_f_against_entropy(tables):
    def scores(classes, clusters):
        counts = np.array([[g.count(i) for g in groups(classes, clusters)] for i in "ABC"])
        f = 2 * counts / np.add.outer(counts.sum(axis=1), counts.sum(axis=0))
        assert ((counts == counts.max(axis=0)).sum(axis=0) == 1).all()
        assert (np.isclose(f, f.max(axis=1, keepdims=True)).sum(axis=1) == 1).all()
        weighted_entropy = counts.sum(axis=0) @ entropy(counts, base=2) / len(classes)
        return counts.sum(axis=1) @ f.max(axis=1) / len(classes), weighted_entropy, counts

    for table in tables("classes"):
        classes, p, q = table["class"], table["P"], table["Q"]
        (f_p, entropy_p, counts), (f_q, entropy_q, _) = scores(classes, p), scores(classes, q)
        assert 18 <= len(classes) <= 22 and len(set(zip(p, q, strict=True))) == len(set(q)) == 4
        assert f_p > f_q + 0.02 and entropy_p > entropy_q + 0.03
        assert sorted(counts.argmax(axis=0)) == [0, 1, 2]  # each class labels one cluster
        home = counts[:, counts[0].argmax()]
        assert home[0] < home.sum() != counts[0].sum() > home[0]  # precision ≠ recall, both < 1


def test_stripes_set_the_silhouette_against_bic_and_dbcv(tables):
    for table in tables("stripes"):
        shape, p, q = np.array([table["length"], table["level"]]).T, table["P"], table["Q"]
        assert Counter(zip(p, q, strict=True)) == {(1, 1): 20, (1, 2): 20, (2, 1): 20, (2, 2): 20}
        assert cl.silhouette(shape, q) > cl.silhouette(shape, p) + 0.2
        assert cl.bic(shape, p, model="normal") < cl.bic(shape, q, model="normal") - 20
        assert cl.dbcv(shape, p) > cl.dbcv(shape, q) + 0.2
