"""Buttons, menus and sliders. Each carries its action: a name, then arguments."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from courselib.widgets.toolkit.markup import Markup, tag

NUDGES = {"ArrowLeft": ["nudge", -1], "ArrowRight": ["nudge", 1]}  # for a drawing that slides


def button(text: Any, *action: Any, kind: str = "", enabled: bool = True, **more: Any) -> Markup:
    # A truly disabled button would drop the keyboard's focus on the last press of Undo.
    return tag(
        f"button.button.{kind}", text, type="button", data_do=action if enabled else None,
        aria_disabled=not enabled, data_key="-".join(map(str, action)), **more,
    )  # fmt: skip


def menu(prompt: str, choices: Iterable[str], chosen: int | None, action: str) -> Markup:
    """A drop-down list that shows `prompt` while nothing is chosen."""
    options = [tag("option", c, value=at, selected=at == chosen) for at, c in enumerate(choices)]
    blank = tag("option", prompt, value="", disabled=True, selected=chosen is None)
    return tag("select", blank, options, data_do=[action], aria_label=prompt)


def slider(
    label: Any, value: float, low: float, high: float, *action: Any, step: float = 1
) -> Markup:
    track = tag("input", type="range", min=low, max=high, step=step, value=value, data_do=action)
    return tag("label.slider", label, track)


def number_box(label: str, value: float, most: int, *action: Any, step: Any = 1) -> Markup:
    return tag(
        "input", type="number", min=0, max=most, step=step, value=f"{value:g}", data_do=action,
        aria_label=label,
    )  # fmt: skip


def status(*content: Any) -> Markup:
    """The line that says what has just happened; a screen reader reads it out."""
    return tag("div.status", content, role="status")


def require_within(what: str, value: Any, low: int, high: int, *, whole: bool = True) -> None:
    number: Any = value if isinstance(value, Real) else float("nan")
    if not low <= number <= high or (whole and number % 1):
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{what} must be {kind} from {low} to {high:,}, not {value!r}.")


def require_at_most(widget: str, most: int, count: int, things: str, instead: str) -> None:
    if count > most:
        raise ValueError(f"{widget} shows up to {most:,} {things}; these are {count:,}. {instead}")
