"""start.py, with a stand-in for pip. tests/test_pins.py asks the real index."""

import os
import subprocess
import sys

import pytest

import start


class Pip:
    def __init__(self):
        self.installs, self.refuses = [], lambda arguments: False

    def __call__(self, *arguments):
        self.installs += [arguments] if arguments[0] == "install" else []
        failed = arguments[0] == "install" and self.refuses(arguments)
        return subprocess.CompletedProcess(arguments, failed, "", "No distribution for numpy")


@pytest.fixture
def pip(tmp_path, monkeypatch):
    def make_venv(command):
        start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        start.PYTHON.touch()
        return subprocess.CompletedProcess(command, 0)

    for name in ["pyproject.toml", "constraints.txt"]:
        (tmp_path / name).touch()
    monkeypatch.setattr(start, "PYTHON", tmp_path / start.PYTHON.relative_to(start.ROOT))
    monkeypatch.setattr(start, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "_pip", Pip())
    monkeypatch.setattr(subprocess, "run", make_venv)
    return start._pip


def test_it_installs_once_and_again_when_the_pins_change(pip, tmp_path):
    start.install("course")
    start.install("course")
    (install,) = pip.installs
    assert {"--only-binary", "constraints.txt"} <= set(install)
    os.utime(tmp_path / ".venv" / "has-course", (0, 0))
    start.install("course")
    assert len(pip.installs) == 2


def test_a_folder_that_has_moved_is_installed_again_with_its_extras(pip, tmp_path):
    start.install("course")
    start.install("homework")
    link = start.VENV / "lib/python3.11/site-packages/_courselib.pth"
    link.parent.mkdir(parents=True)
    link.write_text(str(tmp_path), encoding="utf-8")
    start.install("course")
    assert len(pip.installs) == 2
    link.write_text(str(tmp_path.with_name("before")), encoding="utf-8")
    start.install("course")
    assert {"--force-reinstall", ".[homework]"} <= set(pip.installs[2])


def test_where_the_pins_have_no_wheels_other_wheels_are_taken(pip):
    pip.refuses = lambda arguments: "constraints.txt" in arguments
    start.install("homework")
    assert {"--only-binary", ".[homework]"} <= set(pip.installs[1])
    assert (start.VENV / "has-homework").exists()


def test_a_failure_names_the_package_and_leaves_no_half_of_an_environment(pip):
    pip.refuses = lambda arguments: True
    with pytest.raises(SystemExit, match=r"(?s)numpy.*Python from 3\.11 to 3\.15"):
        start.install("course")
    assert not start.VENV.exists()


def test_a_failure_leaves_an_environment_that_was_there(pip):
    start.install("course")
    pip.refuses = lambda arguments: True
    with pytest.raises(SystemExit):
        start.install("dev")
    assert start.PYTHON.exists()


def test_an_old_python_is_told_at_once(pip, monkeypatch):
    monkeypatch.setattr(start, "OLDEST", (3, sys.version_info.minor + 1))
    with pytest.raises(SystemExit, match="too old"):
        start.install("course")
    assert pip.installs == []
