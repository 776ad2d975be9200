"""The three ways to move a card, for any state that lays cards out."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from courselib.widgets.toolkit.cards import Arrangement


@dataclass(frozen=True, eq=False)
class CardHandling:
    """Dragging is `on_move`; clicking is `on_pick`, then `on_place`; a key is `on_shift`."""

    picked: tuple[int, ...] = field(default=(), kw_only=True)

    @property
    def arrangement(self) -> Arrangement:
        raise NotImplementedError

    @property
    def keys(self) -> dict[str, list[Any]]:
        """Esc is the notebook's own key until a card is in the hand."""
        return {"Escape": ["pick", []]} if self.picked else {}

    def on_move(self, rows: list[int], column: int) -> Self:
        raise NotImplementedError

    def on_pick(self, rows: list[int]) -> Self:
        """Pick cards up or put them back. A card of another cluster stands for its cluster."""
        columns = self.arrangement.columns
        if self.picked and rows and columns[rows[0]] != columns[self.picked[0]]:
            return self.on_place(columns[rows[0]])
        return replace(self, picked=() if tuple(rows) == self.picked else tuple(rows))

    def on_place(self, column: int) -> Self:
        return replace(self, picked=()).on_move(list(self.picked), column) if self.picked else self

    def on_shift(self, row: int, step: int) -> Self:
        now = self.arrangement
        return self.on_move([row], (now.columns[row] + step) % len(now.labels))
