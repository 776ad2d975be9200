"""Measures set up to judge one collection, and the panel that shows what they say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from typing import Any

from courselib.clustering.splits import Splits, all_splits
from courselib.explanations import explain
from courselib.labels import Partition
from courselib.measures.catalogue import Measure
from courselib.score import Score, UndefinedError
from courselib.table import Table
from courselib.widgets.toolkit.controls import button
from courselib.widgets.toolkit.drawing import number
from courselib.widgets.toolkit.markup import Markup, tag

Reading = Score | str  # a score, or why there is none
ROOMY = 6  # more measures than this are set closer together


@dataclass(frozen=True, eq=False)
class Judge:
    """A measure with its options, and the data or classes that it judges by."""

    entry: Measure
    options: dict[str, Any]
    subject: Table | Partition
    name: str
    title: str

    def read(self, clusters: Partition) -> Reading:
        try:
            return self.entry.function(self.subject, clusters, **self.options)
        except UndefinedError as error:
            return str(error)

    def gain(self, before: float, after: float) -> float:
        """How much better `after` is: negative if worse, and 0 if only rounding differs."""
        if isclose(before, after, rel_tol=1e-10, abs_tol=1e-15):
            return 0
        return after - before if self.entry.higher_is_better else before - after

    @cached_property
    def splits(self) -> Splits:
        return all_splits(self.subject, self.entry.function, **self.options)


def readings_by_name(judges: Iterable[Judge], readings: Iterable[Reading]) -> dict[str, Score]:
    return {j.name: r for j, r in zip(judges, readings, strict=True) if isinstance(r, Score)}


def in_words(judges: Iterable[Judge], readings: Iterable[Reading]) -> str:
    return "; ".join(f"{j.title} {_value(r)}" for j, r in zip(judges, readings, strict=True))


def scoreboard(
    judges: Sequence[Judge],
    readings: Sequence[Reading],
    before: Sequence[Reading] | None,
    chosen: int | None,
    extras: Sequence[Markup | None] = (),
) -> Markup:
    """A tile per measure, each followed by its extra if there is one."""
    tiles = []
    for at, (judge, reading) in enumerate(zip(judges, readings, strict=True)):
        direction = "higher is better" if judge.entry.higher_is_better else "lower is better"
        if isinstance(reading, str):
            below = [tag("span.note.why", reading)]
        else:
            change = _change(judge, before[at], reading) if before else None
            direction = "working shown below" if at == chosen else direction
            below = [tag("span.note", direction), tag("span.note.change", change)]
        face = tag(
            "button.reading",
            tag("span.between", tag("span", judge.title), tag("span.big", _value(reading))),
            tag("span.between", below),
            type="button", data_do=["choose", at], data_key=f"measure-{at}",
            aria_expanded=str(at == chosen).lower(), title="Show the working",
        )  # fmt: skip
        tiles.append(tag("div.score", face, extras[at : at + 1], data_measure=judge.name))
    return tag("div.scores" + ".dense" * (len(judges) > ROOMY), tiles)


def scoreboard_height(measures: int) -> int:
    return measures * (41 if measures > ROOMY else 61)


def working(readings: Sequence[Reading], chosen: int | None) -> Markup | None:
    """The chosen measure's `explain`."""
    if chosen is None:
        return None
    reading = readings[chosen]
    close = button("Close", "choose", chosen, kind="small.push")
    header = tag("header.row", tag("span.note", "The working, kept up to date"), close)
    steps = reading if isinstance(reading, str) else Markup(explain(reading)._repr_html_())
    return tag("section.working", header, tag("div", steps))


def _value(reading: Reading) -> str:
    return "undefined" if isinstance(reading, str) else number(reading)


def _change(judge: Judge, before: Reading, after: Score) -> Markup | str:
    if isinstance(before, str):
        return "was undefined"
    gain = judge.gain(before, after)
    if gain == 0:
        return "no change"
    verdict = "better" if gain > 0 else "worse"
    size = number(abs(gain), 3 if abs(after) > 1 + 1e-9 and abs(gain) >= 0.001 else 4)
    return tag(f"span.{verdict}", f"{'▲' if after > before else '▼'} {size} {verdict}")
