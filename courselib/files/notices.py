"""How the readers speak: warnings, and the names of options and columns."""

import warnings
from collections.abc import Iterable, Sequence
from inspect import currentframe
from itertools import takewhile
from traceback import walk_stack
from typing import Any

from courselib.messages import name_some

FENCE = "```"


class TableWarning(UserWarning):
    """Something in a file was left out, or was read in one of two possible ways."""


class MixedColumnWarning(TableWarning):
    """A column of numbers has other things in it too, so all of it was kept as text."""


def warn(message: str, kind: type[TableWarning] = TableWarning) -> None:
    """Warn in the name of the user's own line, however deep in this package the news arose."""
    callers = (frame.f_globals.get("__package__") for frame, _ in walk_stack(currentframe()))
    depth = len(list(takewhile(lambda package: package == __package__, callers)))
    warnings.warn(message, kind, stacklevel=depth + 1)


def option(name: str, value: object) -> str:
    """An option as it is typed, both in Python and on the command line.

    >>> print(option("decimal", ","))
    decimal="," (--decimal ",")
    """
    typed = f'"{value}"' if isinstance(value, str) else value
    return f"{name}={typed} (--{name} {typed})"


def fence_error(line: int) -> ValueError:
    return ValueError(
        f"line {line} is a Markdown fence ({FENCE}), copied with the table. Delete it."
    )


def as_list(given: Any) -> list[Any]:
    """For an option that takes one name or several."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def find_name(wanted: Any, names: Sequence[Any], what: str = "column") -> Any:
    """The name that the user means: an exact match, or the only one apart from case and spaces."""
    if wanted in names:
        return wanted
    words = str(wanted).casefold().split()
    close = [name for name in names if str(name).casefold().split() == words]
    if len(close) != 1:
        choices = name_some(names, most=60)
        raise ValueError(f"there is no {what} {wanted!r}. Choose from {choices}.")
    return close[0]
