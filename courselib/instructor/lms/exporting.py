"""The two files that go back to the LMS: grades to import, and a zip of feedback pages."""

import csv
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from courselib.files.writing import write_whole
from courselib.homework.data import plain_id
from courselib.instructor.course import Course, open_course
from courselib.instructor.gradebook.marks import STALE
from courselib.instructor.gradebook.spreadsheet import Row, number, write_keeping_edits
from courselib.instructor.grading.batch import refresh
from courselib.instructor.lms import read_roster
from courselib.instructor.lms.roster import Person, Roster
from courselib.instructor.register import Register, read_register, roster_path, write_register
from courselib.instructor.storage import notebooks_in
from courselib.messages import name_some, plural

EXCUSED = ("EX", "N/A")  # Canvas's words for excused, and for not assigned


def export(
    folder: Path, assignment: str, *, roster_file: Path | None = None, column: str = ""
) -> Iterator[str]:
    """Write export/ASSIGNMENT/, and yield what the assistant should know before uploading it."""
    roster_file = roster_file and roster_file.resolve()
    with open_course(folder) as course:
        course.require(assignment)
        register, kept = (
            read_register(course.root, assignment),
            roster_path(course.root, assignment),
        )
        if not register.students:
            raise ValueError(f"{assignment} has no roster yet; `courselib homework collect` it.")
        roster = read_roster(roster_file or kept)
        people = {n: p for n, e in register.students.items() if (p := roster.people.get(e.number))}
        if not people:
            raise ValueError(f"That roster lists none of the students collected for {assignment}.")
        remembered = register.grade_column if register.grade_column in roster.header else ""
        at = roster.grade_column(assignment, column or remembered)
        outcome = refresh(course, assignment)
        write_register(course.root, assignment, replace(register, grade_column=roster.header[at]))
        if roster_file:
            write_whole(kept, roster_file.read_bytes())

        rows = [row for row in outcome.rows if row["assignment"] == assignment]
        with course.gradebook() as gradebook:
            ours = gradebook.find_assignment(assignment).max_score
        notes: dict[str, list[str]] = defaultdict(list)
        grades = _grades(roster, at, people, rows, ours, notes)
        pages = _pages(course, assignment, roster, register, notes)
        lines = roster.for_import(at, grades)
        write_keeping_edits(course, f"export/{assignment}/grades.csv", _csv(lines))
        write_whole(course.root / "export" / assignment / "feedback.zip", _zip(pages))

        yield from outcome.notices
        yield from (f"{note}: {', '.join(students)}" for note, students in notes.items())
        if (theirs := number(roster.maximum(at))) and theirs != ours:
            yield f"Scores out of {ours:g} were scaled to {roster.system}'s maximum of {theirs:g}."
        if waiting := [each.student for each in outcome.unmarked if each.assignment == assignment]:
            yield (
                f"Warning: {plural(len(waiting), 'written answer')} still unmarked, and counted "
                f"as 0: {name_some(dict.fromkeys(waiting))}. Fill in marks.csv and export again."
            )
        yield (
            f"Wrote {plural(len(grades), 'grade')} for {roster.system}'s column "
            f"{roster.header[at]!r} and {plural(len(pages), 'page')} of feedback "
            f"to {folder / 'export' / assignment}"
        )
        if roster.advice:
            yield roster.advice


def _grades(
    roster: Roster,
    column: int,
    people: dict[str, Person],
    rows: list[Row],
    ours: float,
    notes: dict[str, list[str]],
) -> dict[str, str]:
    """The new grades by number, on the LMS's scale. Each exception adds a student to `notes`."""
    maximum, grades = roster.maximum(column), {}
    theirs = number(maximum) or ours
    spellings = {plain_id(student): student for student in people}
    scored = {row["student"] for row in rows if row["score"]}
    for row in rows:
        student, score = row["student"], number(row["score"])
        name = spellings.get(plain_id(student), "")
        if name != student and name in scored:
            notes["Left out, as another folder has the same id"].append(student)
        elif name not in people:
            notes["Left out, as they are not on the roster"].append(student)
        elif (old := people[name].line[column].strip()).upper() in EXCUSED:
            notes[f"Left as {old}"].append(student)
        elif score is None:
            notes[f"No score, so {roster.system} keeps what it has"].append(student)
        else:
            grade = round(score * theirs / ours if ours else score, 2)
            grades[people[name].number] = f"{grade:.2f}".replace(
                ".", "," if "," in maximum else "."
            )
            if old and number(old) != grade:
                notes["Replaces another grade"].append(f"{student} ({old} by {grade:g})")
            if doubt := roster.doubt(people[name], column, grade, theirs):
                notes[f"Warning: {doubt}"].append(student)
            if STALE in row["problem"]:
                notes[f"Warning: a written answer {STALE}; see marks.csv"].append(student)
    return grades


def _pages(
    course: Course, assignment: str, roster: Roster, register: Register, notes: dict[str, list[str]]
) -> dict[str, bytes]:
    pages = {}
    for student, entry in register.students.items():
        for source in notebooks_in(course.folder("source") / assignment):
            page = course.folder("feedback") / student / assignment / f"{source.stem}.html"
            if entry.number in roster.people and page.exists():
                upload = entry.uploads.get(source.name) or max(entry.uploads.values(), default=0)
                if name := roster.feedback_name(roster.people[entry.number], upload, source.stem):
                    pages[name] = page.read_bytes()
                else:
                    notes[f"Send feedback yourself, as {roster.system} has no upload"].append(
                        student
                    )
    return pages


def _csv(lines: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
