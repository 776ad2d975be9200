"""Awkward paths, stale spreadsheets, lateness, nbgrader's own features and a full disk."""

import errno
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook

from courselib.instructor.grading.lateness import parse_time
from tests.support.homework import (
    cell,
    configure,
    contents,
    feedback,
    graded_cell,
    hand_in,
    hand_in_quiz,
    homework,
    make_course,
    quiz_cells,
    read,
    refusal,
    regrade,
    rows_of,
    source,
    type_into,
)

pytestmark = pytest.mark.usefixtures("no_kernel")


def test_any_folder_works_and_none_releases_a_solution(tmp_path, capsys):
    name = "spring [2026] my%20course a{b}"
    course = make_course(tmp_path / name)
    folder = source(course).parent
    (folder / ".ipynb_checkpoints").mkdir()
    for copy in (".ipynb_checkpoints/quiz-checkpoint.ipynb", "quiz.ipynb.bak"):
        shutil.copy(source(course), folder / copy)
    (folder / "table.csv").write_text("x\n1\n", encoding="utf-8")
    assert homework("init", course) == 0
    assert sorted(path.name for path in contents(course / "release")) == ["quiz.ipynb", "table.csv"]
    assert "Did not release quiz/quiz.ipynb.bak" in capsys.readouterr().out

    (folder / "table.csv").unlink()
    assert homework("init", course) == 0
    assert [path.name for path in contents(course / "release")] == ["quiz.ipynb"]
    hand_in_quiz(course, "s001")
    assert regrade(course) == {"s001": ("6", "")}
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_tilde_that_the_shell_left_means_home(course, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(course.parent))
    monkeypatch.chdir(course)
    assert homework("grade", "~/course") == 0 and not (course / "~").exists()


def test_an_old_copy_of_the_grades_changes_only_what_was_typed_in_it(course):
    grades = course / "grades.csv"
    for mark, total in [("2", "8"), ("3", "9")]:
        kept_open = grades.read_bytes()
        type_into(course / "marks.csv", "'007", mark=mark)
        regrade(course)
        grades.write_bytes(kept_open)
        type_into(grades, "s002", score=mark)
        assert regrade(course) == {
            "'007": (total, ""),
            "s002": (mark, "score typed by hand in place of 0"),
        }
    type_into(grades, "'007", score="6")  # an earlier total, but typed into the latest file
    assert regrade(course)["'007"] == ("6", "score typed by hand in place of 9")
    assert "your instructor has set your total to 6" in feedback(course, "007")


def test_an_old_copy_of_the_marks_changes_only_what_was_typed_in_it(course, capsys):
    marks = course / "marks.csv"
    for mark, total in [("2", "8"), ("3", "9")]:
        kept_open = marks.read_bytes()
        type_into(marks, "'007", mark=mark, comment=f"Worth {mark}.")
        regrade(course)
        marks.write_bytes(kept_open)
        type_into(marks, "s002", mark=mark)
        assert regrade(course) == {"'007": (total, ""), "s002": (mark, "")}
        assert rows_of(marks)["'007"]["comment"] == f"Worth {mark}."
        assert "To withdraw or change it, open marks.csv afresh" in capsys.readouterr().out


def test_a_mark_in_the_wrong_row_can_be_withdrawn(course):
    type_into(course / "marks.csv", "'007", mark="3", comment="Meant for another.")
    assert regrade(course)["'007"] == ("9", "")
    type_into(course / "marks.csv", "'007", mark="", comment="")
    assert regrade(course)["'007"] == regrade(course)["'007"] == ("6", "")
    page = feedback(course, "007")
    assert "Meant for another." not in page and "4 still to be marked" in page


@pytest.mark.parametrize("score", ["200", "-3"])
def test_an_impossible_total_is_flagged_and_one_that_is_no_number_refused(course, score, capsys):
    type_into(course / "grades.csv", "s002", score=score)
    assert regrade(course)["s002"][1].endswith(f"{score} is out of range")
    type_into(course / "grades.csv", "s002", score="abc")
    before = contents(course)
    assert "s002/quiz: a score is a number, not 'abc'" in refusal(capsys, "grade", course)
    assert contents(course) == before


def test_one_student_in_two_folders_is_named(course):
    hand_in_quiz(course, "S002")
    if len(list((course / "submitted").iterdir())) == 2:
        pytest.skip("this file system ignores case")
    grades = regrade(course)
    assert grades["S002"][1] == "the same id as the folder s002"
    assert grades["s002"][1] == "the same id as the folder S002"


def due(course, date):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        gradebook.update_or_create_assignment("quiz", duedate=date)


def test_a_late_penalty_is_the_same_in_any_order(course):
    configure(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    stamp, late = course / "submitted/007/quiz/timestamp.txt", "handed in after the due date"
    stamp.write_text("2026-01-10 12:30:00 +0100", encoding="utf-8")
    due(course, "2026-01-10 12:00:00 UTC")
    assert regrade(course)["'007"] == ("6", "")
    due(course, "2026-01-10 11:00:00 UTC")
    assert regrade(course)["'007"] == ("0", late)
    type_into(course / "marks.csv", "'007", mark="4")
    assert regrade(course)["'007"] == regrade(course, "--force")["'007"] == ("0", late)
    stamp.write_text("nonsense", encoding="utf-8")
    score, problem = regrade(course)["'007"]
    assert score == "10" and "timestamp.txt holds 'nonsense'" in problem
    stamp.write_text("2026-01-10 11:30 PM", encoding="utf-8")
    assert regrade(course)["'007"] == ("0", late)
    stamp.unlink()
    assert regrade(course)["'007"] == ("10", "")


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-10 22:30:00.000000 UTC",
        "2026-01-10 23:30:00 +0100",
        "2026-01-10T17:30-05:00",
        "2026-01-10 10:30 PM",
        "10 Jan 2026 23:30 UTC+1",
        "2026-01-10 23:30:00 Europe/Paris",
    ],
)
def test_a_time_is_read_rightly(text):
    assert parse_time(text) == datetime(2026, 1, 10, 22, 30)


@pytest.mark.parametrize("text", ["11:30 PM", "01/02/2026 10:00", "2026-01-10 10:00 XYZ", "soon"])
def test_a_time_that_leaves_doubt_is_not_guessed(text):
    with pytest.raises(ValueError):
        parse_time(text)


def test_a_task_and_a_missing_notebook_are_as_nbgrader_defines_them(tmp_path):
    task = graded_cell("essay", "Discuss.", new_markdown_cell, task=True, points=5)
    course = make_course(tmp_path, quiz=quiz_cells(), essay=[task])
    hand_in_quiz(course, "s001")
    essay = read(course / "release/quiz/essay.ipynb")
    essay.cells.insert(essay.cells.index(cell(essay, "essay")) + 1, new_markdown_cell("My view."))
    path = hand_in(course, "s001", "quiz", essay, name="Untitled.ipynb")
    assert regrade(course) == {"s001": ("6", "")}
    text = (course / "marks.csv").read_text(encoding="utf-8")
    assert "My view." in text and "Discuss." not in text
    assert "5 still to be marked" in feedback(course, "s001", notebook="essay")

    path.unlink()
    assert regrade(course) == {"s001": ("6", "essay.ipynb is missing")}
    page = feedback(course, "s001", notebook="essay")
    assert "essay.ipynb is missing" in page and "to be marked" not in page


def test_an_excluded_student_is_not_run(course):
    hand_in_quiz(course, "s003")
    configure(course, 'c.CourseDirectory.student_id_exclude = "s002,s003"')
    left_out = "left out by student_id_exclude"
    assert regrade(course) == {"'007": ("6", ""), "s002": ("0", left_out), "s003": ("", left_out)}


def test_a_full_disk_is_named_and_blamed_on_no_one(course, monkeypatch, capsys):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    hand_in_quiz(course, "s003")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", full)
        assert "No space left on device" in refusal(capsys, "grade", course)
    assert rows_of(course / "grades.csv")["s003"]["problem"].startswith("not graded yet")

    def with_no_room(*_, **__):
        database = connect(":memory:")
        database.execute("PRAGMA max_page_count = 1")
        database.execute("CREATE TABLE full (x)")

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    message = refusal(capsys, "grade", course)
    assert "database or disk is full" in message and "Another command" not in message
