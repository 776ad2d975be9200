"""A kernel that has a copy of one submission's folder, the Python installation, and no more."""

import contextlib
import json
import os
import shutil
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from jupyter_client.manager import AsyncKernelManager
from traitlets import Float, Integer
from traitlets.config import Configurable

import courselib
from courselib.datasets.bundle import DATA
from courselib.instructor.sockets import LONGEST_PATH

PACKAGE, HERE = Path(courselib.__file__).parent, Path(__file__).parent
PYTHON = [sys.prefix, sys.base_prefix, str(PACKAGE), str(DATA)]
USER_SITE = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share /etc/ld.so.cache /etc/fonts
    /dev/urandom /proc/self /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /System/Library /private/var/db/dyld /opt/homebrew/Cellar /usr/local/Cellar
""".split()  # noqa: SIM905 (programs, their libraries, and what those ask of the machine)
OTHER_WAYS = (
    "Grade in the container that the project's Containerfile builds (see docs/homework.md), "
    "or add --no-isolation to let students' code do whatever you can."
)


class IsolationError(ValueError):
    """No student's fault, so it stops the grading."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Students' code cannot be isolated here: {cause}. {OTHER_WAYS}")


def require_isolation(course: Path) -> None:
    try:
        import nono_py
    except ImportError:
        raise IsolationError(
            'nono-py is missing (pip install ".[homework]" brings it on Linux and macOS, '
            "up to Python 3.14)"
        ) from None
    if not nono_py.is_supported():
        raise IsolationError(nono_py.support_info().details.rstrip("."))
    for folder in [*PYTHON, *USER_SITE, *SYSTEM]:
        if course.resolve().is_relative_to(Path(folder).resolve()):
            raise IsolationError(f"it must read {folder}, so move the course out of that folder")


class Isolation(Configurable):
    """A temporary folder, `room`, with all that one kernel may have."""

    gigabytes = Float(2, help="The memory that a submission may take.").tag(config=True)
    processes = Integer(16, help="How many programs it may run at once.").tag(config=True)

    @contextlib.contextmanager
    def holding(self, folder: Path, stopped: list[str]) -> Iterator[Self]:
        """Set out a copy of `folder`. Afterwards, add to `stopped` each cap that was broken."""
        fits_a_socket = len(os.fsencode(tempfile.gettempdir())) < LONGEST_PATH / 2
        with tempfile.TemporaryDirectory(
            prefix="grading-", dir=None if fits_a_socket else "/tmp", ignore_cleanup_errors=True
        ) as name:
            self.room = Path(name).resolve()
            self.home = self.room / "home"
            # A sheet reads whose work it is from the path.
            self.work = self.room.joinpath("autograded", *folder.absolute().parts[-2:])
            shutil.copytree(folder, self.work)
            self._furnish()
            try:
                yield self
            finally:
                stopped += self._broken_caps()
            _copy_plain_files(self.work, folder)

    def environment(self) -> dict[str, str]:
        return {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), "/usr/bin", "/bin"]),
            "PYTHONPATH": os.pathsep.join([str(self.room / "library"), *USER_SITE]),
            "PYTHONUTF8": "1",
            "NBGRADER_EXECUTION": "autograde",
            "JOBLIB_MULTIPROCESSING": "0",  # its workers would need the machine's shared memory
            **dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(self.home)),
            **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        }

    def last_words(self) -> str:
        """Why a kernel did not start."""
        lines = (self.room / "log").read_text("utf-8", "replace").strip().splitlines()
        return lines[-1].rstrip(".") if lines else "it gave no reason"

    def _furnish(self) -> None:
        from matplotlib import font_manager

        library = self.room / "library"
        library.mkdir()
        self.home.mkdir()
        # A checkout's own folder may hold a course, so the kernel is shown only these parts of it.
        (library / "courselib").symlink_to(PACKAGE)
        (library / "data").symlink_to(DATA)
        fonts = self.home / f"fontlist-v{font_manager.FontManager.__version__}.json"
        font_manager.json_dump(font_manager.fontManager, fonts)  # or a first plot takes seconds
        orders = {
            "read": [*PYTHON, *USER_SITE, *SYSTEM, str(library)],
            "write": [str(self.work), str(self.home), os.devnull],
            "memory": int(self.gigabytes * 2**30),
            "processes": self.processes,
            "report": str(self.room / "report"),
        }
        (self.room / "orders.json").write_text(json.dumps(orders), "utf-8")

    def _broken_caps(self) -> list[str]:
        said = {
            "memory": f"it was stopped from taking more than {self.gigabytes:g} GB of memory",
            "processes": f"it ran more than {self.processes} programs at once, which were stopped",
            "leftovers": "it left a program running, which was stopped",
        }
        report = self.room / "report"
        return [said[cap] for cap in report.read_text("utf-8").split()] if report.exists() else []


class IsolatedKernel(AsyncKernelManager):
    """Starts warden.py in the kernel's place, and that starts the kernel."""

    def move_into(self, isolation: Isolation) -> None:
        self.isolation = isolation
        self.transport, self.ip = "ipc", str(isolation.home / "kernel")
        self.connection_file = str(isolation.home / "kernel.json")

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        if "ipykernel_launcher" in command:
            at = command.index("ipykernel_launcher")
            command[at - 1 : at + 1] = ["-P", str(HERE / "offline_kernel.py")]
        orders = self.isolation.room / "orders.json"
        return [sys.executable, "-P", str(HERE / "warden.py"), str(orders), *command]

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        options |= {"cwd": self.isolation.work, "env": self.isolation.environment()}
        with (self.isolation.room / "log").open("wb") as log:
            await super().start_kernel(**options, stdout=log, stderr=log)

    async def shutdown_kernel(self, now: bool = False, restart: bool = False) -> None:  # type: ignore[override]
        """Ask the warden, which ends all that the kernel started. Killed, it could not."""
        warden: Any = self.provisioner
        await warden.terminate()
        warden.process.wait()  # at once, where the next line would poll
        await warden.wait()
        await self.cleanup_resources()


def _copy_plain_files(work: Path, folder: Path) -> None:
    """A later notebook may need what this one saved. A link could lead our own writing astray."""
    for parent, _, names in os.walk(work):
        for path in (Path(parent, name) for name in names):
            if path.is_file() and not path.is_symlink() and path.suffix != ".ipynb":
                copy = folder / path.relative_to(work)
                with contextlib.suppress(OSError):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
