"""What `collect` and `export` need from a learning management system (LMS)."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

Line = list[str]


@dataclass
class Person:
    number: str  # the one in the names of their files
    name: str
    ids: dict[str, str]  # by column, the best for naming a folder first
    line: Line
    remarks: list[str] = field(default_factory=list)
    is_real: bool = True


@dataclass
class Upload:
    """What the name of a file in a download says."""

    person: Person
    number: int = 0  # a later upload has a higher one, if the LMS gives any
    remarks: list[str] = field(default_factory=list)


class Roster(ABC):
    """An LMS's export of a class, with the ways of that LMS."""

    system: str
    people: dict[str, Person]  # by number
    hides_ids = False  # it holds none that a student could know
    advice = ""  # on uploading

    def __init__(self, header: Line) -> None:
        self.header = header

    @abstractmethod
    def upload(self, part: str) -> Upload | None:
        """Who sent a file, if this part of its path says. ValueError if it cannot be placed."""

    @abstractmethod
    def grade_column(self, assignment: str, asked: str) -> int:
        """The column for an assignment's grades: the one `asked` for, or else the one that fits."""

    @abstractmethod
    def maximum(self, column: int) -> str:
        """The most that a grade can be, as the LMS wrote it."""

    def doubt(self, person: Person, column: int, grade: float, maximum: float) -> str:
        """Why the LMS may not take this grade, if there is a reason."""
        return "" if 0 <= grade <= maximum else f"outside 0 to {maximum:g}"

    @abstractmethod
    def for_import(self, column: int, grades: Mapping[str, str]) -> list[Line]:
        """The file that sets these grades, by students' numbers, and changes nothing else."""

    @abstractmethod
    def feedback_name(self, person: Person, upload: int, notebook: str) -> str | None:
        """The name under which a page in a zip reaches a student, if any does."""
