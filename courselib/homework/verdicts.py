"""Marks for the verdict that hw5_structure asked for in two earlier releases.

Their stored tests took the key from `courselib.structure_test`, which changes between releases.
The grader asks `VerdictKey` instead, so that no later test can move a mark.
"""

from typing import Any

import numpy as np

import courselib
from courselib.homework.first_structure_test import first_p_value
from courselib.homework.sheet import Sheet

LIVE_KEY = "courselib.structure_test(_scaled).p_value <= 0.05"  # as both releases wrote it
LEVEL = 0.05


class VerdictKey:
    """Remembers what the structure test told the student, as their notebook runs."""

    def __init__(self) -> None:
        self._live = courselib.structure_test
        self._runs: list[tuple[Any, bool]] = []
        courselib.structure_test = self._run

    def _run(self, data: Any, **options: Any) -> Any:
        test = self._live(data, **options)
        self._runs.append((data, bool(test.p_value <= LEVEL)))
        return test

    def has_groups(self, sheet: Sheet, scaled: Any, *, first_release: bool) -> bool:
        """The key, unless the student reports what their own run of the test told them.

        The second release's test agreed with how the data were made, so that is its key.
        """
        said = sheet._answers.get("verdict") in ("clusters", "groups")
        if any(told == said and _is_about(data, scaled) for data, told in self._runs):
            return said
        if first_release:
            return first_p_value(scaled.to_numpy()) <= LEVEL
        return sheet._for_marker != "no clusters"


def _is_about(data: Any, scaled: Any) -> bool:
    """Is this the standardised data, whether the variance was divided by n or by n - 1?"""
    return np.shape(data) == scaled.shape and np.allclose(data, scaled, rtol=0.01)
