"""A progress bar that appears only when the work turns out to be slow."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, TypeVar

PATIENCE = 1.5  # seconds before a bar appears
STYLE: dict[str, Any] = {
    "bar_format": "{desc}, {remaining} left: {percentage:3.0f}%|{bar}|",
    "leave": False,
    "position": 0,  # bars within bars take turns on one line
    "miniters": 0,
    "smoothing": 0,
}
Item = TypeVar("Item")


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], Any]]:
    """Yield a function to call with each fraction of the task as it is completed."""
    if not (_in_notebook() or sys.stderr.isatty()):
        yield lambda _: None
        return
    place = {"file": _CellOutput(), "ascii": False} if _in_notebook() else {}
    with _bar_class()(desc=task, total=1, delay=PATIENCE, **STYLE, **place) as bar:
        yield lambda fraction: bar.update(min(fraction, 1 - bar.n))


def tracked(items: Collection[Item], task: str) -> Iterator[Item]:
    """Iterate over items that each take about as long."""
    with progress(task) as advance:
        for item in items:
            yield item
            advance(1 / len(items))


@cache
def _bar_class() -> Any:
    """tqdm, without its monitor thread and its lock between processes. A browser has neither."""
    from tqdm import tqdm

    bar: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar.set_lock(RLock())
    return bar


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
