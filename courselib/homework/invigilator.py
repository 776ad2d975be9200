"""Runs in the kernel beside a student's code: keeps the tally, and sees if the checks are changed.

It stops a line that replaces a check or the key. Sharing a process with that code, it cannot stop
a student who has read this file.
"""

import hashlib
import re
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import pandas as pd
from IPython.display import display

from courselib.homework.sheet import Sheet

ACCOUNT = "application/vnd.courselib.account+json"  # an output of each test cell
RELIED_ON = ("builtins", "math", "numpy", "numpy.linalg", "pandas")
REWRITERS = ("input_transformers_cleanup", "input_transformers_post", "ast_transformers")


def cell_key(source: str) -> str:
    """Stands for a cell's source, which may hold hidden tests."""
    return hashlib.sha256(ascii(source.strip()).encode()).hexdigest()[:16]


class Invigilator:
    """`locked` and `tests` are the keys of the assignment's own cells."""

    def __init__(self, shell: Any, locked: Collection[str], tests: Collection[str]) -> None:
        self.shell, self.locked, self.tests = shell, locked, tests
        self.originals = [
            (label, owner, name, value, getattr(value, "__code__", None))
            for label, owner, name, value in _relied_on()
        ]
        self.loaded = {name: sys.modules[name] for name in ("courselib", *RELIED_ON)}
        self.rewriters = [list(getattr(shell, name)) for name in REWRITERS]
        self.sheets: dict[str, Any] = {}  # by variable, each as its locked cell made it
        self.modules: dict[str, ModuleType] = {}
        self.set_aside: dict[str, Any] = {}
        self.changed: list[str] = []
        self.hush = ExitStack()
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)

    def before(self, cell: Any) -> None:
        if cell_key(cell.raw_cell) not in self.tests:
            return
        variables = self.shell.user_ns
        self.changed = list(self._changes())
        # A student may well call a number `pd`. The test gets the module, and they get it back.
        self.set_aside = {name: variables[name] for name in self.modules if name in variables}
        variables.update(self.modules)
        for sheet in self._sheets():
            if sheet._partial_credit:
                sheet._tally, sheet._notes = {}, {}
                # nbgrader takes a mere warning, such as KMeans gives on Windows, for a failure.
                self.hush.enter_context(warnings.catch_warnings(action="ignore"))
                # An answer cell that stopped half way has still given its first answers.
                for name in re.findall(r"\b(\w+)=\1\s*[,)]", _recording(cell.raw_cell)):
                    variables.setdefault(name, ...)

    def after(self, result: Any) -> None:
        source, variables = result.info.raw_cell, self.shell.user_ns
        if cell_key(source) in self.tests:
            self.hush.close()
            variables.update(self.set_aside)
            display({ACCOUNT: self._account()}, raw=True)
        elif cell_key(source) in self.locked:
            for name in re.findall(r"\w+", source):
                if isinstance(variables.get(name), ModuleType):
                    self.modules[name] = variables[name]
            for name in re.findall(r"^(\w+) *= *Sheet\(", source, re.MULTILINE):
                self.sheets[name] = _state(variables.get(name))

    def _account(self) -> dict[str, Any]:
        account: dict[str, Any] = {
            "changed": sorted({*self.changed, *self._changes()}),
            "tally": {},
            "notes": {},
        }
        for sheet in self._sheets():
            account["tally"] |= sheet._tally or {}
            account["notes"] |= sheet._notes
            account |= {"data_of": sheet._student, "for_marker": sheet._for_marker}
            sheet._tally = None
        return account | {"order": list(account["tally"])}  # a saved notebook has its keys sorted

    def _sheets(self) -> list[Sheet]:
        return [each for each in map(self.shell.user_ns.get, self.sheets) if type(each) is Sheet]

    def _changes(self) -> Iterator[str]:
        for label, owner, name, value, code in self.originals:
            if vars(owner).get(name) is not value or (code and value.__code__ is not code):
                yield f"{label}.{name}"
        yield from (name for name, its in self.loaded.items() if sys.modules.get(name) is not its)
        if self.rewriters != [getattr(self.shell, name) for name in REWRITERS]:
            yield "the way that cells are run"
        variables = self.shell.user_ns
        for name, state in self.sheets.items():
            if name in variables and (not state or state != _state(variables[name])):
                yield name


def _relied_on() -> Iterator[tuple[str, Any, str, Any]]:
    """All that a check or the key may use, each with its owner and what to call that."""
    ours = [name for name in sys.modules if name.partition(".")[0] == "courselib"]
    owners: dict[Any, str] = {sys.modules[name]: name for name in [*ours, *RELIED_ON]}
    classes = [
        value
        for name in ours
        for value in vars(sys.modules[name]).values()
        if isinstance(value, type) and value.__module__ == name
    ]
    owners |= {each: each.__name__ for each in [*classes, pd.DataFrame, pd.Series]}
    for owner, label in owners.items():
        for name, value in vars(owner).items():
            if label == "builtins":  # the kernel adds to these, and replaces some for each cell
                matters = getattr(value, "__module__", "") == label and name != "__import__"
            elif label in ours:
                matters = not name.startswith("__")
            else:
                is_code = callable(value) or isinstance(value, property | ModuleType)
                matters = is_code and not name.startswith("_repr")  # others restyle tables
            if matters:
                yield label, owner, name, value
    yield "sys", sys, "setprofile", sys.setprofile


def _state(sheet: Any) -> Any:
    """The same for two sheets that would give the same marks; None for what is not a true sheet."""
    if type(sheet) is not Sheet or vars(sheet).keys() & vars(Sheet).keys():
        return None
    return sheet._table.to_csv(), sheet._partial_credit


def _recording(source: str) -> str:
    return "".join(re.findall(r"\.record\w*\([^)]*\)", source))
