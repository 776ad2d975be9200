"""The cluster board: move documents by hand, and watch every score move."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from courselib.labels import Labels, read_labels
from courselib.messages import name_some
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.widgets.board import memory
from courselib.widgets.board.board_view import DrawnBoard
from courselib.widgets.board.state import Setting
from courselib.widgets.toolkit import chapter
from courselib.widgets.toolkit.cards import Arrangement, Deck, require_room
from courselib.widgets.toolkit.instrument import Instrument
from courselib.widgets.toolkit.judges import appoint
from courselib.widgets.toolkit.scoreboard import readings_by_name


class ClusterBoard(Instrument[DrawnBoard]):
    """Documents as cards in one column per cluster, beside a scoreboard.

    `measures` lists measure functions, with options fixed by `functools.partial` if wanted.
    `presets` adds named clusterings to the menu, as a dict or a DataFrame's columns.
    Moves made by hand are still there when the cell is run again, until Reset is pressed.

    >>> from courselib import sse
    >>> board = ClusterBoard([0, 1, 10, 11], list("aaab"), measures=[sse])
    >>> board.move(2, "b")
    >>> board.clusters.tolist(), board.scores
    (['a', 'a', 'b', 'b'], {'sse': 1.0})
    """

    _kept = traitlets.Dict().tag(sync=True)  # for the browser to store; see memory.py

    def __init__(
        self,
        data: Data,
        clusters: Labels,
        classes: "Labels | None" = None,
        measures: Iterable[Any] | None = None,
        *,
        presets: "Mapping[str, Labels] | pd.DataFrame | None" = None,
    ) -> None:
        table = read_data(data)
        require_room("ClusterBoard", table)
        groups = read_labels(clusters)
        actual = None if classes is None else read_labels(classes, "classes")
        for named in (groups, actual):  # rows without names borrow them from their labels
            if table.index is None and named is not None and len(named) == len(table):
                table = replace(table, index=named.index)
        if actual is not None:
            actual = actual.aligned_to(table.index, len(table), "data")

        start = Arrangement.of(table, groups)
        judges, notes = appoint(measures, table, actual)
        textbook = chapter.departments().classes if chapter.is_departments(table) else None
        setting = Setting(
            table.documents, Deck(table, actual), judges, notes, start,
            presets=_presets(table, actual, presets),
            textbook=None if textbook is None else Arrangement.of(table, textbook),
            class_names=() if actual is None else tuple(actual.names),
        )  # fmt: skip
        board, kept = DrawnBoard.starting(setting), memory.place_of(setting)
        if left := memory.recall(setting):
            board = board.as_left(left)
        super().__init__(board, _kept=kept | memory.note_of(board))

    def _act(self, action: str, *arguments: Any) -> None:
        """Only the hand's moves are kept. Those made in code are made again by that code."""
        before = self._now.arrangement
        super()._act(action, *arguments)
        if self._now.arrangement != before:
            self._kept = self._kept | memory.note_of(self._now)

    @property
    def clusters(self) -> pd.Series:
        """Each document's cluster, as the board now stands."""
        return self._now.arrangement.series(self._now.setting.documents)

    @property
    def scores(self) -> dict[str, Score]:
        """Each measure's Score, by its function's name. One that is undefined is left out."""
        return readings_by_name(self._now.setting.judges, self._now.readings)

    def move(self, document: Hashable, cluster: Hashable) -> None:
        """Put a document in a cluster. A label that is not on the board starts a new cluster."""
        documents = self._now.setting.documents
        rows = [row for row, name in enumerate(documents) if name == document]
        if len(rows) != 1:
            problem = f"{len(rows)} documents are" if rows else "No document is"
            raise ValueError(f"{problem} named {document!r}; the board has {name_some(documents)}.")
        if not isinstance(cluster, Hashable) or pd.isna(cluster):
            raise ValueError(f"A cluster needs a label, such as 'A' or 3, not {cluster!r}.")
        self._show(self._now.moved_to_label(rows, cluster))


def _presets(table: Table, classes: Any, own: Any) -> dict[str, Arrangement]:
    if own is not None and not isinstance(own, Mapping | pd.DataFrame):
        raise ValueError("presets must be a dict from names to clusterings, or a DataFrame.")
    offered = {} if own is None else {str(name): labels for name, labels in own.items()}
    usual = chapter.clusterings() if chapter.is_departments(table) else {}
    if classes is not None and not usual:
        usual = {"The classes": classes}
    extremes = {"One cluster": [1] * len(table), "All singletons": np.arange(len(table)) + 1}
    return {
        name: Arrangement.of(table, labels)
        for name, labels in (offered | usual | extremes | offered).items()
    }
