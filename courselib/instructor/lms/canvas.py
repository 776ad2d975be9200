"""Canvas: "Download Submissions", the gradebook's export and import, "Re-Upload Submissions"."""

import re
from collections.abc import Mapping

from courselib.instructor.gradebook.spreadsheet import number as as_number
from courselib.instructor.lms.roster import Line, Person, Roster, Upload
from courselib.messages import name_some

# NAME[_LATE]_USER_ATTACHMENT_FILENAME. An entry of text, or a link, has no attachment.
UPLOAD = re.compile(
    r".*?(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:(?P<file>\d+)_.*|(?:text|link)\.html)", re.DOTALL
)
ANONYMOUS = re.compile(r"(LATE_)?anon_[^_]+_\d+_.*")
ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)")
IDS = ["SIS Login ID", "SIS User ID", "Integration ID", "ID"]
FOR_HOMEWORK = re.compile(r"home ?work|assignment|problem set|exercise sheet")


class Canvas(Roster):
    system = "Canvas"
    advice = "grades.csv leaves out any grade that Canvas already has."

    @staticmethod
    def wrote(header: Line, rows: list[Line]) -> bool:
        is_gradebook = "ID" in header[1:3] and bool({"Section", "SIS Login ID"} & set(header))
        return is_gradebook and any(row[header.index("ID")].isdigit() for row in rows)

    def __init__(self, header: Line, rows: list[Line]) -> None:
        super().__init__(header)
        self.people, self.points, number = {}, [""] * len(header), header.index("ID")
        for row in rows:
            if row[number].isdigit():
                name = ", ".join(row[:number])  # one column, or LastName and FirstName
                ids = {column: row[header.index(column)] for column in IDS if column in header}
                is_real = bool(ids.get("SIS User ID")) or name not in (
                    "Student, Test",
                    "Test Student",
                )
                self.people[row[number]] = Person(row[number], name, ids, row, is_real=is_real)
            elif row[0].strip() == "Points Possible":
                self.points = row

    def upload(self, part: str) -> Upload | None:
        found = UPLOAD.fullmatch(part)
        if found and found["user"] not in self.people:  # a group's name may end in a number
            found = UPLOAD.fullmatch(part, found.end("user")) or found
        if found and (person := self.people.get(found["user"])):
            late = ["Canvas marks it as late"] if found["late"] else []
            return Upload(person, int(found["file"] or 0), late)
        if ANONYMOUS.fullmatch(part):
            raise ValueError("anonymous grading hides whose it is")
        if found:
            raise ValueError("its sender is not on the roster")
        return None

    def grade_column(self, assignment: str, asked: str) -> int:
        headings = [ASSIGNMENT.fullmatch(heading) for heading in self.header]
        titles = {column: found["title"] for column, found in enumerate(headings) if found}
        if asked:
            fits = {
                c: 1 for c in titles if asked.lower() in (titles[c].lower(), self.header[c].lower())
            }
        else:
            fits = {c: fit for c in titles if (fit := self._fit(assignment, c, titles))}
        best = [column for column in fits if fits[column] == max(fits.values())]
        if len(best) != 1:
            choices = name_some([self.header[column] for column in titles], most=40)
            raise ValueError(
                f"Which of Canvas's assignments is {asked or assignment}? Give its heading with "
                f"--column. The roster has {choices or 'none: publish it, and export again'}."
            )
        return best[0]

    def _fit(self, assignment: str, column: int, titles: Mapping[int, str]) -> int:
        """How many words and numbers a title shares with an assignment's name; 0 if it clashes."""
        (words, numbers), (its_words, its_numbers) = map(_terms, (assignment, titles[column]))
        if numbers and its_numbers and not numbers & its_numbers:
            return 0
        is_unused = not any(person.line[column] for person in self.people.values())
        if words & its_words or (len(titles) == 1 and is_unused):
            return 1 + len(words & its_words) + len(numbers & its_numbers)
        return 0

    def maximum(self, column: int) -> str:
        return self.points[column]

    def for_import(self, column: int, grades: Mapping[str, str]) -> list[Line]:
        """Only the grades that change.

        An empty cell counts as a change, and a grade sent back may get its late penalty again.
        """
        names = [name for name in ("ID", "SIS User ID", "SIS Login ID") if name in self.header]
        kept = [self.header.index(name) for name in names]
        section = self.header.index("Section") if "Section" in self.header else None
        lines = [["Student", *names, "Section", self.header[column]]]
        if self.points[column]:
            lines.append(["    Points Possible", *[""] * len(names), "", self.points[column]])
        for key, person in self.people.items():
            if (grade := grades.get(key)) and as_number(grade) != as_number(person.line[column]):
                ids = [person.line[each] for each in kept]
                lines.append([person.name, *ids, person.line[section] if section else "", grade])
        return lines

    def feedback_name(self, person: Person, upload: int, notebook: str) -> str | None:
        """Canvas takes the first two numbers in the name for the student and the attachment."""
        name = "".join(filter(str.isalpha, person.name.lower())) or "student"
        return f"{name}_{person.number}_{upload}_{notebook}_feedback.html" if upload else None


def _terms(title: str) -> tuple[set[str], set[int]]:
    """
    >>> _terms("hw1") == _terms("Homework 01")
    True
    """
    plain = FOR_HOMEWORK.sub("hw", title.lower())
    return set(re.findall(r"[^\W\d_]+", plain)), set(map(int, re.findall(r"\d+", plain)))
