"""course.toml: the title, the lecturer and the lessons in use. Nothing else reads that file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

LESSON_FILES = "[0-9][0-9]_*.ipynb"
EXAMPLES = {"title": '"Clustering"', "lecturer": '"Your Name"', "lessons": "[1, 2, 5]"}


class SourceError(SystemExit):
    """A mistake in the course's files. It ends a build with its message, and no traceback."""


@dataclass(frozen=True)
class Course:
    root: Path
    title: str
    lecturer: str
    lessons: tuple[Path, ...]  # in the order in which they are taught
    own_order: bool = False  # so that what a lesson or a deck calls "Next" may not be
    missing: tuple[int | str, ...] = ()  # listed in course.toml, but deleted from notebooks/

    @property
    def decks(self) -> list[Path]:
        decks = (self.root / "decks" / f"{lesson.stem}.md" for lesson in self.lessons)
        return [deck for deck in decks if deck.is_file()]

    @property
    def unused(self) -> list[Path]:
        return [lesson for lesson in _notebooks(self.root) if lesson not in self.lessons]

    def remarks(self) -> list[str]:
        """What a build leaves out. Either kind may be a slip, so every build says so."""
        absent = [f"notebooks/ has no lesson {name}, so it is left out." for name in self.missing]
        unused = ", ".join(lesson.stem for lesson in self.unused)
        unlisted = [f"not among its lessons, so left out: {unused}."] if unused else []
        return [f"course.toml: {remark}" for remark in absent + unlisted]


def read_course(root: Path) -> Course:
    settings = _settings(root / "course.toml")
    lessons, missing = [], []
    for name in settings["lessons"]:
        found = [lesson for lesson in _notebooks(root) if is_named(lesson, name)]
        if len(found) > 1:
            both = " and ".join(f'"{lesson.stem}"' for lesson in found)
            raise SourceError(f"course.toml: lesson {name} could be {both}. Write one of those.")
        if not found:
            missing.append(name)
        elif found[0] in lessons:
            raise SourceError(f"course.toml: lesson {name} is listed twice.")
        lessons += found
    if not lessons:
        raise SourceError("course.toml: `lessons` names no lesson that is in notebooks/.")
    names = settings["title"], settings["lecturer"]
    return Course(root, *names, tuple(lessons), lessons != sorted(lessons), tuple(missing))


def is_named(lesson: Path, name: int | str) -> bool:
    """A lesson goes by its number, or by its file's name: 4, "04", "04_mdl" or "04_mdl.ipynb"."""
    return str(name).zfill(2) in (lesson.stem[:2], lesson.stem, lesson.name)


def _notebooks(root: Path) -> list[Path]:
    return sorted((root / "notebooks").glob(LESSON_FILES))


def _settings(path: Path) -> dict:
    try:
        settings = {"lecturer": ""} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SourceError("course.toml: save it as UTF-8.") from None
    except OSError as error:
        raise SourceError(f"course.toml: {error.strerror}, in {path.parent}.") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Words go between straight quotes, "so", and numbers have no leading 0.'
        raise SourceError(f"course.toml: {error}. {advice}") from None
    for key in settings.keys() - EXAMPLES.keys():
        raise SourceError(f"course.toml: `{key}` is not one of {', '.join(EXAMPLES)}.")
    title, lecturer, lessons = map(settings.get, EXAMPLES)
    sound = {
        "title": isinstance(title, str) and title.strip(),
        "lecturer": isinstance(lecturer, str),
        "lessons": isinstance(lessons, list) and all(type(one) in (int, str) for one in lessons),
    }
    for key, example in EXAMPLES.items():
        if not sound[key]:
            raise SourceError(f"course.toml: it needs a line such as {key} = {example}")
    return settings | {"title": " ".join(title.split()), "lecturer": " ".join(lecturer.split())}
