"""Where the course's own files are: inside an installed wheel, or beside a checked-out package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def example_path(name: str) -> Path:
    """Where one of the course's data files is, wherever the course was installed.

    >>> example_path("penguins.csv").is_file()
    True
    """
    names = sorted(path.name for path in DATA.iterdir())
    if name not in names:
        raise ValueError(
            f"The course has no file {name!r}. It has {', '.join(names)}. "
            "For a file of your own, write its name alone, without example_path."
        )
    return DATA / name
