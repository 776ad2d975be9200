"""One student's homework: their data, and the checks on their answers."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

import courselib as cl
from courselib import progress
from courselib.exercises.choice import read_choice
from courselib.exercises.values import UnreadableError, agrees, read_number
from courselib.homework.answers import (
    Answer,
    NotAccepted,
    WrongId,
    as_recorded,
    follows_from,
    is_right,
    read_labels,
    slip_behind,
    usual_slips,
)
from courselib.homework.attempts import ClassmatesAttempt, draw_attempt
from courselib.homework.data import Dice, Generator, draw_table, plain_id
from courselib.homework.own_work import first_failure, own_result
from courselib.homework.small_cases import small_failure
from courselib.views.palette import RED

# nbgrader runs a submission in autograded/STUDENT/ASSIGNMENT. These are read on import, before the
# student's answers can change the directory or the environment.
GRADED_STUDENT = (
    Path.cwd().parent.name if os.environ.get("NBGRADER_EXECUTION") == "autograde" else None
)
OTHER_IDS = json.loads(os.environ.get("COURSELIB_OTHER_IDS", "[]"))  # None if any id will do
if GRADED_STUDENT:
    progress.PATIENCE = math.inf  # nbgrader would take a progress bar for a failed test
LABELS = ["class", "P", "Q"]
SMALL_CASE = "A case failed. Here is a small one that goes wrong too:"
NO_ID = "This is example data, and answers for it earn nothing. Enter your id at the top."


class Sheet:
    """The data of one student for one topic, which shows as a table in a notebook.

    `topic` is "similarity", "probabilistic", "mdl", "classes", "structure" or "stripes". With "-2"
    after it, each of the first four has only tables on which the templates' slips show. It may
    also be your own function, which takes a NumPy `RandomState` and returns a table, or None to
    draw again.

    With `partial_credit`, each right answer earns an equal share of its test cell's points.
    During grading, `student` counts only if it is an id of the one whose submission this is.

    >>> sheet = Sheet("similarity", "s001", seed="spring")
    >>> sheet.record(documents=len(sheet.data))
    Recorded documents = 6.
    >>> sheet.expect(documents=6)
    """

    def __init__(
        self,
        topic: str | Generator,
        student: str | int | None,
        *,
        seed: str,
        partial_credit: bool = False,
    ) -> None:
        self._typed = "" if student is None else str(student).strip()
        self._student = self._typed if _is_own(self._typed) else GRADED_STUDENT or ""
        self._topic, self._seed = topic, str(seed)
        self._table = draw_table(topic, self._student, seed)
        self._for_marker = str(self._table.attrs.pop("for_marker", ""))
        self._partial_credit = partial_credit
        self._answers: dict[str, Answer] = {}
        self._slips: dict[str, Mapping[str, Any]] = {}
        # While the invigilator keeps a tally, what is wrong with each answer goes here ("" for
        # nothing). Otherwise the first fault is raised, and the cell earns no points at all.
        self._tally: dict[str, str] | None = None
        self._notes: dict[str, str] = {}  # more to say of those that earn their share

    # Each of these is a fresh copy, so that nothing a student does to it can alter the key.
    @property
    def data(self) -> pd.DataFrame:
        """The documents' attributes: every column but `class`, `P` and `Q`."""
        return self._table.drop(columns=LABELS, errors="ignore").copy()

    @property
    def p(self) -> pd.Series:
        """Clustering P."""
        return self._table["P"].copy()

    @property
    def q(self) -> pd.Series:
        """Clustering Q."""
        return self._table["Q"].copy()

    @property
    def classes(self) -> pd.Series:
        """The documents' classes."""
        return self._table["class"].copy()

    def attempt(self, *about: str | int) -> ClassmatesAttempt:
        """A classmate's working on this data, with one wrong step. The templates show its use."""
        dice = Dice(self._seed, "attempt", plain_id(self._student))
        return draw_attempt(self._topic, self._table, about, dice)

    def record(self, /, **answers: Any) -> None:
        """Check that each answer is a number, and keep it for `expect`."""
        self._keep(answers, read_number)

    def record_choice(self, options: Sequence[str], /, **answers: Any) -> None:
        """Check that each answer is one of `options`, and keep it for `expect`."""
        self._keep(answers, lambda answer: str(read_choice(answer, options)))

    def record_labels(self, /, **answers: Any) -> None:
        """Check that each answer has a label for every row of the data; keep it for `expect`."""
        self._keep(answers, lambda answer: read_labels(answer, self._table.index))

    def recorded(self, name: str) -> Any:
        """An answer as it was read, for a question that builds on it. Labels become 0, 1, ..."""
        if name not in self._answers:
            raise NotAccepted(f"This needs an answer for {name}.")
        return self._answers[name]

    def slips(self, /, **slips: Mapping[str, Any]) -> None:
        """Name mistakes for `expect`: for each answer, {what to say: the answer it leads to}."""
        self._slips |= slips

    def expect(
        self,
        /,
        *,
        within: float = 0,
        follow_through: Mapping[str, Callable[..., Any]] | None = None,
        **expected: Any,
    ) -> None:
        """Fail unless each of the answers recorded under these names is right.

        A number must be within `within`, a choice the same, and labels must group the rows in
        the same way. A function in place of a value is given the answer, and says if it is right.
        So may several be, as {what to say if this fails: function}. A value that comes straight
        from a measure brings its usual slips, and shows its working for the answer key.

        With `follow_through={"mean": lambda total, count: total / count}`, a wrong `mean` still
        counts if it follows from the student's own answers for `total` and `count`.
        """
        for name, value in expected.items():
            if isinstance(value, cl.Score):
                print(f"The working for {name}:")
                display(cl.explain(value))
        given = [n for n in expected if n in self._answers or n not in (self._tally or {})]
        wrong = {}
        for name in given:
            answer, value = self.recorded(name), expected[name]
            if not is_right(answer, value, within):
                slips = {**usual_slips(value, self.data), **self._slips.get(name, {})}
                wrong[name] = slip_behind(answer, value, within, slips)
        if wrong and len(wrong) == len(given) and not self._typed:
            raise WrongId("no id was entered, so the answers may be for the example data")
        for name, rule in (follow_through or {}).items():
            if name in wrong and (
                earlier := follows_from(self._answers[name], rule, self._answers, within)
            ):
                del wrong[name]
                self._notes[name] = (
                    f"{name} follows rightly from your own {' and '.join(earlier)}, "
                    "so it earns its mark."
                )
        if self._tally is not None:
            for name in given:
                fault = f"{name} is not right for your data. {wrong[name]}" if name in wrong else ""
                self._tally[name] = self._tally.get(name) or fault.strip()
        elif wrong:
            named = [f"{name}: {slip}" for name, slip in wrong.items() if slip]
            raise NotAccepted(" ".join([f"Not right for your data: {', '.join(wrong)}.", *named]))

    def example(
        self, function: Callable[..., Any], *arguments: Any, gives: float, graded: bool = True
    ) -> None:
        """Try a student's function on one case that they can see, and say what went wrong.

        Unless it is `graded`, failing it costs nothing of what the hidden cases earn.
        """
        self._check_id()
        if not graded and self._tally is not None:
            return
        result = own_result(function, arguments)
        if not agrees(result, gives):
            raise NotAccepted(f"Your function gives {result:.6f} for the example, not {gives:.6f}.")
        print("Your function is right for the example. It will be graded on other cases too.")

    def test(
        self,
        function: Callable[..., Any],
        cases: Iterable[tuple[Any, float]],
        *,
        kind: str = "",
        right: Callable[..., float] | None = None,
    ) -> None:
        """Try a student's function on hidden pairs of (arguments, result), revealing neither.

        With partial credit, each named `kind` of case earns its own share of the cell's points.
        Given a `right` function, a failed case is cut down as far as it still fails, and the
        student is shown that small case. `right` should raise on one that would be unfair.
        """
        self._check_id()
        arguments, fault = first_failure(function, cases)
        # A case can fail for another reason than its kind, so a small one is shown without that.
        is_about_a_case = fault.endswith("hidden cases.")
        small = right and is_about_a_case and small_failure(function, arguments, right)
        if small:
            fault = f"{SMALL_CASE} {small}"
        elif fault and kind:
            fault = f"{kind}: {fault}"
        if kind and self._tally is not None:
            self._tally[kind] = self._tally.get(kind) or fault
            self._notes[kind] = f"{kind}: Your function is right."
        elif fault:
            raise NotAccepted(fault)

    def tell_marker(self, *lines: str) -> None:
        """Put this student's own results beside their written answer, and in their key."""
        self._for_marker = "\n".join(filter(None, [self._for_marker, *lines]))
        print(f"For the marker of the written answer:\n{self._for_marker}")

    def _keep(self, answers: dict[str, Any], read: Callable[[Any], Answer]) -> None:
        self._check_id()
        faults = {}
        for name, answer in answers.items():
            self._answers.pop(name, None)
            if answer is ... or answer is None:
                faults[name] = f"{name} is not answered yet."
                continue
            try:
                self._answers[name] = read(answer)
            except UnreadableError as error:
                faults[name] = f"{name}: {error}"
        if kept := [f"{n} = {as_recorded(self._answers[n])}" for n in answers if n not in faults]:
            print(f"Recorded {', '.join(kept)}." if self._student else NO_ID)
        if self._tally is not None:
            self._tally |= faults
        elif faults:
            raise NotAccepted(" ".join(faults.values()))

    def _check_id(self) -> None:
        if self._typed and not _is_own(self._typed):
            raise WrongId(f"done under the id {self._typed!r}, so it scores nothing")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        title = f"The data of {self._student}" if self._student else NO_ID
        style = "" if self._student else f"border-left: 4px solid {RED}; padding-left: 0.6em"
        heading = f'<p style="{style}"><strong>{escape(title)}</strong></p>'
        table = cl.show(self._table, rows=30 if len(self._table) <= 30 else 8)
        return {"text/plain": f"{title}\n{table}", "text/html": heading + table._repr_html_()}


def _is_own(typed: str) -> bool:
    """Is this the id of the student being graded, another of theirs, or an address at one?"""
    if GRADED_STUDENT is None or OTHER_IDS is None:
        return bool(typed)
    typed = plain_id(typed)
    return typed in (plain_id(GRADED_STUDENT), *OTHER_IDS) or typed.partition("@")[0] in OTHER_IDS
