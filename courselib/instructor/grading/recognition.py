"""Telling which of the course's notebooks a file is from its cells, whatever it is called."""

import contextlib
from pathlib import Path

from courselib.instructor.course import Course
from courselib.instructor.grading.repair import cell_name, grade_id
from courselib.instructor.storage import listing, notebooks_in, parse_notebook, read_notebook


class Recogniser:
    def __init__(self, course: Course, assignment: str) -> None:
        self.assignment, self.folder = assignment, course.folder("source") / assignment
        self.sources: dict[Path, set[str]] = {}
        for name in course.assignments():
            for source in notebooks_in(course.folder("source") / name):
                with contextlib.suppress(ValueError):  # `init` and `grade` report a damaged one
                    self.sources[source] = set(map(grade_id, read_notebook(source).cells)) - {""}

    def place(self, name: str, content: bytes) -> tuple[str | None, str | None]:
        """The name that a file should have in this assignment, and the assignment it really is.

        A corrupt or mistaken notebook still takes the place of the only one, so that grading can
        say what is wrong with it.
        """
        wanted = notebooks_in(self.folder)
        try:
            cells = parse_notebook(name, content).cells
        except ValueError:
            cells = []
        if not cells and ".ipynb" not in name.lower():
            ours = (path.name for path in listing(self.folder) if path.is_file())
            return next((each for each in ours if name.endswith(each)), None), None
        names = set(map(cell_name, cells))
        fits = {
            source: (len(names & its) / len(its), source.stem in name, source in wanted)
            for source, its in self.sources.items()
            if names & its
        }
        best = max(fits, key=fits.__getitem__, default=None)
        fallback = (
            [best] if best in wanted else [p for p in wanted if len(wanted) == 1 or p.stem in name]
        )
        return fallback[0].name if fallback else None, best.parent.name if best else None
