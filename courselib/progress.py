"""A progress bar that appears only when the work turns out to be slow.

tqdm has a `delay` of its own, but then a browser would have to fetch it before the first score.
"""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

PATIENCE = 1.5  # seconds before a bar appears
REDRAW = 0.2
# Bars within bars take turns on one line.
STYLE: dict[str, Any] = {"bar_format": "{l_bar}{bar}|", "leave": False, "position": 0}
Item = TypeVar("Item")


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each fraction of the task as it is completed."""
    started, done = time.monotonic(), 0.0
    next_draw = started + PATIENCE
    bar: Any = None

    def advance(fraction: float) -> None:
        nonlocal bar, done, next_draw
        done = min(done + fraction, 1.0)
        now = time.monotonic()
        if now < next_draw or not 0 < done < 1 or not (_in_notebook() or sys.stderr.isatty()):
            return
        from tqdm import tqdm

        # tqdm's own estimate would know nothing of the time before the bar appeared.
        label = f"{task}, {tqdm.format_interval((now - started) * (1 - done) / done)} left"
        if bar is None:
            # tqdm's monitor is a thread: it would outlive the task, and a browser has none.
            unmonitored = type("Bar", (tqdm,), {"monitor_interval": 0})
            place = {"file": _CellOutput(), "ascii": False} if _in_notebook() else {}
            bar = unmonitored(desc=label, total=1, initial=done, **STYLE, **place)
        else:
            bar.n = done
            bar.set_description_str(label)
        next_draw = now + REDRAW

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def tracked(items: Collection[Item], task: str) -> Iterator[Item]:
    """Iterate over items that each take about as long."""
    with progress(task) as advance:
        for item in items:
            yield item
            advance(1 / len(items))


class _CellOutput:
    """A line under a cell that can be taken away. Jupyter keeps a pink strip for stderr."""

    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(shown, raw=True)
        elif shown:
            self.handle = display(shown, raw=True, display_id=True)

    def flush(self) -> None:
        """Each write is shown at once."""


def _in_notebook() -> bool:
    shell = sys.modules.get("IPython") and sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel")
