"""A course folder: its format, its nbgrader settings, and what the commands remember in it."""

import contextlib
import logging
import os
import shutil
import sqlite3
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from nbformat.warnings import DuplicateCellId, MissingIDFieldWarning
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError, SAWarning
from traitlets.config import Config, PyFileConfigLoader

from courselib.instructor.migration import as_graded, migrate
from courselib.instructor.settings import configure
from courselib.instructor.storage import (
    CONFIG,
    DESCRIPTION,
    listing,
    notebooks_in,
    read_json,
    remove_folder,
    write_json,
)

FORMAT = 2
LEDGER = ".courselib-ledger.json"
LOCK = ".courselib-lock"
STAGING = ".courselib-staging"

# nbgrader logs at length; the commands report what matters in their own words.
SILENT = logging.getLogger(__name__)
SILENT.addHandler(logging.NullHandler())
SILENT.propagate = False


class Course:
    """An open course folder.

    `ledger` holds what the commands last wrote, which is how they tell an instructor's edits
    from their own output, and what needs doing again.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.description = read_description(root)
        if self.description["format"] < FORMAT:
            self.description = migrate(root, self.description)
        self.config = _read_config(root)
        # nbgrader's own address holds the whole path, in which % and ? would be misread.
        self.config.CourseDirectory.setdefault("db_url", "sqlite:///gradebook.db")
        self.layout = self.directory()
        if self.layout.directory_structure != CourseDirectory.directory_structure.default():
            raise ValueError("These commands need nbgrader's usual directory_structure.")
        self.ledger: dict[str, dict[str, Any]] = {
            "released": {}, "graded": {}, "failed": {}, "marks": {}, "grades": {}, "sheets": {},
            **(read_json(root / LEDGER) if (root / LEDGER).exists() else {}),
        }  # fmt: skip

    def settings(self) -> bytes:
        """The text of nbgrader_config.py, by which to tell whether it has changed."""
        config = self.root / CONFIG
        return as_graded(self.root, config.read_bytes() if config.exists() else b"")

    def directory(self, **settings: str) -> CourseDirectory:
        return CourseDirectory(config=self.config, log=SILENT, root=str(self.root), **settings)

    def folder(self, step: str) -> Path:
        """Where nbgrader keeps a step: source, release, submitted, autograded or feedback."""
        return self.root / getattr(self.layout, f"{step}_directory")

    def assignments(self) -> list[str]:
        return [path.name for path in listing(self.folder("source")) if notebooks_in(path)]

    def require(self, assignment: str) -> None:
        if assignment not in (known := self.assignments()):
            raise ValueError(
                f"There is no assignment {assignment}; choose from {', '.join(known)}."
            )

    def files(self, folder: Path) -> list[Path]:
        """Everything under a folder that nbgrader's settings do not ignore."""
        paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
        return sorted(path for path in paths if not self.ignores(path.relative_to(folder)))

    def ignores(self, path: Path) -> bool:
        """nbgrader asks glob, which takes the brackets in a folder's name for a pattern."""
        patterns = self.layout.ignore
        return any(
            each.match(pattern) for each in [path, *path.parents[:-1]] for pattern in patterns
        )

    def gradebook(self) -> Gradebook:
        return Gradebook(self.layout.db_url, self.layout.course_id)

    def save_ledger(self) -> None:
        write_json(self.root / LEDGER, self.ledger)

    @contextlib.contextmanager
    def staging(self) -> Iterator[Path]:
        """An empty folder for nbgrader to work in, so that it never touches the real one."""
        folder = self.root / STAGING
        remove_folder(folder)
        try:
            yield folder
        finally:
            remove_folder(folder)


@contextlib.contextmanager
def open_course(folder: Path) -> Iterator[Course]:
    """The course in `folder`, which is the working directory meanwhile, as nbgrader expects."""
    root = folder.resolve()
    read_description(root)
    try:
        # A database's lock works on every system, and is let go even if the process is killed.
        with (
            contextlib.closing(sqlite3.connect(root / LOCK, timeout=0)) as lock,
            contextlib.chdir(root),
            warnings.catch_warnings(),
        ):
            for harmless in (SAWarning, DuplicateCellId, MissingIDFieldWarning):
                warnings.simplefilter("ignore", harmless)  # each would break up the progress bar
            lock.execute("BEGIN EXCLUSIVE")
            yield Course(root)
    except sqlite3.Error as error:
        raise ValueError(_why_locked(root, error)) from None
    except DatabaseError as error:
        raise ValueError(f"nbgrader's gradebook cannot be used: {error.orig}.") from None


def _why_locked(root: Path, error: sqlite3.Error) -> str:
    if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
        return f"Another command seems to be using {root}: {error}."
    free = shutil.disk_usage(root).free / 10**6
    return (
        f"Cannot write in {root}: {error}. Is it read-only, or its disk full ({free:,.0f} MB free)?"
    )


def read_description(root: Path) -> dict[str, Any]:
    path = root / DESCRIPTION
    if not path.is_file():
        raise ValueError(f"{root} has no {DESCRIPTION}; `courselib homework init` makes a course.")
    description = read_json(path)
    version = description.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise ValueError(f"{root} was made by a later version of courselib; upgrade to open it.")
    if version not in (1, FORMAT) or "seed" not in description:
        raise ValueError(f"{path} must give the course's format and seed.")
    if version == FORMAT and "secret" not in description:
        raise ValueError(
            f'{path} has lost its "secret". Put it back, or give any long random text.'
        )
    return description


def _read_config(root: Path) -> Config:
    config = Config()
    configure(config)
    for folder in [*reversed(jupyter_config_path()), str(root)]:
        if (path := Path(folder, CONFIG)).is_file():
            try:
                config.merge(PyFileConfigLoader(CONFIG, folder, log=SILENT).load_config())
            except Exception as error:
                raise ValueError(f"{path} does not run: {error!r}.") from None
    return config
