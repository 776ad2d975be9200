"""A made-up class, as Canvas and Moodle export it."""

import csv
import zipfile


class Canvas:
    grade = "Quiz (77)"

    def __init__(self, size):
        self.lines = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (76)", self.grade],
            ["", "", "", "", "", "", "Manual Posting"],
            ["    Points Possible", "", "", "", "", "5.00", "10.00"],
            *(
                [f"Nº{n}, Zoë", str(100 + n), f"u{n}", f"s{n:03}", "Mon", "4.00", ""]
                for n in range(1, size + 1)
            ),
            ["Student, Test", "999", "", "3f9a", "Mon", "", ""],
        ]

    def line(self, n):
        return self.lines[n + 2]

    def file(self, n, name="quiz.ipynb", attempt=0):
        return f"nº{n}zoë_{100 + n}_{9000 + 100 * attempt + n}_{name}"

    def late_file(self, n):
        return self.file(n).replace("_", "_LATE_", 1)


class Moodle:
    grade = "Grade"

    def __init__(self, size):
        header = "Identifier,Full name,Email address,ID number,Status,Grade,Maximum Grade,"
        header += "Grade can be changed,Last modified (grade),Feedback comments"
        self.lines = [header.split(",")] + [
            [
                *[f"Participant {500 + n}", f"Zoë Nº{n}", f"u{n}@example.edu", f"s{n:03}"],
                *["Submitted for grading", "", "10.00", "Yes", "-", f"Seen, {n}\ntimes"],
            ]
            for n in range(1, size + 1)
        ]

    def line(self, n):
        return self.lines[n]

    def file(self, n, name="quiz.ipynb", attempt=0):
        return f"Zoë Nº{n}_{500 + n}_assignsubmission_file{['/', '_/', '_'][n % 3]}{name}"

    def late_file(self, n):
        self.line(n)[4] += " - 2 hours 5 mins late"
        return self.file(n)


def write_csv(path, lines, delimiter=","):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(lines)
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
