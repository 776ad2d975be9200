"""Moodle: "Download all submissions", the grading worksheet, and the zip of feedback files.

Moodle translates the worksheet's headings, so columns are also known by what they hold.
"""

import re
import unicodedata
from collections.abc import Mapping

from courselib.instructor.gradebook.spreadsheet import number
from courselib.instructor.lms.roster import Line, Person, Roster, Upload

# NAME_PARTICIPANT_assignsubmission_PLUGIN is a folder, or else the start of a file's name.
UPLOAD = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_.*", re.DOTALL)
IDENTIFIER = re.compile(r"(?P<word>\D+?) ?(?P<number>\d+)")
IDS = ["ID number", "Username"]
STATUSES = {r"\blate\b": "Moodle marks it as late", r"^Draft": "Moodle has it only as a draft"}


class Moodle(Roster):
    system = "Moodle"
    skips_extra_credit = True

    @staticmethod
    def wrote(header: Line, rows: list[Line]) -> bool:
        found = [IDENTIFIER.fullmatch(row[0]) for row in rows]
        words = {each["word"] if each else None for each in found}
        return len(words) == 1 and None not in words and _grade_column(header, rows) is not None

    def __init__(self, header: Line, rows: list[Line]) -> None:
        super().__init__(header)
        self.column = _grade_column(header, rows) or 0
        status = header.index("Status") if "Status" in header else self.column
        is_named = status > 1 and 2 * len({row[1] for row in rows}) > len(rows)
        columns = [c for c in range(2, status) if is_named and _holds_ids([row[c] for row in rows])]
        columns.sort(key=lambda column: header[column] not in IDS)
        self.people, self.hides_ids = {}, not columns
        for row in rows:
            word, participant = IDENTIFIER.findall(row[0])[0]
            ids = {header[column]: row[column] for column in [*columns, 0]}
            remarks = [remark for sign, remark in STATUSES.items() if re.search(sign, row[status])]
            name = row[1] if is_named else word
            self.people[participant] = Person(participant, name, ids, row, remarks)

    def upload(self, part: str) -> Upload | None:
        if not (found := UPLOAD.fullmatch(part)):
            return None
        person = self.people.get(found["number"])
        if person is None:
            raise ValueError("its sender is not on this assignment's worksheet")
        # A group's folder has the group's number, which may also be some student's.
        if not _words(found["name"]) & _words(f"{person.name} {person.line[0]}"):
            raise ValueError(
                f"its number is {person.name}'s, but its name is not; is it a group's?"
            )
        return Upload(person)

    def grade_column(self, assignment: str, asked: str) -> int:
        if number(self.maximum(self.column)) is None:
            raise ValueError("Moodle grades this on a scale. Set its grade type to Point.")
        return self.column

    def maximum(self, column: int) -> str:
        return next(iter(self.people.values())).line[column + 1]

    def for_import(self, column: int, grades: Mapping[str, str]) -> list[Line]:
        """The whole worksheet: an emptied comment would erase the one in Moodle."""
        return [self.header] + [
            [
                *person.line[:column],
                grades.get(key, person.line[column]),
                *person.line[column + 1 :],
            ]
            for key, person in self.people.items()
        ]

    def feedback_name(self, person: Person, upload: int, notebook: str) -> str | None:
        name = " ".join(re.findall(r"[^\W_]+", person.name)) or "Participant"
        return f"{name}_{person.number}_assignsubmission_file_/{notebook}.html"


def _grade_column(header: Line, rows: list[Line]) -> int | None:
    """It comes before the maximum, which is the same number with two decimals in every row."""
    if "Grade" in header[:-1]:
        return header.index("Grade")
    for column in range(len(header) - 1, 2, -1):
        values = {row[column] for row in rows}
        if len(values) == 1 and re.fullmatch(r"\d+[.,]\d\d", values.pop()):
            return column - 1
    return None


def _holds_ids(values: list[str]) -> bool:
    given = list(filter(None, values))
    return 2 * len(set(given)) > len(given) and 2 * sum(" " in each for each in given) < len(given)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", name).casefold()))
