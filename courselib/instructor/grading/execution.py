"""Running a submission: isolated, under the invigilator, and with its output capped."""

import json
import re
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import has_failed, is_grade, is_locked
from traitlets import Bool

from courselib.homework.invigilator import ACCOUNT, cell_key
from courselib.homework.verdicts import LIVE_KEY
from courselib.instructor.grading.flags import DIED, TIMEOUT, account_of, errors, refusal_in
from courselib.instructor.grading.isolation import (
    IsolatedKernel,
    Isolation,
    IsolationError,
    require_isolation,
)
from courselib.instructor.register import read_register

START = """\
__import__("os").environ["COURSELIB_OTHER_IDS"] = {ids!r}
get_ipython().ask_exit = lambda: None  # or exit() would end the kernel during some later cell
from courselib.homework.invigilator import Invigilator
Invigilator(get_ipython(), {locked}, {tests})
del Invigilator"""
WATCH_VERDICTS = """\
from courselib.homework.verdicts import VerdictKey as _VerdictKey
_verdicts = _VerdictKey()
"""
MOST_OUTPUT, MOST_FROM_A_CELL = 5_000_000, 1_000_000  # characters
PATIENCE = 600  # seconds, for what is no student's code: on a slow machine even imports are slow
MOST_FATAL_CELLS = 3
SHORT = 2_000
CUT = "\n[The rest of this output was too long to keep.]\n"


class Examine(Execute):
    """Takes the place of nbgrader's Execute in autograding, and shares its settings."""

    isolated = Bool(True, help="Keep a submission from other files and the network.").tag(
        config=True
    )
    timeout_func: Any

    def preprocess(
        self, nb: NotebookNode, resources: Any = None, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        self.store_widget_state = False
        self.untimed: set[str] = set()
        locked = [cell for cell in nb.cells if cell.cell_type == "code" and is_locked(cell)]
        if not any("courselib" in cell.source for cell in locked):
            return self._run(nb, resources), resources  # it may not even be Python

        about = resources["nbgrader"]
        tests = [cell for cell in locked if is_grade(cell) and cell.source.strip()]
        asks_for_verdict = [test for test in tests if LIVE_KEY in test.source]
        for test in asks_for_verdict:
            first = "_is_real = " in test.source
            key = f"_verdicts.has_groups(sheet, _scaled, first_release={first})"
            test.source = test.source.replace(LIVE_KEY, key)
        register = read_register(self._root(), about["assignment"])
        start = START.format(
            ids=json.dumps(register.other_ids(about["student"])),
            locked=[cell_key(cell.source) for cell in locked],
            tests=[cell_key(cell.source) for cell in tests],
        )
        if asks_for_verdict:
            start = WATCH_VERDICTS + start
        nb.cells.insert(0, new_code_cell(start))
        self.untimed = {start, *(cell.source for cell in locked if not _may_call_the_student(cell))}
        self._run(nb, resources)
        for name in errors(nb.cells.pop(0)):
            raise ValueError(f"the kernel could not import courselib: {name}")
        for test in tests:
            _award(test)
        return nb, resources

    def create_kernel_manager(self) -> Any:
        if not self.isolated:
            return super().create_kernel_manager()
        self.kernel_manager_class = IsolatedKernel
        kernel: Any = super().create_kernel_manager()
        kernel.move_into(self.isolation)
        return kernel

    def _root(self) -> Path:
        return Path(self.parent.parent.coursedir.root)

    def _run(self, nb: NotebookNode, resources: Any) -> NotebookNode:
        """Run the notebook; if a cell ends its kernel, run it again without that cell."""
        self.fatal: dict[int, str] = {}
        stopped: list[str] = []
        nb.metadata.setdefault("courselib", {})["stopped"] = stopped
        while True:
            self.written: dict[int, int] = {}
            self.at: int | None = None
            try:
                if self.isolated:
                    self._run_isolated(nb, resources, stopped)
                else:
                    super().preprocess(nb, resources)
                return nb
            except (DeadKernelError, CellTimeoutError) as error:
                if self.at is None or len(self.fatal) == MOST_FATAL_CELLS:
                    raise
                self.fatal[self.at] = DIED if isinstance(error, DeadKernelError) else TIMEOUT

    def _run_isolated(self, nb: NotebookNode, resources: Any, stopped: list[str]) -> None:
        require_isolation(self._root())
        with Isolation(config=self.config).holding(
            Path(resources["metadata"]["path"]), stopped
        ) as self.isolation:
            try:
                super().preprocess(nb, resources)
            except RuntimeError:
                if self.at is None:
                    raise IsolationError(
                        f"the kernel did not start ({self.isolation.last_words()})"
                    ) from None
                raise
        stopped += filter(None, map(refusal_in, nb.cells))

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        """Lift the limit for our own cells. It is done here, as `preprocess` reloads settings."""
        self.at = index
        if index in self.fatal:
            cell.outputs = [new_output("error", ename=self.fatal[index], evalue="")]
            return cell, resources
        usual = self.timeout_func
        limit = usual(cell) if usual else self.timeout
        is_ours = cell.source in self.untimed and (index == 0 or is_locked(cell))
        if is_ours and 0 < (limit or 0) < PATIENCE:
            self.timeout_func = lambda _: PATIENCE
        try:
            return super().preprocess_cell(cell, resources, index)
        finally:
            self.timeout_func = usual

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        """Cut outputs as they arrive, keeping what decides a mark: errors and short results."""
        kind, content = msg["msg_type"], msg["content"]
        if kind in ("stream", "error", "execute_result", "display_data", "update_display_data"):
            written, size = self.written.get(cell_index, 0), len(str(content))
            room = min(MOST_FROM_A_CELL - written, MOST_OUTPUT - sum(self.written.values()))
            if size > room:
                if room < 0 and not _may_decide_a_mark(kind, content, cell):
                    return None
                _shorten(content)
            self.written[cell_index] = written + min(size, MOST_FROM_A_CELL + 1)
        return super().process_message(msg, cell, cell_index)


def _may_call_the_student(locked: NotebookNode) -> bool:
    """Any test may, but for one that only compares recorded answers."""
    only_compares = ".expect(" in locked.source and not re.search(
        r"\.(test|example)\(", locked.source
    )
    return is_grade(locked) and not only_compares


def _may_decide_a_mark(kind: str, content: dict[str, Any], cell: NotebookNode) -> bool:
    if kind == "error" or content.get("name") == "stderr":
        return not has_failed(cell)
    return is_grade(cell) and (kind == "execute_result" or ACCOUNT in content.get("data", {}))


def _shorten(content: dict[str, Any]) -> None:
    if "text" in content:
        content["text"] = content["text"][:SHORT] + CUT
    elif "evalue" in content:
        content.update(evalue=content["evalue"][:SHORT], traceback=[CUT])
    elif len(str(content["data"])) > SHORT:
        content.update(data={"text/plain": CUT}, metadata={})


def _award(test: NotebookNode) -> None:
    """Put a test's points where nbgrader looks for them: in the cell's first result."""
    account = account_of(test)
    if account is None and not has_failed(test):
        account = {"changed": ["the invigilator"], "tally": {}}
        test.outputs.append(new_output("display_data", {ACCOUNT: account}))
    if account is None or has_failed(test):
        return
    faults = list(account["tally"].values())
    if account["changed"] or any(faults):
        share = 0 if account["changed"] else faults.count("") / len(faults)
        points = test.metadata.nbgrader.points
        earned = {"text/plain": str(min(round(points * share, 2), points))}
        test.outputs.insert(0, new_output("execute_result", earned, execution_count=None))
