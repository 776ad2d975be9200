"""Filling in a paper's templates, and writing its files without losing another's."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2

from courselib.files.writing import write_whole

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
)


def write_all(files: Mapping[Path, bytes], earlier: Iterable[Path], what: str) -> None:
    """Write `files`, unless that would change or strand any of the `earlier` ones."""
    for path in earlier:
        if path.read_bytes() != files.get(path):
            raise ValueError(
                f"{path.parent} holds another {what}, which you may need. Name a new folder."
            )
    for path, content in files.items():
        write_whole(path, content)
