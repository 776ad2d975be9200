"""Pick attributes, and see the rules they make and what those cost in bits."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from courselib.clustering.rules import Hypothesis, hypothesis
from courselib.datasets.departments import load_departments
from courselib.labels import Labels, Partition, read_labels
from courselib.measures.description_length import mdl
from courselib.messages import plural
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.widgets.toolkit import chapter
from courselib.widgets.toolkit.controls import button, require_at_most, status
from courselib.widgets.toolkit.drawing import bar_legend, listing, number, stacked_bar
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.markup import Markup, tag

MOST_ATTRIBUTES, MOST_RULES_SHOWN, EARLIER_SHOWN = 40, 50, 3


@dataclass(frozen=True, eq=False)
class Attempt:
    attributes: tuple[Hashable, ...]
    found: Hypothesis
    score: Score

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.attributes)) or "the empty rule"

    def bar(self, longest: float, prefix: str = "") -> Markup:
        parts = self.score.working.hypothesis_bits, self.score.working.data_bits
        return stacked_bar(prefix + self.name, tag("b", number(self.score)), parts, longest)


@dataclass(frozen=True, eq=False)
class Rules:
    documents: Table
    classes: Partition | None
    presets: dict[str, tuple[Hashable, ...]]
    attempts: tuple[Attempt, ...] = ()  # the last is on show

    def trying(self, attributes: Iterable[Hashable]) -> Self:
        chosen = tuple(dict.fromkeys(attributes))
        found = hypothesis(self.documents, chosen, classes=self.classes)
        n_labels = 2 if self.classes is None else max(self.classes.k, 2)
        attempt = Attempt(chosen, found, mdl(self.documents, found.clusters, n_labels=n_labels))
        others = (old for old in self.attempts if set(old.attributes) != set(chosen))
        return replace(self, attempts=(*others, attempt))

    def on_toggle(self, position: int) -> Self:
        chosen = set(self.attempts[-1].attributes) ^ {self.documents.columns[position]}
        return self.trying(name for name in self.documents.columns if name in chosen)

    def on_preset(self, position: int) -> Self:
        return self.trying(list(self.presets.values())[position])

    def summary(self) -> str:
        now = self.attempts[-1]
        rules, baseline = plural(len(now.found.rules), "rule"), now.score.working.baseline_bits
        return f"{now.name}: {rules}, {number(now.score)} bits against L(D) = {number(baseline)}."

    def height(self) -> int:
        return max(250, 140 + 43 * len(self.attempts[-1].found.rules))

    def view(self) -> Markup:
        now = self.attempts[-1]
        switches = [
            button(str(name), "toggle", at, aria_pressed=str(name in now.attributes).lower())
            for at, name in enumerate(self.documents.columns)
        ]
        presets = [button(name, "preset", at, kind="small") for at, name in enumerate(self.presets)]
        return tag(
            "div.stack",
            tag("div.row", "Conditions on", switches, tag("span.row.push", presets)),
            status(self._verdict()),
            tag("div.split.even", self._rules(), self._bars()),
        )

    def _verdict(self) -> Markup:
        score = self.attempts[-1].score
        bits = score.working
        saved = round(bits.baseline_bits - score, 9)
        verdict = f"{number(abs(saved), 3)} bits {'shorter' if saved > 0 else 'longer'} than L(D)"
        parts = f"{number(bits.hypothesis_bits, 3)} + {number(bits.data_bits, 3)}"
        return tag(
            "div.panel.between",
            tag("span", f"L(H) + L(D | H) = {parts} = ", tag("span.big", number(score)), " bits"),
            tag(
                "span.better" if saved > 0 else "span.worse", verdict if saved else "equal to L(D)"
            ),
        )

    def _rules(self) -> Markup:
        now = self.attempts[-1]
        bits, rules = now.score.working, list(now.found.rules.items())
        rows = [
            (name, _if_then(text), int(size), number(rule, 3), number(documents, 3))
            for (name, text), size, rule, documents in zip(
                rules[:MOST_RULES_SHOWN], bits.clusters.sizes, bits.rule_bits, bits.document_bits,
                strict=False,
            )
        ]  # fmt: skip
        hidden = len(rules) - len(rows)
        head = ["", tag("div.words", plural(len(rules), "rule")), "n", "L(R)", "L(D|R)"]
        more = tag("div.note", f"… and {hidden:,} more") if hidden else None
        return tag("div.scroll.rules", listing(head, rows), more)

    def _bars(self) -> Markup:
        *earlier, now = self.attempts
        baseline = now.score.working.baseline_bits
        longest = max(baseline, *(attempt.score for attempt in self.attempts))
        earlier.sort(key=lambda attempt: round(attempt.score, 9))
        return tag(
            "div.stack.scroll",
            bar_legend("L(H), the rules", "L(D | H), the documents"),
            now.bar(longest, "Now: "),
            stacked_bar("L(D), with no rules", tag("b", number(baseline)), (0, baseline), longest),
            tag("div.note", "The shortest of your other attempts") if earlier else None,
            [attempt.bar(longest) for attempt in earlier[:EARLIER_SHOWN]],
        )


def _if_then(rule: str) -> Markup:
    conditions, then, outcome = rule.rpartition("THEN ")
    return tag("div.words", tag("div", conditions), tag("div", then, outcome))


class RuleBuilder(Instrument[Rules]):
    """One rule for each combination of the chosen attributes' values, and their MDL.

    A rule names one of two labels, as on the slides, or one of the classes if there are more.

    >>> RuleBuilder(pd.DataFrame({"x": [0, 0, 1]}), attributes=["x"]).clusters.tolist()
    ['R1', 'R1', 'R2']
    """

    def __init__(
        self, data: Data, classes: "Labels | None" = None, attributes: Iterable[Hashable] = ()
    ) -> None:
        documents = read_data(data)
        instead = "Keep the best of them from rank_attributes."
        require_at_most(
            "RuleBuilder", MOST_ATTRIBUTES, len(documents.columns), "attributes", instead
        )
        presets: dict[str, tuple[Hashable, ...]] = {"None": (), "All": tuple(documents.columns)}
        if chapter.is_departments(documents):
            presets = {**chapter.HYPOTHESES, **presets}
            classes = load_departments().classes if classes is None else classes
        actual = None if classes is None else read_labels(classes, "classes")
        chosen = [attributes] if isinstance(attributes, str) else attributes
        super().__init__(Rules(documents, actual, presets).trying(chosen))

    @property
    def clusters(self) -> pd.Series | np.ndarray:
        """Each document's rule."""
        return self._now.attempts[-1].found.clusters.copy()
