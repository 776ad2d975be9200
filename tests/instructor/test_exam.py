"""Paper exams: each key must answer the questions that are printed on its own paper."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import entropy

from courselib.measures.catalogue import CATALOGUE
from tests.support.homework import contents, homework, refusal


def sections(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").find_all("section")


def test_each_key_answers_its_own_paper_and_no_paper_gives_it_away(tmp_path):
    assert homework("exam", tmp_path, "--variants", 4, "--measures", "entropy", "sse") == 0
    answers = []
    for letter in "ABCD":
        paper, key = (sections(tmp_path / f"{kind}_{letter}.html") for kind in ("exam", "key"))
        counts, points = (
            np.array([[float(td.text) for td in tr("td")] for tr in each("tr")[1:]])
            for each in paper
        )
        groups = [points[points[:, 2] == j, :2] for j in (1, 2)]
        expected = [
            counts.sum(axis=0) @ entropy(counts, base=2) / counts.sum(),
            sum(len(group) * group.var(axis=0).sum() for group in groups),
        ]
        given = [float(re.search(r"Answer: ([\d.]+)", each.text)[1]) for each in key]
        assert given == pytest.approx(expected, abs=0.00051, rel=0.00051)
        text = (tmp_path / f"exam_{letter}.html").read_text(encoding="utf-8")
        assert "seed" not in text and not [value for value in given if f"{value:.3f}" in text]
        answers.append(given)
    assert all(len(set(question)) == 4 for question in zip(*answers, strict=True))


def test_variants_have_the_same_tables_points_and_time_and_a_key_gives_part_marks(tmp_path):
    assert homework("exam", tmp_path, "--variants", 4, "--lessons", 6, 7) == 0
    forms = set()
    for letter in "ABCD":
        paper, key = (sections(tmp_path / f"{kind}_{letter}.html") for kind in ("exam", "key"))
        worth = [list(map(int, re.findall(r"\d+", each.h2.small.text))) for each in paper]
        points, minutes = np.sum(worth, axis=0)
        text = (tmp_path / f"exam_{letter}.html").read_text(encoding="utf-8")
        assert f"6 questions, {points} points, {minutes} minutes" in text
        parts = [[int(row.td.text) for row in each.select(".scheme tr")] for each in key]
        assert [sum(each) for each in parts] == [its[0] for its in worth]
        assert min(map(len, parts)) > 1
        forms.add((points, minutes, *(len(each("td")) for each in paper[:2])))
    assert len(forms) == 1


def test_a_seed_makes_the_same_exam_and_another_exam_is_never_overwritten(tmp_path, capsys):
    assert homework("exam", tmp_path, "--measures", "rand") == 0
    before, seed = contents(tmp_path), re.search(r"seed (\w+)", capsys.readouterr().out)[1]
    assert homework("exam", tmp_path, "--measures", "rand", "--seed", seed) == 0
    assert "holds another exam" in refusal(capsys, "exam", tmp_path, "--measures", "rand")
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_every_measure_can_be_set(tmp_path):
    assert homework("exam", tmp_path, "--variants", 1, "--seed", 1, "--measures", *CATALOGUE) == 0
    assert len(sections(tmp_path / "key_A.html")) == len(CATALOGUE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variants", 0], "from 1 to 100"),
        (["--measures", "purity"], "not one of the course's"),
        (["--lessons", 16], "from 1 to 15"),
        (["--measures"], "no questions"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, message, capsys):
    assert message in refusal(capsys, "exam", tmp_path / "exam", *options)
    assert not list(tmp_path.iterdir())
