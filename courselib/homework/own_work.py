"""Calling a student's function, and noticing if it leaves the work to a library."""

import contextlib
import copy
import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FrameType
from typing import Any

from courselib.exercises.values import UnreadableError, agrees, read_result
from courselib.homework.answers import NotAccepted

READY_MADE = {"courselib": "courselib", "sklearn": "scikit-learn"}


def own_result(
    function: Callable[..., Any], arguments: Sequence[Any], *, hidden: bool = False
) -> float:
    """What the function returns, provided that it does the work itself."""
    arguments = copy.deepcopy(arguments)  # it may change them, and the next case may share them
    with _quietly(), _libraries_called() as libraries:
        try:
            result = function(*arguments)
        except Exception as error:
            if not hidden:
                raise
            raise NotAccepted(
                f"Your function raises {type(error).__name__} for one of the hidden cases."
            ) from None
    if libraries:
        raise NotAccepted(
            f"Your function calls {min(libraries)}; the task is to write it yourself."
        )
    try:
        return read_result(result)
    except UnreadableError as error:
        raise NotAccepted(f"Your function is not finished. {error}") from None


def first_failure(
    function: Callable[..., Any], cases: Iterable[tuple[Any, float]]
) -> tuple[Any, str]:
    """The first hidden pair of (arguments, result) that a function fails, and how; or no fault."""
    for arguments, expected in cases:
        try:
            if not agrees(own_result(function, arguments, hidden=True), expected):
                return arguments, "Your function gives a wrong result for one of the hidden cases."
        except NotAccepted as fault:
            return arguments, str(fault)
    return (), ""


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """A print could reveal a hidden case, and nbgrader takes a mere warning for a failure."""
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


@contextlib.contextmanager
def _libraries_called() -> Iterator[set[str]]:
    """Watch the calls themselves: reading the source would miss an alias or a helper."""
    libraries, modules = set[str](), set[object]()

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call":  # no more than this, since it counts against the student's time
            modules.add(frame.f_globals.get("__name__"))

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield libraries
    finally:
        sys.setprofile(previous)
        for module in map(str, modules):
            package = module.partition(".")[0]
            if package in READY_MADE and not module.startswith(__package__):
                libraries.add(READY_MADE[package])
