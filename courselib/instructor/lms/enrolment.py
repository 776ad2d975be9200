"""From a roster to a register: which id names each student's folder, and which others count."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from courselib.homework.data import plain_id
from courselib.instructor.course import Course
from courselib.instructor.lms import is_from_download
from courselib.instructor.lms.roster import Person, Roster
from courselib.instructor.register import Entry, Register
from courselib.instructor.storage import listing
from courselib.messages import name_some, plural

FIT_FOR_A_FOLDER = re.compile(r'[^./\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]{0,99}(?<!\.)')


def enrol(
    course: Course, roster: Roster, before: Register, asked: str, any_id: bool | None
) -> Register:
    """The register for this roster. Those who have left the class stay, if they handed work in."""
    known = [path.name for path in listing(course.folder("submitted"))]
    known = [name for name in known if not is_from_download(name)]
    remembered = before.id_column if before.id_column in roster.header else ""
    column = _id_column(roster, asked or remembered, known)
    folders = _folder_names(roster, column, known)
    if column == before.id_column:  # an id that changes in the LMS must not split a student in two
        folders |= {e.number: name for name, e in before.students.items() if e.number in folders}
    any_id = before.any_id if any_id is None else any_id
    has_no_ids = roster.hides_ids and column == roster.header[0]
    ids, entries = _own_ids(roster, folders), {e.number: e for e in before.students.values()}
    students = {n: e for n, e in before.students.items() if e.seen and e.number not in folders}
    for number, person in roster.people.items():
        entry = students[folders[number]] = replace(entries.get(number, Entry(number)))
        entry.ids = None if any_id or has_no_ids else ids[number]
        if not any(entry.uploads.values()):  # then it is the roster that says what was late
            entry.remarks = person.remarks
    return replace(before, students=students, id_column=column, any_id=any_id)


def follow_renaming(
    course: Course, assignment: str, before: Register, register: Register
) -> Iterator[str]:
    """Move what an earlier `collect` filed by another column."""
    names = {entry.number: name for name, entry in register.students.items()}
    submitted, graded = course.folder("submitted"), course.ledger["graded"]
    moves = {
        old: names[entry.number]
        for old, entry in before.students.items()
        if names.get(entry.number, old) != old and (submitted / old / assignment).exists()
    }
    for old, new in moves.items():
        if f"{old}/{assignment}" in graded or (submitted / new / assignment).exists():
            raise ValueError(
                f"{assignment} is filed by {before.id_column}, and {old} cannot become {new} "
                "without losing marks or work. Leave out --id: any of a student's ids counts."
            )
    for old, new in moves.items():
        (submitted / new).mkdir(exist_ok=True)
        (submitted / old / assignment).rename(submitted / new / assignment)
        if not any((submitted / old).iterdir()):
            (submitted / old).rmdir()
    if moves:
        yield f"Moved {plural(len(moves), 'earlier submission')} to the new ids."


def _id_column(roster: Roster, asked: str, known: Collection[str]) -> str:
    """The column `asked` for. Failing that, the one that names the folders already `known`."""
    if asked:
        columns = [each for each in roster.header if each.lower() == asked.strip().lower()]
        if not columns:
            raise ValueError(
                f"The roster has no column {asked!r}. It has {name_some(roster.header, most=12)}."
            )
        return columns[0]
    people, folders = roster.people.values(), set(map(plain_id, known))
    filled = {
        column: sum(plain_id(person.ids[column]) in folders for person in people)
        for column in next(iter(people)).ids
        if 2 * sum(bool(person.ids[column].strip()) for person in people) > len(people)
    }
    return max(filled, key=filled.__getitem__)


def _folder_names(roster: Roster, column: str, known: Collection[str]) -> dict[str, str]:
    """By number, each student's id; or their next, if it is empty, shared or no folder's name."""
    at, spelling = roster.header.index(column), {plain_id(name): name for name in known}
    candidates = {
        number: [each.strip() for each in [person.line[at], *person.ids.values()]]
        for number, person in roster.people.items()
    }
    first_choices = Counter(plain_id(ids[0]) for ids in candidates.values())
    names: dict[str, str] = {}
    for number, ids in candidates.items():
        others = (
            first_choices - Counter([plain_id(ids[0])]) + Counter(map(plain_id, names.values()))
        )
        free = (i for i in ids if FIT_FOR_A_FOLDER.fullmatch(i) and plain_id(i) not in others)
        name = next(free, f"{roster.system}-{number}")
        names[number] = spelling.get(plain_id(name), name)
    return names


def _own_ids(roster: Roster, folders: dict[str, str]) -> dict[str, list[str]]:
    """By number, all that a student might type for an id and that could mean no one else."""
    spellings = {n: _spellings(person, folders[n]) for n, person in roster.people.items()}
    users = Counter(spelling for each in spellings.values() for spelling in each)
    return {n: sorted(s for s in each if users[s] == 1) for n, each in spellings.items()}


def _spellings(person: Person, folder: str) -> set[str]:
    ids = [folder, *person.ids.values()]
    names = [person.name, " ".join(reversed(person.name.split(", ")))]
    return set(map(plain_id, [*ids, *(each.partition("@")[0] for each in ids), *names])) - {""}
