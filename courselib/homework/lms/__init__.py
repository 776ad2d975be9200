"""The files of Canvas and Moodle. Their formats were read from the two systems' source."""

from pathlib import Path

from courselib.homework.lms import canvas, moodle
from courselib.homework.lms.roster import Roster
from courselib.homework.spreadsheet import read_lines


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
