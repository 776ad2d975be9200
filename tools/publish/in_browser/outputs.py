"""An IPython extension for both halves of the site. It cuts endless output and long tracebacks."""

import traceback
from pathlib import PurePosixPath
from types import TracebackType
from typing import Any

# A page slows with each message as well as with each letter.
ALLOWANCE, PER_WRITE, PER_DISPLAY = 200_000, 50, 500
CUT = "\nThis cell's output is too long, so the rest is not shown.\n"
EXPLAINED = {"courselib", "on_demand.py"}  # their errors are written for the reader


class Allowance:
    """How much more the running cell may show."""

    def __init__(self, streams: list[Any], publisher: Any) -> None:
        self.left, self.tell = ALLOWANCE, streams[-1].write
        for stream in streams:
            stream.write = self._writing(stream.write)
        publish = publisher.publish

        def publishing(*given: Any, update: bool = False, **options: Any) -> None:
            if update or self.left > 0:  # a progress bar takes no more room
                publish(*given, update=update, **options)
                self._spend(0 if update else PER_DISPLAY)

        publisher.publish = publishing

    def renew(self, _: Any) -> None:
        self.left = ALLOWANCE

    def _writing(self, write: Any) -> Any:
        def writing(text: str) -> int:
            if self.left > 0:
                write(text[: self.left])
                self._spend(PER_WRITE + len(text))
            return len(text)

        return writing

    def _spend(self, amount: int) -> None:
        if 0 < self.left <= amount:
            self.tell(CUT)
        self.left -= amount


def _show_error(shell: Any, kind: type, error: Exception, trace: TracebackType, **_: Any) -> None:
    *_, (frame, _) = traceback.walk_tb(trace)
    if EXPLAINED & {*PurePosixPath(frame.f_code.co_filename).parts}:
        line = (trace.tb_next or trace).tb_lineno  # the first frame is IPython's own
        shell._showtraceback(kind, error, [f"Line {line}: {error}"])
    else:
        shell.showtraceback((kind, error, trace))


def load_ipython_extension(shell: Any) -> None:
    from pyodide_kernel import stderr_stream, stdout_stream

    allowance = Allowance([stdout_stream, stderr_stream], shell.display_pub)
    shell.events.register("pre_run_cell", allowance.renew)
    shell.set_custom_exc((ValueError, OSError, ImportError), _show_error)
