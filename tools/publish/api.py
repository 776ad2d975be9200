"""Write docs/api.md from the docstrings of the public names.

Usage: python -m tools.publish.api
"""

import inspect
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import courselib
from courselib import exercises, formulas, homework, plots, widgets
from tools.publish.sources import ROOT

PAGE = ROOT / "docs" / "api.md"
MODULES = [courselib, plots, widgets, exercises, homework, formulas]
INTRODUCTION = """\
<!-- `make refresh` writes this page from the docstrings. -->

# Python reference

Every public name of the package. What this page and the lessons show keeps working from one \
release to the next, unless [the changelog](../CHANGELOG.md) gives an upgrade step. \
`courselib.__version__` names the release that you have.

The tests run each example. To run one yourself, import its name from the module that it is listed \
under, with `import numpy as np` and `import pandas as pd`. In a result, `...` stands for text \
left out. [The measures](measures.md) has the formulas and the choices of `metric`."""
# `courselib` has too many names for one list, so they are sorted by the folder that holds them.
TOPICS = {
    "Scoring a clustering": ["evaluation", "explanations", "score", "views"],
    "Measures": ["measures"],
    "Validation": ["validation"],
    "Clustering": ["clustering"],
    "Data": ["files", "datasets"],
}


def text() -> str:
    return "\n\n".join([INTRODUCTION, *(part for m in MODULES for part in _section(m))]) + "\n"


def public(module: ModuleType) -> dict[str, Any]:
    """Its functions and classes, by name."""
    named = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    return {name: thing for name, thing in named.items() if callable(thing)}


def _section(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}"
    yield _markdown(module)
    things = public(module).values()
    if module is courselib:
        topic_of = {folder: topic for topic, folders in TOPICS.items() for folder in folders}
        for topic in TOPICS:
            yield f"### {topic}"
            own = (one for one in things if topic_of[one.__module__.split(".")[1]] == topic)
            yield from (_entry(one, "####") for one in own)
    elif module is formulas:  # their examples are in the module's docstring
        rows = (f"| `{_call(one)}` | {_summary(one)} |" for one in things)
        yield "\n".join(["| Call | Gives |", "|:--|:--|", *rows])
        yield from (_examples(one) for one in things if ">>>" in one.__doc__)
    else:
        yield from (_entry(one, "###") for one in things)


def _entry(thing: Any, level: str) -> str:
    parts = [f"{level} {thing.__name__}", f"`{_call(thing)}`", _markdown(thing)]
    if inspect.isclass(thing):
        parts.append("\n".join(_members(thing)))
    return "\n\n".join(filter(None, parts))


def _members(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        is_property = isinstance(member, property)
        if not name.startswith("_") and (is_property or inspect.isfunction(member)):
            words = " ".join(_escaped(inspect.getdoc(member) or "").split(">>>")[0].split())
            yield f"- `.{name if is_property else _call(member)}`: {words}".removesuffix(": ")


def _call(thing: Any) -> str:
    """The name and the parameters, without their types."""
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return f"class {thing.__name__}({thing.__base__.__name__})"
    parameters = inspect.signature(thing).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    written = str(inspect.Signature(bare)).replace("=Ellipsis", "=...")
    return thing.__name__ + re.sub(r"<function (\w+) at \w+>", r"\1", written)


def _paragraphs(thing: Any) -> list[str]:
    """But for a measure's pointer to its plain form, since `formulas` lists them all."""
    docstring = re.sub(r" +# doctest:.*", "", inspect.getdoc(thing))
    return [one for one in docstring.split("\n\n") if not one.startswith("In plain Python:")]


def _markdown(thing: Any) -> str:
    blocks = (
        _fenced(one) if one.startswith(">>>") else _escaped(one) for one in _paragraphs(thing)
    )
    return "\n\n".join(blocks)


def _summary(thing: Any) -> str:
    return " ".join(_escaped(_paragraphs(thing)[0]).split()).replace("|", r"\|")


def _examples(thing: Any) -> str:
    return "\n\n".join(_fenced(one) for one in _paragraphs(thing) if one.startswith(">>>"))


def _fenced(example: str) -> str:
    return f"```pycon\n{example.replace('<BLANKLINE>', '')}\n```"


def _escaped(prose: str) -> str:
    """Outside backticks, these signs are mathematics and not Markdown."""
    return re.sub(r"(`[^`]*`)|[*$<]|(?<!\w)_", lambda found: found[1] or f"\\{found[0]}", prose)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8", newline="\n")
