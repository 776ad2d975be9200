"""From the measures that a user lists to judges that are ready for the data."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from pandas.api.types import is_list_like

from courselib.algebra.vectors import dense
from courselib.evaluation import Subjects
from courselib.labels import Partition
from courselib.measures.catalogue import MAIN, look_up
from courselib.table import Table
from courselib.widgets.toolkit.chapter import is_departments
from courselib.widgets.toolkit.scoreboard import Judge


def appoint(
    measures: Iterable[Any] | None, table: Table, classes: Partition | None
) -> tuple[tuple[Judge, ...], list[str]]:
    """The judges, and notes on whatever was decided on the user's behalf.

    With no list, they are those of the chapter's main measures that suit the data.
    """
    panel = _Panel(table, classes)
    if measures is None:
        for name in MAIN:
            with suppress(ValueError):
                panel.add(name)
    else:
        for measure in measures if is_list_like(measures) else [measures]:
            panel.add(measure)
    if not panel.judges:
        raise ValueError(
            "No measure is listed, or none suits the data. Name some, as in measures=[sse]."
        )
    return tuple(panel.judges), list(dict.fromkeys(panel.notes))


class _Panel:
    def __init__(self, table: Table, classes: Partition | None) -> None:
        self.table, self.classes = table, classes
        self.divided = Subjects(table, None, None, False)
        self.judges: list[Judge] = []
        self.notes = list(self.divided.notes)

    def add(self, measure: Any) -> None:
        entry, options = look_up(measure)
        entry = entry.given(options)
        subject: Table | Partition
        notes = []
        if entry.is_external:
            if self.classes is None:
                raise ValueError(f"{entry.name} compares clusters with classes; give the classes.")
            subject = self.classes
            if entry.takes("positive") and "positive" not in options:
                options["positive"] = self.classes.names.tolist()[0]
        elif entry.needs == "numbers":
            subject = self.divided.numbers
        elif (subject := _presence(self.divided.nominal)) is not self.divided.nominal:
            notes.append("Nominal measures see terms as 0 or 1.")

        details = [
            f"{value} positive" if key == "positive" else _detail(key, value)
            for key, value in options.items()
        ]
        title = entry.title + (f" ({', '.join(details)})" if details else "")
        name = entry.name
        if any(judge.name == name for judge in self.judges):
            name += f"({', '.join(f'{key}={value!r}' for key, value in options.items())})"
        if any(judge.title == title for judge in self.judges):
            raise ValueError(f"{entry.name} is listed twice with the same options.")
        if entry.takes("n_labels") and "n_labels" not in options and is_departments(self.table):
            options["n_labels"] = 2
            notes.append("MDL has two labels, as in the book.")

        judge = Judge(entry, options, subject, name, title)
        judge.read(Partition.whole(len(self.table)))  # the measure checks its data and options
        self.judges.append(judge)
        self.notes += notes


def _detail(option: str, value: Any) -> str:
    return value if isinstance(value, str) else f"{option} {value}"


def _presence(table: Table) -> Table:
    """Term weights as 0 or 1. Any other table is left as it is."""
    if table.holds_words.any():
        return table
    values = dense(table.values)
    are_weights = values.min() == 0 and (values > np.floor(values)).any()
    return Table((table.values > 0) * 1.0, table.columns, table.index) if are_weights else table
