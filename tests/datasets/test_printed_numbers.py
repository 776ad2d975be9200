"""All 157 numbers that the slides print: computed by courselib, and shown in their lessons."""

import re
from collections import Counter
from functools import cache

import pytest

import courselib as cl
from courselib.datasets.printed import printed_numbers
from tests.support.lessons import LESSONS, shown_text

PRINTED = printed_numbers()
d = cl.load_departments()


def similarity():
    tree = cl.agglomerate(d.tfidf)
    for node in tree.nodes:
        yield f"tree.node{node}", tree.similarity(node)
    for nodes in d.cuts:
        name = "+".join(map(str, nodes))
        yield f"tree.cut.{name}", cl.centroid_similarity(d.tfidf, tree.cut_at(nodes))
    for run, clusters in d.kmeans.items():
        score = cl.centroid_similarity(d.tfidf, clusters)
        yield f"kmeans.{run}.total", score
        for node, value in zip(sorted(set(clusters)), score.working.per_cluster, strict=True):
            yield f"kmeans.{run}.node{node}", value


def probabilistic():
    score = cl.category_utility(d.binary, d.classes, sum_over="documents")
    w = score.working
    yield "CU(A,B)", score
    for value in (0, 1):
        yield f"P(history={value})", w.counts.loc[f"history = {value}", 0] / 20
    without_history = w.counts.loc["history = 0"].to_numpy()[1:] / w.clusters.sizes
    for j, name in enumerate("AB"):
        yield f"P({name})", w.weights[j]
        yield f"P(history=0|{name})", without_history[j]
        yield f"CU({name})", w.per_cluster[j]


def description_length():
    for name, attributes in {"H2": ["offers"], "H1": ["science", "research"]}.items():
        rules = cl.hypothesis(d.binary, attributes, classes=d.classes)
        score = cl.mdl(d.binary, rules.clusters, n_labels=2)
        yield f"MDL({name})", score
        yield f"L({name})", score.working.hypothesis_bits
        yield f"L(D|{name})", score.working.data_bits
    for j, rule in enumerate(rules.rules):
        yield f"H1.{rule}.pairs", score.working.pairs[j]
        yield f"L({rule})", score.working.rule_bits[j]
        yield f"L(D|{rule})", score.working.document_bits[j]
    empty = cl.mdl(d.binary, [0] * 20, n_labels=2).working
    yield "L({})", empty.hypothesis_bits
    yield "L(D)", empty.baseline_bits
    yield "L(S)", cl.mdl(d.binary, range(20), n_labels=2).working.hypothesis_bits
    for term, bits in cl.rank_attributes(d.binary).items():
        yield f"MDL({term})", bits


def classes_to_clusters():
    for term, clusters in d.binary.items():
        score = cl.accuracy(d.classes, clusters)
        yield f"{term}.correct", round(20 * score)
        for value in (0, 1):
            yield f"{term}={value}.majority", score.working.correct[value]
            yield f"{term}={value}.size", score.working.table.cluster_sizes[value]


def precision_recall_f():
    for term in ("research", "hall"):
        score = cl.precision(d.classes, d.binary[term], positive="A")
        yield f"{term}.precision", score
        yield f"{term}.recall", cl.recall(d.classes, d.binary[term], positive="A")
        for cell in ("tp", "fn", "fp", "tn"):
            yield f"{term}.{cell.upper()}", getattr(score.working, cell)
    # The slides put the cluster with the A majority first.
    for term, clusters in {"offers": d.binary.offers, "students": 1 - d.binary.students}.items():
        score = cl.f_measure(d.classes, clusters)
        w = score.working
        yield f"{term}.F", score
        yield f"{term}.accuracy", cl.accuracy(d.classes, clusters)
        for cell, (i, j) in enumerate(zip(w.table.rows + 1, w.table.columns + 1, strict=True)):
            yield f"{term}.n{i}{j}", w.table.counts[cell]
            for letter, values in {"P": w.precisions, "R": w.recalls, "F": w.f}.items():
                yield f"{term}.{letter}({i},{j})", values[cell]


def entropy():
    yield "H(50-50)", cl.entropy(["A", "B"], [0, 0])
    for term in ("offers", "students"):
        yield f"H({term})", cl.entropy(d.classes, d.binary[term])


@cache
def computed():
    sections = similarity, probabilistic, description_length, classes_to_clusters
    return dict(pair for section in (*sections, precision_recall_f, entropy) for pair in section())


def test_every_printed_number_is_computed():
    assert len(PRINTED) == 157
    assert set(computed()) == set(PRINTED.index)


@pytest.mark.parametrize("name", PRINTED.index)
def test_number_agrees_with_the_slides_and_with_separate_code(name):
    row = PRINTED.loc[name]
    assert computed()[name] == pytest.approx(float(row.printed), abs=row.tolerance + 1e-12)
    assert computed()[name] == pytest.approx(row.recomputed, abs=1e-6)


@pytest.mark.parametrize("section", range(2, 8))
def test_each_number_stands_beside_the_printed_one_in_its_lesson(section):
    text = shown_text(LESSONS[section - 1])
    shown = Counter(re.findall(r"[\d.]+ \([\d.]+\) ✓", text))
    wanted = Counter(
        re.search(r"[\d.]+ \([\d.]+\) ✓", str(cl.beside_slides({name: computed()[name]})))[0]
        for name in PRINTED.index[PRINTED.section == section]
    )
    assert shown == wanted
    assert "✗" not in text


def test_a_wrong_number_is_marked():
    assert "✗" in str(cl.beside_slides({"H(offers)": 0.87818}))
    with pytest.raises(ValueError, match="print no 'H\\(hall\\)'"):
        cl.beside_slides({"H(hall)": 0.9})
