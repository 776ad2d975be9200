"""Reading and writing the files of a course."""

import hashlib
import json
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import rmtree

from courselib.files.writing import write_whole

DESCRIPTION = "course.json"
CONFIG = "nbgrader_config.py"
LITTER = (".", "__MACOSX", "Thumbs.db", "desktop.ini")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from None


def read_notebook(path: Path) -> NotebookNode:
    return parse_notebook(path.name, path.read_bytes())


def parse_notebook(name: str, content: bytes) -> NotebookNode:
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        if all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            return notebook
    except Exception:  # nbformat fails in as many ways as a file can be damaged
        pass
    raise ValueError(f"{name} is corrupt, or is not a notebook")


def write_json(path: Path, content: Any) -> None:
    write_whole(path, (json.dumps(content, indent=1) + "\n").encode())


def remove_folder(folder: Path) -> None:
    if folder.exists():
        rmtree(str(folder))  # nbgrader's, which copes with its read-only files on Windows


def listing(folder: Path) -> list[Path]:
    """What a folder holds, without hidden files and the litter of archivers."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not path.name.startswith(LITTER)]


def notebooks_in(folder: Path) -> list[Path]:
    return [path for path in listing(folder) if path.suffix == ".ipynb"]


def digest(*parts: bytes | str) -> str:
    hashes = (hashlib.sha256(p if isinstance(p, bytes) else ascii(p).encode()) for p in parts)
    return hashlib.sha256(b"".join(part.digest() for part in hashes)).hexdigest()[:24]
