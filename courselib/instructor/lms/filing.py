"""Putting one student's files into submitted/, without losing any that were there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from courselib.files.writing import write_whole
from courselib.instructor.course import Course
from courselib.instructor.lms.download import Member
from courselib.instructor.lms.roster import Upload
from courselib.instructor.register import Entry
from courselib.instructor.storage import digest, notebooks_in

SET_ASIDE = Path("backups", "submitted")
COPY_NUMBER = re.compile(r"(?:-|\(|Copy|_v?)(\d+)\)?\.[^/]*$")


@dataclass
class Arrival:
    """One of a student's files."""

    member: Member
    upload: Upload
    target: str | None  # its name in submitted/, if it has a place there
    belongs_to: str | None  # the assignment whose cells it has

    def claim(self) -> tuple[int, int, bool]:
        """The greater, the likelier to be the one that was meant. A zip's dates mean nothing.

        That is the last uploaded, if the LMS says; then the last copy; then the one not renamed.
        """
        name = self.member.parts[-1]
        copy = COPY_NUMBER.search(name)
        return self.upload.number, int(copy[1]) if copy else 0, name.endswith(str(self.target))


class Filing:
    """One student's folder. Whatever is not filed there, or is replaced, goes into backups/."""

    def __init__(self, course: Course, assignment: str, student: str, entry: Entry) -> None:
        self.assignment, self.entry, self.changed = assignment, entry, False
        self.folder = course.folder("submitted") / student / assignment
        self.backups = course.root / SET_ASIDE / student / assignment
        self.wanted = [path.name for path in notebooks_in(course.folder("source") / assignment)]

    def file(self, arrivals: list[Arrival]) -> Iterator[str]:
        by_target: dict[str | None, list[Arrival]] = defaultdict(list)
        for arrival in arrivals:
            by_target[arrival.target].append(arrival)
        for arrival in by_target.pop(None, []):
            self.entry.other_files = sorted({*self.entry.other_files, arrival.member.name})
            self._set_aside(arrival.member.parts[-1], arrival.member.read())
            yield f"set aside {arrival.member}"
        for target, attempts in by_target.items():
            attempts.sort(key=lambda each: (each.belongs_to == self.assignment, each.claim()))
            *others, latest = attempts
            if others:
                passed_over = ", ".join(str(each.member) for each in others)
                yield f"took {latest.member}, and set aside {passed_over}"
            yield from self._file(str(target), latest)
            self._note_choice(str(target), attempts)
            for other in others:
                self._set_aside(other.member.parts[-1], other.member.read())
            received = {digest(each.member.read()) for each in attempts}
            self.entry.seen = sorted(received.union(self.entry.seen))

    def _file(self, target: str, arrival: Arrival) -> Iterator[str]:
        path, content, upload = self.folder / target, arrival.member.read(), arrival.upload
        old = path.read_bytes() if path.exists() else None
        if old not in (None, content) and (reason := self._reason_to_keep(target, arrival)):
            self._set_aside(arrival.member.parts[-1], content)
            yield f"kept the {target} filed earlier, since {arrival.member} {reason}"
            return
        if upload.number >= self.entry.uploads.get(target, 0):
            self.entry.uploads[target] = upload.number
            self.entry.remarks = upload.remarks or upload.person.remarks
        if old == content:
            return
        # The only notebook may have been filed by hand, under any name.
        replaced = notebooks_in(self.folder) if self.wanted == [target] else [path]
        for earlier in filter(Path.exists, replaced):
            self._set_aside(earlier.name, earlier.read_bytes())
            earlier.unlink()
            yield f"took {arrival.member}, and set aside the {earlier.name} filed earlier"
        write_whole(path, content)
        self.changed = True

    def _note_choice(self, target: str, attempts: list[Arrival]) -> None:
        """Where the filed notebook had rivals, the assistant should see if it is the right one."""
        versions = {
            a.member.read(): a.member.name for a in attempts if a.belongs_to == self.assignment
        }
        path = self.folder / target
        if path.exists() and (taken := versions.pop(path.read_bytes(), None)):
            self.entry.choices.pop(target, None)
            if versions:
                self.entry.choices[target] = f"took {taken}, and not {', '.join(versions.values())}"

    def _reason_to_keep(self, target: str, arrival: Arrival) -> str | None:
        number, filed = arrival.upload.number, self.entry.uploads.get(target, 0)
        if number < filed:
            return "is older"
        if number == filed and digest(arrival.member.read()) in self.entry.seen:
            return "was collected before"
        if target in self.wanted and arrival.belongs_to != self.assignment:
            return "is corrupt, or another notebook"
        return None

    def _set_aside(self, name: str, content: bytes) -> None:
        safe = re.sub(r"[^\w.()-]+", "_", name).encode()[-100:].decode(errors="ignore")
        write_whole(self.backups / f"{digest(content)[:8]}-{safe}", content)
