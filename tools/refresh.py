"""Run the lessons and store their outputs, so that a second run changes nothing.

Usage: python tools/refresh.py [NOTEBOOK...]
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from courselib.instructor.sockets import socket_files

LESSONS = Path(__file__).parents[1] / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> str:
    before = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(before, as_version=4)
    NotebookClient(
        notebook,
        config=Config(KernelManager=socket_files()),
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = {"tags": tags} if tags else {}
        if "hide-input" in tags:  # the site folds a cell by its tag, and Jupyter by this
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            # A stored widget points at a kernel that is gone; without it, its fallback shows.
            output.get("data", {}).pop(WIDGET, None)
    after = nbformat.writes(notebook) + "\n"
    if after == before:
        return f"unchanged {path.name}"
    path.write_text(after, encoding="utf-8", newline="\n")
    return f"refreshed {path.name}"


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on the machine's speed
    paths = [Path(name) for name in sys.argv[1:]] or sorted(LESSONS.glob("*.ipynb"))
    with ProcessPoolExecutor(2) as pool:
        for report in pool.map(refresh, paths):
            print(report)
