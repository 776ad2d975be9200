"""The reference of the measures, written in Markdown from their catalogue."""

import inspect
from collections.abc import Iterable
from itertools import groupby

from courselib.algebra.distances import ON_PRESENCE, ON_VALUES, POWERS
from courselib.datasets.bundle import NOTEBOOKS
from courselib.measures.catalogue import CATALOGUE, Measure


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'`"{name}"`' for name in names)


INTRODUCTION = """\
# The measures

Call each as `cl.name(...)`, after `import courselib as cl`, and give the result to `cl.explain` \
to see its working, which `.to_markdown()` and `.to_latex()` make ready for a report. Ranges hold \
for any data, with the default options. Where scikit-learn or Weka has the measure, its name there \
is given.

Each is also written out in a few lines of plain Python, as `cl.formulas.name`, which takes lists: \
`cl.formulas.sse([[0], [1], [10]], ["a", "a", "b"])`. In a notebook, `cl.formulas.sse??` shows the \
code, and `cl.formulas.common??` the helpers that it uses."""
NOTATION = """\
There are $n$ documents, written $d$ and $e$, or $x$ and $y$ as points. Cluster $D_j$, one of \
$k$, has $n_j$ members and the centroid $c_j$. Class $i$ has $n_i$ members, $n_{ij}$ of them in \
cluster $j$. An attribute $a$ takes values $v$. Each measure's lesson names the other symbols."""
METRICS = f"""\
## Metrics

A measure with a `metric` takes any of these, and `cl.evaluate(..., metric=)` hands one to each.

| `metric` | Distance |
|---|---|
| {_quoted(POWERS)}, or a number $p \\ge 1$ | The $L_p$ distance |
| `"cosine"` | 1 − the cosine |
| {_quoted(ON_PRESENCE)} | SciPy's, with any value but 0 as "present" |
| {_quoted(ON_VALUES)} | SciPy's. `"hamming"` also compares words |
| `"gower"` | For words and numbers together: the mean over the columns of the difference over \
the range, for a number or a date, and of 0 or 1, for a word. An ordered `Categorical` counts by \
its rank among the levels, as in R's `daisy`. A missing value leaves its column out of the mean |
| `"precomputed"` | The data are the distances: square, symmetric, with a zero diagonal |

Centroid linkage needs an $L_p$ distance or cosine. For any other metric, such as Mahalanobis's, \
pass `squareform(pdist(data, ...))` with `"precomputed"`."""
FAMILIES = {
    "numbers": "Measures for numeric data",
    "nominal": "Measures for nominal data",
    "classes": "Measures against known classes",
}


def reference(lessons_at: str = "") -> str:
    """The whole page. Its links to the lessons start with `lessons_at`."""
    measures = sorted(CATALOGUE.values(), key=lambda measure: list(FAMILIES).index(measure.needs))
    parts = [INTRODUCTION, _overview(measures, lessons_at), NOTATION]
    for needs, family in groupby(measures, key=lambda measure: measure.needs):
        parts.append(f"## {FAMILIES[needs]}")
        parts += (_entry(measure, lessons_at) for measure in family)
    return "\n\n".join([*parts, METRICS]) + "\n"


def _overview(measures: list[Measure], lessons_at: str) -> str:
    rows = [
        f"| {m.title} | `{m.name}` | {m.needs} | {_range(m)} | {_better(m)} "
        f"| {_link(str(m.lesson), m, lessons_at)} |"
        for m in measures
    ]
    heading = "| Measure | Function | Needs | Range | Better | Lesson |"
    return "\n".join([heading, "|---" * 6 + "|", *rows])


def _entry(measure: Measure, lessons_at: str) -> str:
    facts = {
        "Range": f"{_range(measure)}; {_better(measure)} is better",
        "In scikit-learn": measure.sklearn and f"`{measure.sklearn}`",
        "In Weka": measure.weka,
        "Take care": measure.note,
        "Taught in": _link(f"lesson {measure.lesson}", measure, lessons_at),
    }
    listed = "\n".join(f"- **{name}:** {fact}" for name, fact in facts.items() if fact)
    formula = f"$$\n{measure.formula}\n$$"
    plain = f"In plain Python, as `cl.formulas.{measure.name}`:"
    code = f"```python\n{inspect.getsource(measure.plain_form)}```"
    return "\n\n".join(
        [f"### {measure.title}", f"`{_call(measure)}`", formula, listed, plain, code]
    )


def _call(measure: Measure) -> str:
    """
    >>> _call(CATALOGUE["sse"])
    "cl.sse(data, clusters, *, form='centroid')"
    """
    parameters = inspect.signature(measure.function).parameters.values()
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return f"cl.{measure.name}{inspect.Signature(bare)}"


def _range(measure: Measure) -> str:
    return f"{measure.low:g} to {measure.high:g}".replace("inf", "∞").replace("-", "−")


def _better(measure: Measure) -> str:
    return "higher" if measure.higher_is_better else "lower"


def _link(text: str, measure: Measure, lessons_at: str) -> str:
    """A link to the measure's lesson, or plain text in a course that does without that lesson."""
    notebook = next(NOTEBOOKS.glob(f"{measure.lesson:02}_*.ipynb"), None)
    anchor = measure.step.replace(" ", "-")  # Jupyter's, for a heading
    return f"[{text}]({lessons_at}{notebook.name}#{anchor})" if notebook else text
