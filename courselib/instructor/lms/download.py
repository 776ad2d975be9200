"""The files of a bulk download, whether it is still a zip or has been unpacked."""

import contextlib
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from courselib.instructor.storage import LITTER

MOST_FILES, MOST_BYTES, LARGEST_FILE = 10_000, 500_000_000, 50_000_000
MOST_IN_A_ZIP = 10  # of one student's
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


@dataclass
class Member:
    """One file. Its path is only ever read for what it says, and never written to."""

    parts: list[str]
    size: int
    opened: Callable[[], io.BufferedIOBase] | None  # None for what is not an ordinary file

    def __str__(self) -> str:
        return "".join(c if c.isprintable() else "?" for c in "/".join(self.parts))

    @property
    def name(self) -> str:
        return str(self).rpartition("/")[2]

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise ValueError(f"it is larger than {LARGEST_FILE // 10**6} MB")
        if self.opened is None:
            raise ValueError("it is a link or the like, and not a file")
        try:
            with self.opened() as file:
                return file.read(self.size + 1)  # a zip may understate the size
        except DAMAGE:
            raise ValueError("it is damaged, or locked by a password") from None


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[Member]]:
    """A download's files. They include the notebooks in any zip that a student handed in."""
    with contextlib.ExitStack() as stack:
        try:
            found = _in_folder(path) if path.is_dir() else _in_zip(stack.enter_context(_zip(path)))
            outer = _within_limits(path, found)
        except zipfile.BadZipFile:
            raise ValueError(f"{path.name} is not a whole zip file. Download it again.") from None
        yield _within_limits(path, chain(outer, *map(_notebooks_within, outer)))


def _within_limits(path: Path, found: Iterator[Member]) -> list[Member]:
    members, size = [], 0
    for count, member in enumerate(found, start=1):
        size += member.size
        if size > MOST_BYTES or count > MOST_FILES:
            raise ValueError(
                f"{path.name} is too large by the time it reaches {member}. "
                f"The limits are {MOST_BYTES // 10**6} MB unpacked and "
                f"{MOST_FILES:,} files. Remove what is not homework, or collect it in parts."
            )
        if not any(part.startswith(LITTER) and part.strip(".") for part in member.parts):
            members.append(member)
    return members


def _in_folder(folder: Path) -> Iterator[Member]:
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in sorted(files + folders)):
            if path.is_symlink() or not path.is_dir():
                about, is_file = path.lstat(), path.is_file() and not path.is_symlink()
                opened = partial(path.open, "rb") if is_file else None
                yield Member(list(path.relative_to(folder).parts), about.st_size, opened)  # type: ignore[arg-type]


def _zip(source: Path | io.BytesIO) -> zipfile.ZipFile:
    try:  # not every archiver says that its names are UTF-8
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(source)


def _in_zip(archive: zipfile.ZipFile, *within: str) -> Iterator[Member]:
    for info in archive.infolist():
        if not info.filename.endswith("/"):
            parts = [*within, *info.filename.replace("\\", "/").split("/")]
            yield Member(parts, info.file_size, partial(archive.open, info))  # type: ignore[arg-type]


def _notebooks_within(member: Member) -> Iterator[Member]:
    if member.parts[-1].lower().endswith(".zip"):
        with contextlib.suppress(ValueError, *DAMAGE):
            inside = _in_zip(_zip(io.BytesIO(member.read())), *member.parts)
            fit = (m for m in inside if m.parts[-1].endswith(".ipynb") and m.size <= LARGEST_FILE)
            yield from islice(fit, MOST_IN_A_ZIP)
