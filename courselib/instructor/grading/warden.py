"""A program that runs one kernel in nono's sandbox, and stays outside to count what it uses.

nono keeps the kernel from files and the network. Its own caps need a program and control groups
that pip cannot bring, so the caps here are the system's resource limits and a look at the kernel's
processes. Run as `python warden.py ORDERS.json COMMAND...`; it imports nothing of courselib.
"""

import contextlib
import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

IS_LINUX = sys.platform == "linux"
PR_SET_SECUREBITS, PR_SET_CHILD_SUBREAPER, NO_ROOT = 28, 36, 0b11  # from Linux's prctl(2)
LARGEST_FILE = 100 * 10**6
GLANCE = 0.05  # seconds between two looks


def confine(orders: dict[str, Any]) -> None:
    """Called in the new process, just before it becomes the kernel."""
    # nono's audit log is not used, and importing it would add a tenth to each submission's time.
    sys.modules["nono_py.audit"] = ModuleType("audit")
    import nono_py as nono

    allowed = nono.CapabilitySet()
    for mode, paths in [(nono.AccessMode.READ, "read"), (nono.AccessMode.READ_WRITE, "write")]:
        for path in filter(Path.exists, map(Path, orders[paths])):
            (allowed.allow_path if path.is_dir() else allowed.allow_file)(str(path), mode)
    allowed.block_network()
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if IS_LINUX:
        resource.setrlimit(resource.RLIMIT_DATA, (orders["memory"], orders["memory"]))
        ctypes.CDLL(None).prctl(PR_SET_SECUREBITS, NO_ROOT, 0, 0, 0)  # root's powers stay here
        nono.apply_seccomp(allowed)  # plain `apply` would let UDP through
    else:
        sockets = json.dumps(os.environ["HOME"])
        allowed.platform_rule(f"(allow network-bind network-inbound (subpath {sockets}))")
        nono.apply(allowed)


def watch(kernel: psutil.Popen, orders: dict[str, Any]) -> set[str]:
    """Wait until the kernel ends or we are told to end it. Return which caps it broke."""
    broken, told, grader = set[str](), list[int](), os.getppid()
    signal.signal(signal.SIGTERM, lambda number, _: told.append(number))
    signal.signal(signal.SIGINT, lambda number, _: os.killpg(kernel.pid, number))
    while kernel.poll() is None and os.getppid() == grader and not told:
        others = started_by(kernel)
        if len(others) > orders["processes"]:
            broken.add("processes")
            stop(others)
        elif sum(map(memory_of, [kernel, *others])) > orders["memory"]:
            broken.add("memory")
            stop(others or [kernel])
        time.sleep(GLANCE)
    return broken | ({"leftovers"} if started_by(kernel) else set())


def started_by(kernel: psutil.Popen) -> list[psutil.Process]:
    """The living processes under us, but for the kernel. On Linux, detached ones are among them."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.pid != kernel.pid and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def memory_of(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def stop(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def main(path: str, *command: str) -> None:
    orders = json.loads(Path(path).read_bytes())
    if IS_LINUX:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans become our children
    kernel = psutil.Popen(
        command,
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: confine(orders),
        start_new_session=True,
    )
    try:
        Path(orders["report"]).write_text(" ".join(sorted(watch(kernel, orders))), "utf-8")
    finally:
        with contextlib.suppress(OSError):
            os.killpg(kernel.pid, signal.SIGKILL)
        while others := started_by(kernel):
            stop(others)
        kernel.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
