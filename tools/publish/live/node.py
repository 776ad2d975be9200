"""The browser's Python in Node, for compiling and for tests."""

import shutil
import subprocess
from pathlib import Path

from tools.publish.live.runtime import STATIC


def find_node() -> str | None:
    return shutil.which("node")


def run_in_pyodide(runtime: Path, program: str, **mounts: Path) -> None:
    """Run Python source, which sees each folder of `mounts` as /NAME."""
    folders = [f"{name}={folder}" for name, folder in mounts.items()]
    command = [find_node() or "node", STATIC / "in_node.mjs", runtime.resolve(), *folders]
    done = subprocess.run(
        command, input=program, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise RuntimeError(f"A program failed in Pyodide:\n{done.stdout}\n{done.stderr}")
