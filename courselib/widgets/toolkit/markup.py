"""HTML and SVG from Python calls. Whatever is not itself markup is escaped."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from markupsafe import Markup

from courselib.views.formula import as_text


def tag(kind: str, /, *children: Any, **attributes: Any) -> Markup:
    """An element, named with its classes. Children may be nested; None and False are left out.

    >>> print(tag("p.note", "<b>", [tag("i", n) for n in (1, 2)], None, data_do=["pick", 3]))
    <p class="cl-note" data-do="[&quot;pick&quot;,3]">&lt;b&gt;<i>1</i><i>2</i></p>
    """
    name, *classes = kind.split(".")
    attributes = {"class": " ".join(f"cl-{c}" for c in classes if c) or None} | attributes
    opening = name + "".join(
        f' {key.replace("_", "-")}="{escape(_attribute(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    # The still picture is XML, where every element must be closed.
    if name in ("input", "img"):
        return Markup(f"<{opening}/>")
    return Markup(f"<{opening}>{''.join(_pieces(children))}</{name}>")


def svg(width: float, height: float, label: str, *children: Any, **attributes: Any) -> Markup:
    """A drawing that shrinks with the page. `label` is what a screen reader says."""
    return tag(
        "svg.drawing", children, xmlns="http://www.w3.org/2000/svg", role="group",
        viewBox=f"0 0 {width} {height}", aria_label=label, **attributes,
    )  # fmt: skip


def coordinates(points: Any) -> str:
    """
    >>> coordinates([(0, 1 / 3), (2, 4)])
    '0,0.33 2,4'
    """
    return " ".join(f"{length(x)},{length(y)}" for x, y in points)


def length(value: float) -> str:
    """Two decimals at most. Rounding twice hides the last bits, in which machines differ."""
    return f"{round(round(float(value), 8), 2):zg}"


def _attribute(value: Any) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, separators=(",", ":"))
    return length(value) if isinstance(value, float) else as_text(value)


def _pieces(child: Any) -> Iterator[str]:
    if isinstance(child, Markup):
        yield child
    elif isinstance(child, list | tuple | Iterator):
        for each in child:
            yield from _pieces(each)
    elif child is not None and child is not False:
        yield escape(as_text(child), quote=False)
