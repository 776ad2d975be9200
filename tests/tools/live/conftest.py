"""Fixtures for the tests that need Pyodide, whose folder is named in the variable PYODIDE."""

import os
from pathlib import Path

import pytest

from tests.support.live import python
from tools.publish.live.node import find_node
from tools.publish.live.server import serve


@pytest.fixture(scope="session")
def pyodide():
    if not os.environ.get("PYODIDE"):
        pytest.skip("PYODIDE names no folder; see docs/site.md")
    if not find_node():
        pytest.fail("PYODIDE is set, but Node.js was not found", pytrace=False)
    return Path(os.environ["PYODIDE"]).resolve()


@pytest.fixture(scope="session")
def live(site):
    """As plain `make site` builds it, with Pyodide left on its makers' CDN."""
    return site / "live"


@pytest.fixture(scope="session")
def course(pyodide, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    python("-m", "courselib", "homework", "init", folder)
    return folder


@pytest.fixture(scope="session")
def hosted(pyodide, course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "clustering"
    python("-m", "tools.publish.site", folder, "--pyodide", pyodide, "--homework", course)
    return folder


@pytest.fixture
def served(hosted):
    with serve(hosted) as running:
        yield running
