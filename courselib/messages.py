"""Pieces of messages that several modules need."""

import warnings
from collections.abc import Collection, Mapping
from inspect import currentframe
from itertools import islice, takewhile
from traceback import walk_stack
from typing import Any


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def name_some(items: Collection[Any], most: int = 8) -> str:
    """The first few items, and a count of the rest.

    >>> name_some(["Art", 7, 8], most=2)
    "'Art', 7 and 1 more"
    """
    named = ", ".join(repr(str(i)) if isinstance(i, str) else str(i) for i in islice(items, most))
    return named if len(items) <= most else f"{named} and {len(items) - most:,} more"


def names_by_reason(reasons: Mapping[str, str]) -> dict[str, str]:
    """Each reason once, with all the names that share it.

    >>> names_by_reason({"sse": "No data.", "nmi": "No classes.", "mdl": "No data."})
    {'No data.': 'sse, mdl', 'No classes.': 'nmi'}
    """
    return {
        reason: ", ".join(name for name, its in reasons.items() if its == reason)
        for reason in reasons.values()
    }


def require_choice(option: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{option} must be one of {name_some(choices)}, not {value!r}.")


def require_count(option: str, value: Any, most: int | None = None) -> None:
    """Insist on a whole number from 1 to `most`."""
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not whole or value < 1 or (most is not None and value > most):
        span = "of at least 1" if most is None else f"from 1 to {most:,}"
        raise ValueError(f"{option} must be a whole number {span}, not {value!r}.")


class Remark(str):
    """A cause, then advice for a Python user, which the command can replace by its `topic`.

    >>> remark = Remark("No classes were given.", "Pass classes=.", topic="classes")
    >>> remark.reworded({"classes": "Use --classes."})
    'No classes were given. Use --classes.'
    """

    cause: str
    advice: str
    topic: str

    def __new__(cls, cause: str, advice: str = "", topic: str = "") -> "Remark":
        remark = super().__new__(cls, f"{cause} {advice}".strip())
        remark.cause, remark.advice, remark.topic = cause, advice, topic
        return remark

    def reworded(self, advice: Mapping[str, str]) -> "Remark":
        return Remark(self.cause, advice.get(self.topic, self.advice), self.topic)


def warn(message: str, kind: type[Warning] = UserWarning) -> None:
    """Warn in the name of the user's own line, however deep in this package the news arose."""
    callers = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(currentframe()))
    ours = takewhile(lambda module: module.split(".")[0] in ("courselib", "functools"), callers)
    warnings.warn(message, kind, stacklevel=len(list(ours)) + 1)
