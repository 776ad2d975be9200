"""How a board goes on from the reader's moves when its cell is run again.

The browser keeps the layout in the cell's metadata, so it is saved with the notebook. Jupyter
sends that metadata with each request to run the cell. The board is therefore as it was left
before the next cell reads it, even in a new kernel.
"""

import hashlib
from collections.abc import Hashable
from typing import Any

from IPython import get_ipython

from courselib.widgets.board.state import Board, Setting
from courselib.widgets.toolkit.cards import Arrangement

BOARDS = "courselib_boards"  # as in connection.js


def place_of(setting: Setting) -> dict[str, Any]:
    """Where the browser is to keep this board's layout."""
    return {"cell": _cell_metadata().get("cellId"), "board": _name(setting)}


def note_of(board: Board) -> dict[str, Any]:
    """The layout as JSON. At the start there is none to keep."""
    now = board.arrangement
    layout = {
        "labels": [_spelt(label) for label in now.labels],
        "columns": [*map(int, now.columns)],
    }
    return {"layout": None if now == board.setting.start else layout}


def recall(setting: Setting) -> Arrangement | None:
    """What the running cell keeps for this board. Anyone may edit metadata, so it is checked."""
    boards = _cell_metadata().get(BOARDS)
    match boards.get(_name(setting)) if isinstance(boards, dict) else None:
        case {"labels": list(labels), "columns": list(columns)} if (
            all(isinstance(label, int | str) for label in labels)
            and len(set(labels)) == len(labels)
            and len(columns) == len(setting.documents)
            and all(type(column) is int and 0 <= column < len(labels) for column in columns)
        ):
            offered = [*setting.presets.values(), setting.start]
            meant = {_spelt(label): label for one in offered for label in one.labels}
            return Arrangement(tuple(meant.get(label, label) for label in labels), tuple(columns))
    return None


def _name(setting: Setting) -> str:
    """Other documents, or another start, make another board. Other measures do not."""
    start = setting.start
    facts = [*map(str, setting.documents)], [*map(_spelt, start.labels)], start.columns
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def _spelt(label: Hashable) -> int | str:
    """JavaScript would round a very large integer."""
    return label if type(label) is int and abs(label) < 2**53 else str(label)


def _cell_metadata() -> dict[str, Any]:
    kernel: Any = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if hasattr(kernel, "get_parent") else {}
    return request.get("metadata") or {}
