"""Course folders that earlier releases made keep their sources, data and marks.

Each zip is a folder as its release left it, after two gradings and some typing, so never make one
again. course_of_1.0.zip is from commit 15a5efc, course_with_rosters.zip from 623b52a, and
course_with_six.zip from 744f83b.
"""

import json
import shutil
from pathlib import Path

import pytest

from courselib.homework.data import draw_table
from courselib.instructor.course import open_course
from courselib.instructor.grading.execution import Examine
from tests.support.homework import (
    SEED,
    configure,
    contents,
    hand_in,
    homework,
    read,
    refusal,
    regrade,
    rows_of,
    run_here,
    student_version,
)
from tests.support.lms import read_csv

TOTALS = {
    # s002 has two of question 1's three numbers, and was told that this earns nothing.
    "course_of_1.0": {"'007": "19.5", "s002": "15", "s003": "excused", "s004": "12"},
    # s001 has groups in hw5_structure, and s002 has none. In hw3_mdl, s009 carried a slip on and
    # wrote a function that passes some cases, and was told that neither earns anything.
    "course_with_rosters": {"s001": "19", "s002": "16", "s009": "7"},
    # In hw5_structure s0 typed the right verdict, s1 computed it, and s2 typed the wrong one.
    "course_with_six": {"s0": "9", "s1": "18", "s2": "5.2"},
}
each_release = pytest.mark.parametrize("name", TOTALS)


def unpacked(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"{name}.zip"), folder / name)
    return folder / name


@each_release
@pytest.mark.parametrize("options", [[], pytest.param(["--force"], marks=pytest.mark.slow)])
def test_an_old_course_keeps_its_marks_and_totals(name, options, tmp_path, monkeypatch):
    course = unpacked(name, tmp_path)
    kept = [course / each for each in ("release", "source", "submitted")]
    before, rows = contents(*kept), rows_of(course / "grades.csv")
    marks = rows_of(course / "marks.csv")
    assert {student: row["score"] for student, row in rows.items() if row["score"]} == TOTALS[name]
    if name == "course_of_1.0":
        rows["s003"]["problem"] += ", and it is not a number"
    monkeypatch.setattr(Examine, "timeout_func", staticmethod(lambda _: 600))
    if not options:
        monkeypatch.setattr(Examine, "preprocess", None)  # so that running anyone again would show
    regrade(course, *options)
    assert rows_of(course / "grades.csv") == rows and contents(*kept) == before
    for student, row in rows_of(course / "marks.csv").items():
        assert marks.pop(student).items() <= row.items()
    assert not marks and homework("report", course, row["assignment"]) == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["course_of_1.0", "course_with_rosters"])
def test_init_adds_the_new_assignments_and_changes_no_other(name, tmp_path):
    course = unpacked(name, tmp_path)
    before = contents(course / "source", course / "release")
    assert homework("init", course) == 0
    assert before.items() < contents(course / "source", course / "release").items()
    assert (course / "release/hw6_methods/hw6_methods.ipynb").exists()


@pytest.mark.parametrize(
    "start",
    [
        "from courselib.homework import configure\r\nconfigure(get_config())",
        "from courselib.homework import configure as set_up; set_up(get_config())",
        "import courselib.homework\ncourselib.homework.configure(get_config())",
        "from courselib import homework\nhomework.configure(get_config())",
        "from courselib import homework as hw\nhw.configure(get_config())",
    ],
)
def test_the_migration_changes_an_import_and_nothing_else_that_was_typed(start, tmp_path):
    course = unpacked("course_of_1.0", tmp_path)
    own = "\r\nc.Execute.timeout = 77  # für Zoë\r\n".encode()
    (course / "nbgrader_config.py").write_bytes(start.encode() + own)
    before = json.loads((course / "course.json").read_bytes()) | {"term": "spring"}
    for _ in range(2):  # as if the first were cut short before its last step
        (course / "course.json").write_text(json.dumps(before), encoding="utf-8")
        with open_course(course) as opened:
            assert opened.config.Execute.timeout == 77
    after = json.loads((course / "course.json").read_bytes())
    assert len(after.pop("secret")) == 32 and after == before | {"format": 2}
    assert (course / "nbgrader_config.py").read_bytes().endswith(own)
    assert (course / "backups/nbgrader_config.format-1.py").read_bytes() == start.encode() + own


def test_a_setting_changed_after_the_migration_has_the_work_graded_again(tmp_path, capsys):
    course = unpacked("course_with_rosters", tmp_path)
    assert homework("export", course, "hw5_structure") == 0
    configure(course, "c.Execute.timeout = 60")
    assert "is new or changed" in refusal(capsys, "export", course, "hw5_structure")


@each_release
def test_the_old_solutions_still_pass_the_old_tests(name, tmp_path):
    cells = [f"q{number}-{part}" for number in (1, 2, 3, 4) for part in ("answer", "test")]
    sources = list(unpacked(name, tmp_path).glob("source/*/*.ipynb"))
    assert len(sources) >= 4
    for source in sources:
        shown = [each.id for each in read(source).cells if each.id.endswith("attempt")]
        run_here(read(source), "s001", *shown, *cells)  # a test raises if they do not


def test_an_old_roster_is_still_exported_to(tmp_path):
    course = unpacked("course_with_rosters", tmp_path)
    assert homework("export", course, "hw5_structure") == 0
    lines = read_csv(course / "export/hw5_structure/grades.csv")
    assert [line[5] for line in lines] == ["Grade", "9.50", "8.00"]  # out of Moodle's 10


@pytest.mark.slow
def test_a_false_alarm_of_the_first_structure_test_keeps_its_mark(tmp_path):
    """s53 was given one cloud, in which release 623b52a found a gap, at p = 0.01."""
    course, name = unpacked("course_with_rosters", tmp_path), "hw5_structure"
    answers = {"q3-answer": "verdict, best_width, k = 'clusters', 0, 0"}
    hand_in(course, "s53", name, student_version(course, name, "s53", answers))
    regrade(course)
    assert draw_table("structure", "s53", SEED).attrs["for_marker"] == "no clusters"
    assert rows_of(course / "grades.csv")["s53"]["score"] == "1.33"  # one of three answers
