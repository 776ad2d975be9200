"""The measures' own tests, where indexes have 32 bits and there are no threads."""

import shutil
from xml.etree import ElementTree

import pytest

from tests.support.live import call_in_pyodide
from tools.publish.live import runtime

pytestmark = pytest.mark.slow
PLACES = ["measures", "algebra", "clustering", "test_evaluation.py", "test_labels.py"]
TESTS = [f"/repo/tests/{place}" for place in PLACES]


def test_the_measures_pass_their_own_tests(pyodide, tmp_path):
    folder = tmp_path / "python"
    runtime.write_runtime(folder, pyodide, extra=["pytest", "sortedcontainers"])
    wheels = sorted(pyodide.glob("hypothesis-*.whl"))
    assert wheels, "make the folder with `python -m tools.assemble_pyodide`"
    shutil.copy(wheels[-1], folder)
    listing = runtime.read_listing(folder)
    listing["packages"]["hypothesis"] = runtime.describe(folder / wheels[-1].name)
    runtime.write_listing(folder, listing)

    call_in_pyodide(folder, f"run_tests({TESTS})", tmp_path)
    cases = list(ElementTree.parse(tmp_path / "report.xml").iter("testcase"))
    faults = [
        f"{case.get('name')}\n{fault.text}"
        for case in cases
        for fault in [*case.iter("failure"), *case.iter("error")]
    ]
    assert not faults, "\n\n".join(faults)
    assert sum(case.find("skipped") is None for case in cases) > 300
