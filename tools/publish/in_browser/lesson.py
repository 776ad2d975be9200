"""A page's cells, which a reader runs in any order, each as if those above it had just run."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from .needs import Step, alterations, needed, steps_of


@dataclass(frozen=True)
class Cell:
    id: str
    source: str
    has_widget: bool = False  # so it runs whole, and is seen, whenever a part of it is needed


Reply = dict[str, Any]  # as in Jupyter's protocol
Execute = Callable[[str, Cell | None], Awaitable[Reply]]  # code, and the cell to show its outputs


class Lesson:
    def __init__(
        self, execute: Execute, names: dict[str, Any], as_python: Callable[[str], str] = str
    ) -> None:
        self.execute, self.names, self.as_python = execute, names, as_python
        self.steps: dict[Cell, list[Step]] = {}
        self.left: dict[Step, dict[str, Any]] = {}  # the values that each finished step left

    async def run(self, cells: list[Cell], at: int) -> Reply:
        """Run `cells[at]`. If what it needs fails, the reply names that cell under "above"."""
        target, seen = cells[at], {cell.id for cell in self.steps}
        self._take_in(
            cells[: at + 1] + [cell for cell in cells[at + 1 :] if cell.id in seen], target
        )
        owners = {step: cell for cell in cells[:at] for step in self.steps[cell]}
        whole = steps_of(self.as_python(target.source), whole=True)
        for step in needed(list(owners), whole[0]) if whole else []:
            if step not in self.left:
                cell = owners[step]
                if cell.has_widget:
                    reply = await self.execute(cell.source, cell)
                else:  # `pass`, so that no last value is drawn
                    reply = await self.execute(f"{step.code}\npass", None)
                if reply["status"] != "ok":
                    return reply | {"above": cell.id}
                self._note(step)
            self.names.update(self.left[step])  # a cell below may have reused a name
        reply = await self.execute(target.source, target)
        for step in self.steps[target] if reply["status"] == "ok" else []:
            self._note(step)
        return reply

    def _note(self, step: Step) -> None:
        made = step.binds | step.changes
        self.left[step] = {name: self.names[name] for name in made if name in self.names}

    def _take_in(self, cells: list[Cell], target: Cell) -> None:
        """Forget the cells that are edited or about to run, and all that was made from them."""
        known = self.steps
        self.steps = {
            cell: known.get(cell) or steps_of(self.as_python(cell.source), whole=cell.has_widget)
            for cell in cells
        }
        every = [step for steps in self.steps.values() for step in steps]
        altered = dict(zip(every, alterations(every), strict=True))
        earlier = {cell.id: steps for cell, steps in known.items()}
        stale: set[str] = set()
        left = {}
        for cell, steps in self.steps.items():
            if cell == target or cell not in known or any(step.reads & stale for step in steps):
                stale = stale.union(*(altered[step] for step in steps))
                stale = stale.union(*(old.binds | old.changes for old in earlier.get(cell.id, [])))
            else:
                left |= {step: self.left[step] for step in steps if step in self.left}
        self.left = left
