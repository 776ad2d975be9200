"""Filing an LMS's bulk download under submitted/, by way of its roster."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from courselib.files.writing import write_whole
from courselib.instructor.course import Course, open_course
from courselib.instructor.grading.recognition import Recogniser
from courselib.instructor.lms import read_roster
from courselib.instructor.lms.download import Member, open_download
from courselib.instructor.lms.enrolment import enrol, follow_renaming
from courselib.instructor.lms.filing import SET_ASIDE, Arrival, Filing
from courselib.instructor.lms.roster import Roster, Upload
from courselib.instructor.register import Register, read_register, roster_path, write_register
from courselib.instructor.storage import listing
from courselib.messages import name_some, plural


def collect(
    folder: Path,
    assignment: str,
    download: Path,
    roster_file: Path,
    *,
    id_column: str = "",
    any_id: bool | None = None,
) -> Iterator[str]:
    """File each student's latest notebooks, and yield what the assistant should know."""
    roster, exported = read_roster(roster_file), roster_file.read_bytes()
    download = download.resolve()  # before the course becomes the working directory
    with open_course(folder) as course, open_download(download) as members:
        course.require(assignment)
        arrivals, strays = _sort(course, assignment, roster, members)
        before = read_register(course.root, assignment)
        register = enrol(course, roster, before, id_column, any_id)
        for student, entry in list(register.students.items()):
            person = roster.people.get(entry.number)
            if person and not (person.is_real or entry.seen or arrivals[entry.number]):
                del register.students[student]
        yield from follow_renaming(course, assignment, before, register)
        write_whole(roster_path(course.root, assignment), exported)

        filed = 0
        try:
            for student, entry in register.students.items():
                filing = Filing(course, assignment, student, entry)
                notes = list(filing.file(arrivals[entry.number]))
                filed += filing.changed
                yield from (f"{student}: {note}" for note in notes)
        finally:
            write_register(course.root, assignment, register)
        yield from (f"Not placed: {stray}" for stray in strays)
        yield from _summary(course, assignment, roster, register, filed)


def _sort(
    course: Course, assignment: str, roster: Roster, members: list[Member]
) -> tuple[dict[str, list[Arrival]], list[str]]:
    """Each student's files by their number, and the rest. A mistaken download is refused here."""
    arrivals, strays, recogniser = defaultdict(list), [], Recogniser(course, assignment)
    for member in members:
        try:
            upload = _upload(roster, member)
            place = recogniser.place(member.parts[-1], member.read())
            arrivals[upload.person.number].append(Arrival(member, upload, *place))
        except ValueError as error:
            strays.append(f"{member} ({error})")
    if not arrivals:
        example = f", such as {strays[0]}" if strays else ""
        raise ValueError(
            f"No file of the download could be placed{example}. "
            f"Are the download and this {roster.system} roster for the same assignment?"
        )
    found = [each.belongs_to for files in arrivals.values() for each in files if each.belongs_to]
    if found.count(assignment) < len(found) / 2 and len(found) > 1:
        raise ValueError(f"This download holds {max(found, key=found.count)}, not {assignment}.")
    return arrivals, strays


def _upload(roster: Roster, member: Member) -> Upload:
    """The LMS's name for a file may be that of a folder above it, or lie within other folders."""
    reason = ValueError(f"{roster.system} does not name files so")
    for part in member.parts:
        try:
            if upload := roster.upload(part):
                return upload
        except ValueError as error:
            reason = error
    raise reason


def _summary(
    course: Course, assignment: str, roster: Roster, register: Register, filed: int
) -> Iterator[str]:
    submitted = course.folder("submitted")
    absent = [name for name in register.students if not listing(submitted / name / assignment)]
    for remark in sorted({each for e in register.students.values() for each in e.remarks}):
        names = [n for n, e in register.students.items() if remark in e.remarks and n not in absent]
        if names:
            yield f"{remark}: {', '.join(names)}"
    if absent:
        yield f"No notebook from {name_some(absent, most=100)}"
    for name in absent:
        if register.students[name].other_files:
            yield f"{name}: {register.students[name].why_absent()}"
    if left := [n for n, e in register.students.items() if e.number not in roster.people]:
        yield f"No longer on the roster, but their work stays: {name_some(left, most=100)}"
    if any(entry.ids is None for entry in register.students.values()):
        yield "Each student will be graded on the data of whatever id they typed."
    yield (
        f"{roster.system} lists {plural(len(register.students) - len(left), 'student')}, filed by "
        f"{register.id_column}. Work is in from {len(register.students) - len(absent)}, "
        f"and new from {filed}."
    )
    if (course.root / SET_ASIDE).exists():
        yield f"Whatever was set aside is in {course.root / SET_ASIDE}"
