"""The questions that ask for a judgement: each right option, checked without courselib."""

import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score, silhouette_score

from courselib.instructor.papers.understanding import (
    BY_LESSON,
    changes,
    drawing,
    pictures,
    purposes,
    reports,
    steps,
)


@pytest.fixture(autouse=True)
def drawn(monkeypatch):
    """What each picture would have shown, since drawing them takes most of the time."""
    shown = []
    monkeypatch.setattr(drawing, "scatter", lambda *its: shown.append(its))
    monkeypatch.setattr(drawing, "as_picture", lambda figure, _: shown.append(figure))
    return shown


def variants(make, how_many=12):
    for seed in range(how_many):
        question = make(Random(seed))
        yield question, question.options[question.answer]


def tables(question):
    page = BeautifulSoup(question.table._repr_html_(), "html.parser")
    return [[[td.text for td in tr("td")] for tr in each("tr")[1:]] for each in page("table")]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", BY_LESSON)
def test_no_option_and_no_letter_is_right_for_most_students(lesson):
    for make in BY_LESSON[lesson]:
        questions, rights = zip(*variants(make, 30), strict=True)
        assert all(len(set(each.options)) == len(each.options) >= 3 for each in questions)
        for answers in (rights, [each.letter for each in questions]):
            assert max(Counter(answers).values()) <= 0.6 * len(answers), questions[0].title


def test_a_purpose_picks_the_measure_and_the_table_picks_the_clustering():
    for question, right in variants(purposes.CLEAN_OR_COMPLETE):
        found, strays = np.array(tables(question)[0], float)[:, [0, 2]]
        if re.search("lawyer|aircraft", question.text):
            assert right == f"Recall, which prefers {'XY'[found.argmax()]}"
        else:
            assert right == f"Precision, which prefers {'XY'[(found / (found + strays)).argmax()]}"


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (
            changes.OF_COUNTS,
            {"tripled": "RS", "halved": "FS", "own": "FR", "merged": "RF", "twice": "RR"},
        ),
        (
            changes.OF_PROBABILITIES,
            {"same cluster": "FS", "merged": "FF", "own": "RF", "added": "SS", "format": "SR"},
        ),
        (changes.OF_BITS, {"twice": "SR", "own": "RF", "merged": "FR", "backwards": "SS"}),
        (
            changes.OF_ACCURACY,
            {"own": "R", "merged": "F", "half": "S", "backwards": "S", "left out": "R"},
        ),
        (changes.OF_LABELS, {"own": "FF", "merged": "RF", "half": "SF", "twice": "SS"}),
        (changes.OF_DISTANCES, {"multiplied": "SR", "divided": "SF", "right": "RS", "left": "FS"}),
    ],
)
def test_what_a_change_does_is_what_the_formulas_say(make, expected):
    """R rises, F falls and S stays, for each measure."""
    for question, right in variants(make, 8):
        (ways,) = (ways for word, ways in expected.items() if word in question.text)
        assert "".join(re.findall(r"\b(r(?=ises)|f(?=alls)|s(?=tays))", right)) == ways.lower()


def test_the_wrong_step_is_the_first_that_the_table_does_not_give():
    for question, right in variants(steps.ENTROPY):
        counts, working = tables(question)
        counts = np.array(counts, float)
        its, weight = counts[:, 0], counts[:, 0].sum() / counts.sum()
        share, bits = its.max() / its.sum(), entropy(its, base=2)
        expected = [share, -share * np.log2(share), bits, weight, weight * bits]
        agrees = np.isclose([float(row[-1]) for row in working], expected, atol=0.001)
        assert right == f"Step {agrees.argmin() + 1}"


def test_a_pictures_scores_are_scikit_learns_and_no_other_option_is_near(drawn):
    for question, right in variants(pictures.BESIDE_CLASSES):
        points, panels = drawn.pop()
        true = silhouette_score(points, panels["clusters"]), adjusted_rand_score(*panels.values())
        for option in question.options:
            miss = np.abs(np.array(re.findall(r"-?\d\.\d", option), float) - true).max()
            assert miss <= 0.051 if option == right else miss > 0.4


def test_a_p_value_is_the_share_of_the_bars_beyond_the_line(drawn):
    for _, right in variants(pictures.p_value, 6):
        (axes,) = drawn.pop().axes
        line = axes.lines[0].get_xdata()[0]
        beyond = sum(bar.get_height() for bar in axes.patches if bar.get_center()[0] > line)
        assert float(right.removeprefix("p = ")) == pytest.approx(beyond / 200, abs=0.12)


def test_a_claim_about_significance_is_the_wrong_one_just_when_its_numbers_fail():
    for question, right in variants(reports.ON_CHANCE, 30):
        for claim in question.options:
            if found := re.match(r"Of 999 shuffles, (\d+)", claim):
                assert ((int(found[1]) + 1) / 1000 > 0.05) == (claim == right)
            if found := re.match(r"The best of (\d+) attributes has p = ([\d.]+\d)", claim):
                assert (int(found[1]) * float(found[2]) > 0.05) == (claim == right)
