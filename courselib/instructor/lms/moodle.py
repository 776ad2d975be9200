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
AMOUNT = re.compile(r"\d+([.,]\d+)?")
DATE = re.compile(r"-|.{0,40}\d{4}.{0,30}")  # long local text, with a year
IDS = ["ID number", "Username"]
STATUSES = {r"\blate\b": "Moodle marks it as late", r"^Draft": "Moodle has it only as a draft"}


class Moodle(Roster):
    system = "Moodle"
    advice = (
        "Upload grades.csv first: feedback.zip makes every grade look newer than the worksheet, "
        "and Moodle then skips them all. If that has happened, tick 'Allow updating records that "
        "have been modified more recently in Moodle than in the spreadsheet'."
    )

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

    def doubt(self, person: Person, column: int, grade: float, maximum: float) -> str:
        if outside := super().doubt(person, column, grade, maximum):
            return f"{outside}, so Moodle will skip it"
        if dict(zip(self.header, person.line, strict=True)).get("Grade can be changed") == "No":
            return "locked or overridden in Moodle's gradebook, so Moodle will skip it"
        if grade == 0 and not person.line[column].strip():
            return "Moodle imports no 0 over an empty grade, so type it in there yourself"
        return ""

    def for_import(self, column: int, grades: Mapping[str, str]) -> list[Line]:
        """The rows to grade, without comments, whose formatting the worksheet has flattened."""
        rest = [column + 1, self._modified_column()]
        lines = [(self.header, self.header[column])]
        lines += [
            (person.line, grades[key]) for key, person in self.people.items() if key in grades
        ]
        return [[*line[:column], grade, *(line[each] for each in rest)] for line, grade in lines]

    def _modified_column(self) -> int:
        """When each grade last changed, which Moodle insists on. It is the last column of dates."""
        if "Last modified (grade)" in self.header:
            return self.header.index("Last modified (grade)")
        for column in range(len(self.header) - 1, self.column + 1, -1):
            if all(DATE.fullmatch(person.line[column]) for person in self.people.values()):
                return column
        raise ValueError(
            "The worksheet has lost its column for when each grade was last modified, which Moodle "
            "needs. Download it again, and pass it as --roster."
        )

    def feedback_name(self, person: Person, upload: int, notebook: str) -> str | None:
        name = " ".join(re.findall(r"[^\W_]+", person.name)) or "Participant"
        return f"{name}_{person.number}_assignsubmission_file_/{notebook}.html"


def _grade_column(header: Line, rows: list[Line]) -> int | None:
    """It comes before the maximum, which is one number in every row. Its decimals are a setting."""
    if "Grade" in header[:-1]:
        return header.index("Grade")
    for column in range(len(header) - 1, 2, -1):
        values, before = ({row[each] for row in rows} for each in (column, column - 1))
        if len(values) == 1 and all(map(AMOUNT.fullmatch, [*values, *before - {""}])):
            return column - 1
    return None


def _holds_ids(values: list[str]) -> bool:
    given = list(filter(None, values))
    return 2 * len(set(given)) > len(given) and 2 * sum(" " in each for each in given) < len(given)


def _words(name: str) -> set[str]:
    """Both with and without the breaks at punctuation, some of which a file's name loses.

    >>> sorted(_words("O'Neil 3"))
    ['neil', 'o', 'oneil']
    """
    parts = unicodedata.normalize("NFKC", name).casefold().split()
    pieces = [re.findall(r"[^\W\d_]+", part) for part in parts]
    return {word for each in pieces for word in [*each, "".join(each)] if word}
