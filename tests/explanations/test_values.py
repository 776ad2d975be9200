"""The numbers that each working shows, in their places, for cases that can be done on paper."""

from math import log, pi, sqrt

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats
from sklearn import metrics

import courselib as cl
from courselib.measures.catalogue import CATALOGUE

LINE = pd.DataFrame({"x": [0, 2, 4, 10, 20]}, list("pqrst")), list("AAABB")
ARROWS = pd.DataFrame([[4, 0], [0, 3], [1, 1]], list("pqr"), list("xy")), list("AAB")
WORDS = pd.DataFrame({"w": list("xxyyy")}, list("pqrst")), list("AAABB")
LABELS = list("AAAAABBBBBBBB"), list("1111211222222")  # A is 4 and 1, and B is 2 and 6

PEAK_A, PEAK_B, PEAK = (1 / (2 * sqrt(pi * variance)) for variance in (4, 50, 65.2))
FIT = 2 * log(0.4) + 3 * log(0.6)
H_1, H_2, CLASSES, CLUSTERS = (stats.entropy(p, base=2) for p in ([4, 2], [1, 6], [5, 8], [6, 7]))
LEFT = (6 * H_1 + 7 * H_2) / 13
GAIN = CLASSES - LEFT
LUCK = sum(
    stats.hypergeom(13, 5, 6).pmf(x)
    * metrics.mutual_info_score(None, None, contingency=np.array([[x, 5 - x], [6 - x, 2 + x]]))
    for x in range(6)
) / log(2)
MEAN = f"({CLASSES:.4f} + {CLUSTERS:.4f}) / 2"

COUNTS = "class ╲ cluster 1 2 all A 4 1 5 B 2 6 8 all 6 7 13"
MAJORITIES = "A *4 1 5 B 2 *6 8 all 6 7 13"
INFORMATION = [
    COUNTS,
    f"H(classes) = {CLASSES:.4f} bits, H(clusters) = {CLUSTERS:.4f} bits",
    f"= {CLASSES:.4f} − {LEFT:.4f} = {GAIN:.4f}",
]
PAIRS = [
    COUNTS,
    "TP = C(4, 2) + C(1, 2) + C(2, 2) + C(6, 2) = 22",
    "TP + FP = C(6, 2) + C(7, 2) = 36",
    "TP + FN = C(5, 2) + C(8, 2) = 38",
    "same cluster different clusters same class TP = 22 FN = 16 different classes FP = 14 TN = 26",
]
GAPS = ["cluster A B A – *6.0000 B *6.0000 –", "The closest two are A and B"]

# For each measure: its arguments, then what must be read in its working, in this order.
SHOWN = {
    "sse": [
        LINE, "cluster x A 2.000 B 15.000",
        "A 3 p 4.000, q 0.000, r 4.000 8.0000 B 2 s 25.000, t 25.000 50.0000",
        "8.0000 + 50.0000 = 58.000000",
    ],
    "centroid_similarity": [
        ARROWS, "cluster x y A 2.000 1.500 B 1.000 1.000",
        "A 2 p 0.800, q 0.600 1.4000 B 1 r 1.000 1.0000", "1.4000 + 1.0000 = 2.400000",
    ],
    "pairwise_similarity": [
        ARROWS, "A 2 2.0000 0.5000 B 1 1.0000 1.0000", "½ (2 × 0.5000 + 1 × 1.0000) = 1.000000",
    ],
    "log_likelihood": [
        WORDS, "A 3 0.6000 B 2 0.4000",
        f"ln P(d | A) ln P(d | B) ln P(d) p {log(2 / 3):.4f} -∞ {log(0.4):.4f}",
        f"t {log(1 / 3):.4f} 0.0000 {log(0.6):.4f}", f"- {-log(0.6):.4f} = {FIT:.6f}",
    ],
    "bic": [
        WORDS, f"L = {FIT:.4f}", "p = 1 + 2 × 1 = 3",
        f"−2 × ({FIT:.4f}) + 3 × ln 5 = {-2 * FIT + 3 * log(5):.6f}",
    ],
    "category_utility": [
        WORDS, "P(a = v) P(a = v | A) P(a = v | B) w = x 2/5 2/3 0/2 w = y 3/5 1/3 2/2",
        "Σ P² 0.5200 0.5556 1.0000",
        "in the cluster overall CU(D_j) A 3 0.600000 0.555556 0.520000 0.021333",
        "B 2 0.400000 1.000000 0.520000 0.192000", "(0.021333 + 0.192000) / 2 = 0.106667",
    ],
    "normal_category_utility": [
        LINE, "never less than 1.", f"A 2.000 B {sqrt(50):.3f} all {sqrt(65.2):.3f}",
        f"A 3 0.600000 {PEAK_A:.6f} {PEAK:.6f} {0.6 * (PEAK_A - PEAK):.6f}",
        f"B 2 0.400000 {PEAK_B:.6f} {PEAK:.6f} {0.4 * (PEAK_B - PEAK):.6f}",
    ],
    "mdl": [
        (WORDS[0], list("AAAAB")),
        "A 4 2 log₂ C(2, 2) + log₂ 2 1.00000 B 1 1 log₂ C(2, 1) + log₂ 2 2.00000 L(H) 3.00000",
        "A 4 4 × log₂ C(2, 1) 4.00000 B 1 1 × log₂ C(1, 1) 0.00000 L(D | H) 4.00000",
        "3.00000 + 4.00000 = 7.000000", "L(D) = 5.00000",
    ],
    "cohesion": [LINE, "A 3 p, q, r 16.0000 B 2 s, t 20.0000", "16.0000 + 20.0000 = 36.000000"],
    "separation": [LINE, *GAPS, "= 6.000000"],
    "dunn": [LINE, *GAPS, "A 3 4.0000 B 2 *10.0000", "= 6.0000 / 10.0000 = 0.600000"],
    "silhouette": [
        LINE, "document cluster a b s p A 3.0000 15.0000 0.8000 q A 2.0000 13.0000 0.8462",
        "s B 10.0000 8.0000 -0.2000", "(0.8000 + 0.8462 + 0.7273 - 0.2000 + 0.4444) / 5",
    ],
    "davies_bouldin": [
        LINE, "A 3 1.3333 B 5.0000 13.0000 0.4872 B 2 5.0000 A 1.3333 13.0000 0.4872",
        "(0.4872 + 0.4872) / 2 = 0.487179",
    ],
    "calinski_harabasz": [
        LINE, "B: n_j ‖c_j − c‖² W: Σ ‖x − c_j‖² A 3 81.1200 8.0000 B 2 121.6800 50.0000",
        "all 5 202.8000 58.0000", "(202.8000 / 1) / (58.0000 / 3) = 10.489655",
    ],
    "dbcv": [
        LINE, "p A 2.6667 leaf q A 2.0000 inner r A 2.6667 leaf s B 10.0000 inner t B 10.0000 leaf",
        "A 3 2.6667 10.0000 0.7333 B 2 10.0000 10.0000 0.0000",
        "(3 × 0.7333 + 2 × 0.0000) / 5 = 0.440000",
    ],
    "accuracy": [LABELS, MAJORITIES, "(4 + 6) / 13 = 0.769231"],
    "precision": [
        LABELS, MAJORITIES, "A *TP = 4 FN = 1 not A *FP = 2 TN = 6", "4 / (4 + 2) = 0.666667",
    ],
    "recall": [
        LABELS, MAJORITIES, "A *TP = 4 *FN = 1 not A FP = 2 TN = 6", "4 / (4 + 1) = 0.800000",
    ],
    "f_measure": [
        LABELS, COUNTS, "Precision", "A 0.6667 0.1429 B 0.3333 0.8571",
        "Recall", "A 0.8000 0.2000 B 0.2500 0.7500", "A *0.7273 0.1667 B 0.2857 *0.8000",
        "5 / 13 × 0.7273 + 8 / 13 × 0.8000 = 0.772028",
    ],
    "entropy": [
        LABELS, COUNTS, f"A 0.6667 0.1429 B 0.3333 0.8571 H_j {H_1:.4f} {H_2:.4f}",
        f"6 / 13 × {H_1:.4f} + 7 / 13 × {H_2:.4f} = {LEFT:.6f}",
    ],
    "homogeneity": [LABELS, *INFORMATION, f"{GAIN:.4f} / {CLASSES:.4f} = {GAIN / CLASSES:.6f}"],
    "completeness": [LABELS, *INFORMATION, f"{GAIN:.4f} / {CLUSTERS:.4f} = {GAIN / CLUSTERS:.6f}"],
    "nmi": [LABELS, *INFORMATION, f"{GAIN:.4f} / ({MEAN})"],
    "ami": [
        LABELS, *INFORMATION, f"E(I) = {LUCK:.4f}",
        f"({GAIN:.4f} − {LUCK:.4f}) / ({MEAN} − {LUCK:.4f})",
    ],
    "pairwise_precision": [LABELS, *PAIRS, "22 / 36 = 0.611111"],
    "pairwise_recall": [LABELS, *PAIRS, "22 / 38 = 0.578947"],
    "pairwise_f": [LABELS, *PAIRS, "(2 × 22) / (2 × 22 + 14 + 16) = 0.594595"],
    "fowlkes_mallows": [LABELS, *PAIRS, "22 / (√(36 × 38)) = 0.594812"],
    "rand": [LABELS, *PAIRS, "(22 + 26) / 78 = 0.615385"],
    "adjusted_rand": [
        LABELS, *PAIRS, "(36 × 38) / 78 = 17.5385", "(36 + 38) / 2 = 37.0",
        "(22 − 17.5385) / (37.0 − 17.5385) = 0.229249",
    ],
}  # fmt: skip


def assert_shows(score, passages):
    rest = " ".join(str(cl.explain(score)).split())
    for passage in passages:
        assert passage in rest
        rest = rest.partition(passage)[2]


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_number_is_in_its_place(name):
    entry, (arguments, *passages) = CATALOGUE[name], SHOWN[name]
    options = {"positive": "A"} if entry.takes("positive") else {}
    assert_shows(entry.function(*arguments, **options), passages)


def test_the_pairwise_form_of_sse():
    assert_shows(cl.sse(*LINE, form="pairwise"), ["A 3 48.0000 8.0000 B 2 200.0000 50.0000"])


def test_the_page_has_the_same_cells_as_the_text():
    page = BeautifulSoup(cl.explain(cl.silhouette(*LINE))._repr_html_(), "html.parser")
    heading, first, *_ = ([cell.text for cell in row] for row in page.find_all("tr"))
    assert heading == ["document", "cluster", "a", "b", "s"]
    assert first == ["p", "A", "3.0000", "15.0000", "0.8000"]
