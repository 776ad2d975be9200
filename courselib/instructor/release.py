"""Making a course folder, and student versions from its sources."""

import re
import secrets
from collections.abc import Iterator
from pathlib import Path

import nbformat
from sqlalchemy.exc import DatabaseError

from courselib.files.writing import write_whole
from courselib.instructor.converters import first_line, generate_to_staging
from courselib.instructor.course import FORMAT, Course, open_course
from courselib.instructor.migration import new_secret
from courselib.instructor.storage import (
    CONFIG,
    DESCRIPTION,
    digest,
    notebooks_in,
    read_notebook,
    write_json,
)
from courselib.instructor.templates import TEMPLATES, for_course

ID_LINE = re.compile(r"^STUDENT\s*=.*$", re.MULTILINE)
BLANK_ID_LINE = re.compile(r"""STUDENT\s*=\s*(""|'')\s*(#.*)?""")
SECRET = re.compile(rb"(###|===) BEGIN (SOLUTION|HIDDEN TESTS)")
CONFIG_TEXT = """\
# nbgrader's settings for this course. The `courselib homework` commands read them too.
from courselib.instructor.settings import configure

c = get_config()
configure(c)

# Your own settings go below.
c.Execute.timeout = 30  # seconds that a student's code may take in one cell
"""


def init(folder: Path, seed: str | None = None) -> Iterator[str]:
    """Add to `folder` whatever a course lacks, and release each source. Yields what it did."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; name a folder for the course.")
    if seed is not None and not re.fullmatch(r"[A-Za-z0-9_.-]+", seed):
        raise ValueError("A seed is made of letters, digits, dots, hyphens and underscores.")
    if not (folder / DESCRIPTION).exists():
        description = {"format": FORMAT, "seed": seed or secrets.token_hex(4), "templates": []}
        write_json(folder / DESCRIPTION, description | {"secret": new_secret()})
    with open_course(folder) as course:
        if seed not in (None, course.description["seed"]):
            raise ValueError(f"{folder} has another seed, and its students' data depends on that.")
        config = course.root / CONFIG
        if not config.exists():
            write_whole(config, CONFIG_TEXT.encode())
        elif b"courselib" not in config.read_bytes():
            yield (
                f"Kept your {CONFIG}. Plain nbgrader shows hidden tests in feedback until you add: "
                "from courselib.instructor.settings import configure; configure(c)"
            )
        course.folder("submitted").mkdir(exist_ok=True)
        _copy_templates(course)
        failures = []
        for assignment in course.assignments():
            try:
                yield from release(course, assignment)
            except ValueError as error:
                failures.append(str(error))
        if failures:
            raise ValueError(" ".join(failures))


def _copy_templates(course: Course) -> None:
    """Each template is copied once, so one that the instructor deleted or renamed stays away."""
    copied = course.description.setdefault("templates", [])
    seed, secret = str(course.description["seed"]), str(course.description["secret"])
    for template in notebooks_in(TEMPLATES):
        if template.stem not in copied:
            source = course.folder("source") / template.stem / template.name
            if not notebooks_in(source.parent):
                notebook = for_course(template, seed, secret)
                write_whole(source, f"{nbformat.writes(notebook)}\n".encode())
            copied.append(template.stem)
            write_json(course.root / DESCRIPTION, course.description)


def release(course: Course, assignment: str) -> Iterator[str]:
    """Bring release/ASSIGNMENT up to date with its source, except for files edited there."""
    for source in notebooks_in(course.folder("source") / assignment):
        lines = [
            line for cell in read_notebook(source).cells for line in ID_LINE.findall(cell.source)
        ]
        if not all(map(BLANK_ID_LINE.fullmatch, lines)):
            raise ValueError(f'{source.name} would give everyone one id; put STUDENT = "" back.')
    released, outcome = course.ledger["released"], "is up to date"
    current = set()
    with course.staging() as staging:
        record_source(course, assignment)
        for fresh in course.files(staging):
            name = fresh.relative_to(staging).as_posix()
            if SECRET.search(fresh.read_bytes()):
                yield f"Did not release {name}, which holds a solution or a hidden test."
                continue
            current.add(name)
            target = course.folder("release") / name
            old, new = _content(target) if target.exists() else None, _content(fresh)
            if old not in (None, new, released.get(name)):
                outcome = "differs from its source"
                yield f"Kept your edited release/{name}; to replace it, delete it and run again."
                continue
            if old != new:
                write_whole(target, fresh.read_bytes())
                outcome = "is released" if outcome == "is up to date" else outcome
            released[name] = new
    for name in [each for each in released if each.startswith(f"{assignment}/")]:
        target = course.folder("release") / name
        if name not in current and target.exists() and _content(target) == released[name]:
            target.unlink()
            yield f"Removed release/{name}, which is not for handing out."
    course.save_ledger()
    yield f"{assignment} {outcome}."


def record_source(course: Course, assignment: str) -> None:
    """Put the source's tests and points in the gradebook, and its student version in staging."""
    try:
        generate_to_staging(course, assignment)
    except DatabaseError:
        raise
    except Exception as error:
        raise ValueError(f"nbgrader refuses source/{assignment}: {first_line(error)}.") from None


def _content(path: Path) -> str:
    """A digest of what a file says. Running a notebook and saving it does not change that."""
    if path.suffix == ".ipynb":
        try:
            return digest(*(cell.source for cell in read_notebook(path).cells))
        except ValueError:
            pass
    return digest(path.read_bytes())
