"""From `init` to grades.csv with the templates, real nbgrader and a made-up class."""

import copy
import html
import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from courselib.homework.data import draw_table
from tests.support.homework import (
    SEED,
    TEMPLATES,
    answers_of,
    as_typed,
    cell,
    contents,
    hand_in,
    homework,
    read,
    real_course,
    rows_of,
    secret_lines,
    solution,
    student_version,
    version,
)

pytestmark = pytest.mark.slow

FIRST = "hw1_similarity"
SOURCE = version(FIRST)
BORROWED_FUNCTION = "from courselib import pairwise_similarity as tightness"


def partly(student):
    """A slip that is carried on, a cell that stops half way, and a blank."""
    right = answers_of(SOURCE, student)
    one, length = right["q1"], right["q1"]["length"]
    carried = {"cosine": one["cosine"] / length, "error": one["error"] + length**4 - length**2}
    return {
        # A module's name is taken in all innocence.
        "q1": "pd = 0.5\n" + as_typed(one | {"length": length**2} | carried),
        "q2": f"step = 'step = {right['q2']['step']}'\nmended = 1 / 0",
        "q3": "pairwise, similarity = 9, ...",
        "q4": "labels = q",
    }


def work(course, student, *, numbers_from=None, **changes):
    """A student's first homework, right in every answer that `changes` does not replace."""
    numbers = answers_of(SOURCE, numbers_from or student)
    answers = {question: as_typed(values) for question, values in numbers.items()}
    own_function = re.sub(r".*###.*", "", solution(SOURCE, "q5"))
    own_function = re.sub(r"\b(units|rows|total)\b", r"\1_of_mine", own_function)
    answers |= {"q5": own_function, "q6": "Distance <b>sees</b> length.", **changes}
    return student_version(course, FIRST, student, {f"{q}-answer": a for q, a in answers.items()})


def be_patient(course):
    """Give only an endless loop a short time, so that a busy machine fails no one else."""
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.Execute.timeout_func = lambda c: 2 if "while True" in c.source else 600')


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = real_course(tmp_path_factory.mktemp("homework") / "spring [1]")
    be_patient(course)

    rearranged = work(course, "rearranged")
    rearranged.cells.remove(cell(rearranged, "q2-test"))
    rearranged.cells.remove(cell(rearranged, "student-id"))
    cell(rearranged, "q3-test").source = "raise SystemError"
    twin = copy.deepcopy(cell(rearranged, "q1-answer"))
    twin.id = "twin"
    rearranged.cells.insert(-1, twin)
    public = read(TEMPLATES[FIRST])
    submissions = {
        "perfect": work(course, "perfect"),
        "blank": student_version(course, FIRST, ""),
        "partly": work(course, "partly", **partly("partly"), q5=BORROWED_FUNCTION),
        "pasted": work(course, "pasted", **{q: solution(public, q) for q in ("q4", "q5")}),
        "hasty": work(
            course, "hasty", q5=solution(SOURCE, "q5").replace(" if cosines else alone", "")
        ),
        "copied": work(course, "copied", numbers_from="perfect", q2="", q3="", q4="", q5=""),
        "borrowed": work(course, "perfect"),
        "corrupt": '{"cells": [{"cell_type": "co',
        "looping": work(course, "looping", q2="while True:\n    pass"),
        "crashing": work(course, "crashing", q1="import os\nos._exit(1)"),
        "rearranged": rearranged,
        "mistaken": student_version(course, "hw3_mdl", "mistaken"),
    }
    for student, notebook in submissions.items():
        hand_in(course, student, FIRST, notebook)
    hand_in(course, "=1+1", FIRST, work(course, "=1+1"), name="hw1 (2).ipynb")
    for assignment in list(TEMPLATES)[1:]:
        hand_in(
            course,
            assignment,
            assignment,
            read(course / "source" / assignment / f"{assignment}.ipynb"),
        )

    submitted = contents(course / "submitted")
    assert homework("grade", course) == 0
    assert contents(course / "submitted") == submitted
    return course


def feedback(course, student, assignment=FIRST):
    path = course / "feedback" / student / assignment / f"{assignment}.html"
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("student", "score", "problem"),
    [
        ("perfect", "16", ""),  # the other four points await a marker
        ("hw2_probabilistic", "16", ""),
        ("hw3_mdl", "16", ""),
        ("hw4_classes", "16", ""),
        ("blank", "0", ""),
        ("hw5_structure", "16", ""),
        ("hw6_methods", "16", ""),
        ("partly", "4", ""),
        ("pasted", "8", ""),
        ("hasty", "15", ""),
        ("copied", "0", ""),
        ("borrowed", "0", "done under the id 'perfect', so it scores nothing"),
        ("corrupt", "", "not graded: hw1_similarity.ipynb is corrupt, or is not a notebook"),
        ("looping", "14", "cell hw1-q2-answer timed out, perhaps in an endless loop"),
        ("crashing", "12", "its kernel died in cell hw1-q1-answer, so it was graded without"),
        ("rearranged", "16", "cell hw1-q2-test was deleted; cell hw1-q1-answer was duplicated"),
        ("mistaken", "0", "it has none of this assignment's cells"),
        ("'=1+1", "16", ""),
    ],
)
def test_each_submission_gets_its_score_and_its_problem(course, student, score, problem):
    row = rows_of(course / "grades.csv")[student]
    assert list(row) == ["student", "assignment", "score", "max_score", "problem"]
    assert (row["score"], row["max_score"]) == (score, "20")
    assert row["problem"].startswith(problem) if problem else not row["problem"]


def test_feedback_says_what_went_wrong(course):
    page = feedback(course, "partly")
    assert "4 out of 20, with 4 still to be marked" in page
    assert "ZeroDivisionError" in page and "Your function calls courselib" in page
    assert "Distance &lt;b&gt;sees&lt;/b&gt; length." in page
    assert "length is not right for your data. That is the squared length." in page
    assert "cosine follows rightly from your own length and dot, so it earns its mark." in page
    assert page.index("length is not right") < page.index("cosine follows")
    assert "dot is right." in page and "mended is not answered yet." in page
    assert "A cosine depends on direction alone." in page and "number of clusters asked" in page
    assert "dot is not right for your data." in feedback(course, "copied")
    page = feedback(course, "hasty")
    assert "One cluster: Your function is right." in page
    assert "a small one that goes wrong too: tightness(pd.DataFrame(" in page and "4 / 5" in page
    assert "is corrupt" in feedback(course, "corrupt")


@pytest.mark.parametrize("assignment", TEMPLATES)
def test_a_student_version_holds_no_solution_or_hidden_test(course, assignment):
    (path,) = (course / "release" / assignment).iterdir()
    cells = read(path).cells
    text = "\n".join(each.source for each in cells)
    assert not [line for line in secret_lines(version(assignment)) if line in text]
    assert "SOLUTION" not in text and "sheet.expect" not in text and f'seed="{SEED}"' in text
    assert not any(each.get("outputs") for each in cells)


def assert_gives_nothing_away(page, student):
    template, text = SOURCE, html.unescape(page)
    assert not [line for line in secret_lines(template) if line in text]
    assert "The working for" not in text
    numbers = answers_of(template, student, ["q1"])["q1"].values()
    assert not [value for value in numbers if f"{value:.6f}"[:-2] in text or f"{value:.4f}" in text]


@pytest.mark.parametrize("student", ["blank", "copied", "borrowed", "mistaken"])
def test_feedback_holds_no_solution_hidden_test_or_right_answer(course, student):
    assert_gives_nothing_away(feedback(course, student), student)


def test_nbgraders_own_commands_give_the_same_score_and_the_same_discreet_feedback(tmp_path):
    be_patient(real_course(tmp_path, FIRST))
    hand_in(tmp_path, "s001", FIRST, work(tmp_path, "s001", q1="", q2="", q3="", q4=""))
    for command in ("autograde", "generate_feedback"):
        subprocess.run([sys.executable, "-m", "nbgrader", command, FIRST], cwd=tmp_path, check=True)
    assert "5 out of 20" in feedback(tmp_path, "s001")
    assert_gives_nothing_away(feedback(tmp_path, "s001"), "s001")


def test_the_marker_is_told_what_each_student_was_given(course):
    rows = rows_of(course / "marks.csv")
    given = draw_table("structure", "hw5_structure", SEED).attrs["for_marker"]
    assert rows["hw5_structure"]["their_data"].startswith(f"{given}\nSilhouette")
    table = draw_table("similarity-2", "perfect", SEED)
    sse = sum(its.var(ddof=0).sum() * 3 for _, its in table.drop(columns="Q").groupby("P"))
    assert rows["perfect"]["their_data"].startswith(f"P: SSE {sse:.2f}, ")
    assert rows["perfect"]["rubric_lines"].startswith("1. Quotes the four scores")


def test_the_key_works_one_students_own_numbers(course, capsys):
    assert homework("key", course, "s042", FIRST) == 0
    path = course / "keys" / "s042" / FIRST / f"{FIRST}.html"
    assert capsys.readouterr().out == f"{path}\n"
    page, right = path.read_text(encoding="utf-8"), answers_of(SOURCE, "s042")
    assert (
        str(right["q4"]["labels"].tolist()) in page and f"{right['q2']['mended']:.4f}"[:-1] in page
    )
    assert "def tightness" in page and "One point for each of these" in page


def test_the_report_counts_the_slips_and_names_their_slides(course):
    assert homework("report", course, FIRST) == 0
    page = BeautifulSoup((course / "reports" / f"{FIRST}.html").read_bytes(), "html.parser")
    (squared,) = (row for row in page.select("#slips tr") if "squared length" in row.text)
    assert squared.td.text == "1 of 12" and "Deck 2, slide “Pages have a centroid" in squared.text
    assert "fails on this kind of case: a cluster of one document" in page.select_one("#slips").text
    # Full marks for the function: perfect, looping, crashing, rearranged and =1+1.
    assert page.select("#questions tr")[5]("td")[1].text == "5 of 12"
    assert page.select_one("#absent").text == ", ".join(list(TEMPLATES)[1:])


def test_feedback_reads_in_a_browser_without_a_network(course, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    address = (course / "feedback" / "partly" / FIRST / f"{FIRST}.html").as_uri()
    page.goto(address)
    assert page.locator("h2 .score").all_inner_texts() == [
        *["", "3 / 4", "1 / 2", "0 / 2", "0 / 3", "0 / 5", "? / 4"]
    ]
    assert len(requests) == 1
