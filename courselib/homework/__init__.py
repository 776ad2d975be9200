"""What a homework notebook imports: `Sheet`, with each student's own data and the checks on it.

It needs no nbgrader. The instructor's side is in `courselib.instructor`.
"""

from courselib.homework.sheet import Sheet

__all__ = ["Sheet"]
