"""What a homework notebook imports: `Sheet`, with each student's own data and the checks on it.

A course's nbgrader_config.py imports `configure` from here too. Only that needs nbgrader, so
students can do without it. The rest of the instructor's side is in `courselib.instructor`.
"""

from typing import Any

from courselib.homework.sheet import Sheet

__all__ = ["Sheet", "configure"]


def configure(config: Any) -> None:
    """Make nbgrader repair and watch submissions, and keep hidden tests out of feedback.

    Settings that follow the call in nbgrader_config.py override these.
    """
    from courselib.instructor.settings import apply_settings

    apply_settings(config)
