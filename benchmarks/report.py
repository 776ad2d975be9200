"""Timing, and Markdown that can be pasted into docs/performance.md."""

import os
import platform
import time
import tracemalloc
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

TURN = 0.5  # seconds for which a quick call is repeated, before the other side has its turn


def take_turn(work: Callable[[], Any]) -> tuple[float, Any]:
    """The shortest time that the work took, and its answer."""
    times: list[float] = []
    while sum(times) < TURN:
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def peak_memory(work: Callable[[], Any]) -> float:
    """The most memory held at once, beyond the input. Tracing is slow, so it is a run apart."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def duration(seconds: float) -> str:
    return f"{figure(1000 * seconds)} ms" if seconds < 1 else f"{figure(seconds)} s"


def megabytes(size: float) -> str:
    return f"{figure(size / 1e6)} MB"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def start_table(title: str, *headings: str) -> None:
    print(f"\n### {title}\n")
    row(*headings)
    print("|---" * len(headings) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def machine() -> str:
    """The BLAS kernel is named because a generic one would slow the peer's matrix products."""
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "scikit-learn")
    )
    kernels = {
        f"{blas['internal_api']}, {blas.get('architecture')} kernel, threads: {blas['num_threads']}"
        for blas in threadpool_info()
        if blas["user_api"] == "blas"
    }
    load = f", load {os.getloadavg()[0]:.1f} at the start" if hasattr(os, "getloadavg") else ""
    return (
        f"{_processor()}, {os.cpu_count()} cores, {platform.system()}{load}. "
        f"Python {platform.python_version()}, {packages}.\n"
        f"BLAS: {'; '.join(sorted(kernels)) or 'not identified'}."
    )


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
