"""constraints.txt against the wheels that the package index has, for each student's computer."""

import itertools
import os
import subprocess
import sys

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

pytestmark = pytest.mark.slow  # it asks the index
PYTHONS = [f"3.{minor}" for minor in range(start.OLDEST[1], start.NEWEST[1] + 1)]
LINUX = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28"]
MAC = ["x86_64-apple-darwin", "aarch64-apple-darwin"]
WINDOWS, WINDOWS_ON_ARM = "x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc"
COMPUTERS = [*itertools.product([*LINUX, *MAC, WINDOWS, WINDOWS_ON_ARM], PYTHONS)]
COMPUTERS.remove((WINDOWS_ON_ARM, "3.11"))  # PyYAML has no wheel for it
PINS = start.ROOT / "constraints.txt"


def resolve(*options):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--python", sys.executable]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    return subprocess.run(
        [*command, *start.WHEELS_ONLY, *options], env=environment, capture_output=True, text=True
    )


def resolve_for(platform, python, requirements):
    """It needs only the lists of files, which the fixture has left in uv's cache."""
    computer = ["--python-platform", platform, "--python-version", python]
    return resolve("--offline", "--no-deps", *computer, requirements)


def names_in(requirements):
    lines = requirements.splitlines()
    return {canonicalize_name(Requirement(line).name) for line in lines if line[:1].isalnum()}


@pytest.fixture(scope="module")
def needed(tmp_path_factory):
    """All that the course and its tests need, each with the computers that need it."""
    path = tmp_path_factory.mktemp("pins") / "needed.txt"
    everywhere = ["--universal", "--python-version", PYTHONS[0], "--constraint", PINS]
    done = resolve(*everywhere, "--extra", "dev", start.ROOT / "pyproject.toml", "-o", path)
    assert done.returncode == 0, done.stderr
    return path


@pytest.mark.parametrize(("platform", "python"), COMPUTERS)
def test_all_that_a_computer_needs_is_pinned_and_has_a_wheel(needed, platform, python):
    done = resolve_for(platform, python, needed)
    assert done.returncode == 0, done.stderr
    assert "numpy" in names_in(done.stdout)
    assert names_in(done.stdout) - names_in(PINS.read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    ("pin", "platform", "python"),
    [("numpy==2.4.6", WINDOWS, "3.15"), ("argon2-cffi-bindings==26.2.0", MAC[0], "3.13")],
)
def test_a_pin_without_a_wheel_is_noticed(needed, tmp_path, pin, platform, python):
    (tmp_path / "pin.txt").write_text(pin, encoding="utf-8")
    assert "wheels" in resolve_for(platform, python, tmp_path / "pin.txt").stderr
