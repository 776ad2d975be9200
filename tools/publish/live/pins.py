"""The packages that only Pyodide's makers can build. The release is the one that the kernel names.

Their files and hashes are read from that release's own lock file. pins.json holds what a build
must know without downloading it. To bring that up to date, or to add a compiled package:

    python -m tools.publish.live.pins FOLDER [PACKAGE...]
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name

FILE = Path(__file__).with_name("pins.json")
PINS = json.loads(FILE.read_text(encoding="utf-8"))
VERSION, PYTHON, CDN = PYODIDE_VERSION, PYODIDE_PYTHON_VERSION, f"{PYODIDE_CDN_URL}/"
LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB, LOCK]
OURS = {"threadpoolctl"}  # with Pyodide's older one, every KMeans prints a warning


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_lock(folder: Path) -> dict[str, Any]:
    return json.loads((folder / LOCK).read_text(encoding="utf-8"))


def check(folder: Path) -> None:
    """Refuse a folder that lacks a file, is of another Python, or has a damaged wheel."""
    advice = f"Name the folder into which pyodide-{VERSION}.tar.bz2 unpacks."
    for name in RUNTIME:
        if not (folder / name).is_file():
            raise ValueError(f"{folder} has no {name}. {advice}")
    lock = read_lock(folder)
    if not lock["info"]["python"].startswith(f"{PYTHON}."):
        raise ValueError(f"{folder} holds Python {lock['info']['python']}, not {PYTHON}. {advice}")
    for entry in (lock["packages"][name] for name in PINS["packages"]):
        wheel = folder / entry["file_name"]
        if not wheel.is_file():
            raise ValueError(f"{folder} has no {wheel.name}. {advice}")
        if sha256(wheel.read_bytes()) != entry["sha256"]:
            raise ValueError(f"{wheel} is not the file that Pyodide released. {advice}")


def pins_of(folder: Path, names: list[str]) -> dict[str, Any]:
    """What the release in `folder` says of these packages, and of all that they depend on."""
    lock = read_lock(folder)["packages"]
    packages, waiting = {}, [canonicalize_name(name) for name in names]
    while waiting:
        entry = lock[name := waiting.pop()]
        packages[name] = {
            "size": (folder / entry["file_name"]).stat().st_size,
            "imports": entry["imports"],
            "depends": [canonicalize_name(other) for other in entry["depends"]],
        }
        waiting += [other for other in packages[name]["depends"] if other not in {*packages, *OURS}]
    return {
        "runtime_size": sum((folder / name).stat().st_size for name in RUNTIME),
        "packages": dict(sorted(packages.items())),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Pin the release of Pyodide that is in FOLDER.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("packages", nargs="*", help="any to pin besides those pinned now")
    arguments = parser.parse_args()
    pins = pins_of(arguments.folder, [*PINS["packages"], *arguments.packages])
    FILE.write_text(json.dumps(pins, indent=1) + "\n", encoding="utf-8", newline="\n")
