"""What `import courselib` costs, which is most felt in a browser."""

import subprocess
import sys


def test_importing_courselib_loads_nothing_heavy():
    heavy = {"matplotlib", "ipywidgets", "sklearn", "IPython", "threadpoolctl", "tqdm"}
    heavy |= {f"scipy.{part}" for part in ("special", "stats", "spatial", "optimize", "linalg")}
    code = f"import sys, courselib; print(sorted(set(sys.modules) & {heavy}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_lesson_s_first_cell_loads_no_compiled_part_of_scipy_but_sparse():
    heavy = {f"scipy.{part}" for part in ("cluster", "linalg", "optimize", "spatial", "special")}
    imports = "import sys, courselib.exercises, courselib.plots, courselib.widgets"
    code = f"{imports}; print(sorted(set(sys.modules) & {heavy}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
