"""The files of Canvas and Moodle. Their formats were read from the two systems' source."""

from pathlib import Path

from courselib.instructor.gradebook.spreadsheet import read_lines
from courselib.instructor.lms import canvas, moodle
from courselib.instructor.lms.roster import Roster


def read_roster(path: Path) -> Roster:
    header, *rows = read_lines(path) or [[]]
    for system in (canvas.Canvas, moodle.Moodle):
        if system.wrote(header, rows):
            return system(header, rows)
    raise ValueError(
        f"{path.name} is neither a Canvas gradebook (Grades ▸ Export) nor a Moodle grading "
        "worksheet (in the assignment: Download grading worksheet), or it lists no students."
    )


def is_from_download(name: str) -> bool:
    return bool(canvas.UPLOAD.fullmatch(name) or moodle.UPLOAD.fullmatch(name))
