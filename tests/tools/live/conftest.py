"""Fixtures for the tests that need Pyodide, whose folder is named in the variable PYODIDE."""

import os
from pathlib import Path

import pytest

from tools.publish.live.node import find_node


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
