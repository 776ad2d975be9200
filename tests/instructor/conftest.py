import shutil

import pytest

from tests.support.homework import hand_in_quiz, homework, make_course


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("quiz"))
    hand_in_quiz(course, "007")
    hand_in_quiz(course, "s002", k=4)
    assert homework("grade", course) == 0
    return course


@pytest.fixture
def course(graded, tmp_path):
    """A copy of a graded course, in which 007 has 6 points and s002 has none."""
    return shutil.copytree(graded, tmp_path / "course")


@pytest.fixture
def no_kernel(monkeypatch):
    """Grade without running anything, so that every test cell passes."""
    monkeypatch.setattr(
        "courselib.instructor.grading.execution.Examine.preprocess", lambda _, *given: given[:2]
    )
