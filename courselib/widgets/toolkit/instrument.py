"""The wiring that every widget shares: actions come in, and HTML goes out."""

import base64
import re
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar
from uuid import uuid4

import anywidget
import traitlets

from courselib.views.formula import as_text
from courselib.widgets.toolkit.markup import Markup, tag

CONNECTION, SCRIPT, STYLE, LIVE_STYLE = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("connection.js", "instrument.js", "instrument.css", "live.css")
)
STILL_WIDTH, TALLEST_STILL = 960, 500


class State(Protocol):
    """Besides these, a state has a method `on_x` for each action x, returning the next state."""

    def view(self) -> Markup: ...

    def summary(self) -> str:
        """The view in a sentence."""

    def height(self) -> int:
        """The pixels that the view needs when it is STILL_WIDTH wide."""


S = TypeVar("S", bound=State)


class Instrument(anywidget.AnyWidget, Generic[S]):
    _esm, _css = CONNECTION + SCRIPT, STYLE + LIVE_STYLE
    _id = traitlets.Unicode().tag(sync=True)  # anywidget does not tell the script
    _html = traitlets.Unicode().tag(sync=True)

    def __init__(self, state: S, **traits: Any) -> None:
        self._now, name = state, uuid4().hex
        super().__init__(model_id=name, _id=name, _html=_plain(state.view()), **traits)
        self.on_msg(self._receive)

    def _show(self, state: S) -> None:
        self._html, self._now = _plain(state.view()), state

    def _act(self, action: str, *arguments: Any) -> None:
        self._show(getattr(self._now, f"on_{action}")(*arguments))

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        """Always answer: the browser holds back its next action until this one is done."""
        problem = "That did not work; Jupyter's log says why."
        try:
            match message["action"]:
                case [action, *arguments]:
                    self._act(action, *arguments)
                case []:  # the browser may have missed something
                    self.send_state("_html")
            problem = ""
        except ValueError as error:
            problem = str(error)
        finally:
            self.send({"ticket": message["ticket"], "problem": problem})

    def __repr__(self) -> str:
        return f"{type(self).__name__}: {self._now.summary()}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": repr(self), "text/html": self._still()}, metadata

    def _still(self) -> str:
        """The same HTML and CSS wrapped up as an image, which no sanitiser takes apart."""
        size = {"width": STILL_WIDTH, "height": min(self._now.height(), TALLEST_STILL)}
        style = re.sub(r"/\*.*?\*/|\n *", "", STYLE, flags=re.DOTALL)
        page = tag(
            "div.widget.still", tag("style", style), Markup(as_text(self._html)),
            xmlns="http://www.w3.org/1999/xhtml",
        )  # fmt: skip
        picture = tag(
            "svg", tag("foreignObject", page, **size), xmlns="http://www.w3.org/2000/svg",
            viewBox="0 0 {width} {height}".format(**size), **size,
        )  # fmt: skip
        source = "data:image/svg+xml;base64," + base64.b64encode(picture.encode()).decode()
        image = tag("img", src=source, alt=repr(self), style="max-width:100%;height:auto")
        caption = "A still picture. To make it live, run the cells down to this one in Jupyter."
        return _plain(tag("div", image, tag("div", caption, style="font-size:0.9em;opacity:0.75")))


def _plain(markup: Markup) -> str:
    """marimo sends a subclass of `str` to the browser as an object, and not as text."""
    return str(markup)
