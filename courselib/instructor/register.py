"""Who takes an assignment, and what `collect` filed for each: rosters/ASSIGNMENT.json."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from courselib.instructor.storage import read_json, write_json

ROSTERS = "rosters"


@dataclass
class Entry:
    number: str  # the student's, in the LMS
    ids: list[str] | None = field(default_factory=list)  # that they may type; None for any
    remarks: list[str] = field(default_factory=list)  # by the LMS, such as that the work was late
    uploads: dict[str, int] = field(default_factory=dict)  # the LMS's number for each notebook
    seen: list[str] = field(default_factory=list)  # a digest of each notebook ever received
    choices: dict[str, str] = field(default_factory=dict)  # for each notebook that had rivals
    other_files: list[str] = field(default_factory=list)  # received, and no part of the assignment

    def why_absent(self) -> str:
        only = f", only {', '.join(self.other_files)}" if self.other_files else ""
        return f"no notebook was handed in{only}"


@dataclass
class Register:
    students: dict[str, Entry] = field(default_factory=dict)  # by the name of their folder
    id_column: str = ""  # these three keep what the assistant chose, for the next command
    any_id: bool = False
    grade_column: str = ""

    def other_ids(self, student: str) -> list[str] | None:
        return self.students[student].ids if student in self.students else []


def roster_path(root: Path, assignment: str) -> Path:
    """Where the LMS's own export is kept, as it came."""
    return root / ROSTERS / f"{assignment}.csv"


def read_register(root: Path, assignment: str) -> Register:
    path = roster_path(root, assignment).with_suffix(".json")
    stored = read_json(path) if path.exists() else {}
    try:
        students = {name: Entry(**entry) for name, entry in stored.pop("students", {}).items()}
        return Register(students, **stored)
    except (TypeError, AttributeError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from None


def write_register(root: Path, assignment: str, register: Register) -> None:
    write_json(roster_path(root, assignment).with_suffix(".json"), asdict(register))
