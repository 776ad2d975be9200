"""One build of the site, for all the tests that read it."""

import os
import subprocess
import sys

import pytest

from tools.publish.sources import ROOT


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever reads the built site is slow."""
    for item in items:
        if "site" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """As `make site` builds it. Without a browser, it leaves the slides' fit to test_slides.py."""
    folder = tmp_path_factory.mktemp("site") / "html"
    command = [sys.executable, "-m", "tools.publish.site", folder]
    env = os.environ | {"CHROMIUM": "no browser"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stderr
    return folder
