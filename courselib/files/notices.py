"""How the readers speak: warnings, and the names of options and columns."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any
from warnings import WarningMessage

from courselib.messages import Remark, name_some
from courselib.messages import warn as warn_user

FENCE = "```"


class TableWarning(UserWarning):
    """Something in a file was left out, or was read in one of two possible ways.

    >>> import warnings
    >>> import pandas as pd
    >>> from courselib import prepare
    >>> table = pd.DataFrame({"length": ["cm", 1.5, 2.5, 4.0], "mass": ["kg", 3.1, 2.2, 9.5]})
    >>> with warnings.catch_warnings(record=True, action="always", category=TableWarning) as said:
    ...     prepared = prepare(table)
    >>> print(said[0].message)
    Left out the first row, as a row of units: 'cm', 'kg'.
    """


class MixedColumnWarning(TableWarning):
    """A column of numbers has other things in it too, so all of it was kept as text."""


def warn(cause: str, advice: str = "", kind: type[Warning] = TableWarning) -> None:
    """Only the `advice` may name an option, since a saved report shows the `cause` alone."""
    warn_user(Remark(cause, advice), kind)


def repeat(caught: WarningMessage) -> Remark:
    """Give a warning that was held back, and return what it says."""
    said = caught.message.args[0] if isinstance(caught.message, TableWarning) else None
    warn_user(remark := said or Remark(str(caught.message)), caught.category)
    return remark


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
    if isinstance(wanted, Hashable) and wanted in set(names):
        return wanted
    words = str(wanted).casefold().split()
    close = [name for name in names if str(name).casefold().split() == words]
    if len(close) != 1:
        choices = name_some(names, most=60)
        raise ValueError(f"there is no {what} {wanted!r}. Choose from {choices}.")
    return close[0]
