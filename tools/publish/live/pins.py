"""The one Pyodide that the site runs on, and the packages that only its makers can build.

pins.json holds what a build must know of them without downloading any. To move to another
release, or to add a compiled package:

    python -m tools.publish.live.pins FOLDER [PACKAGE...]
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_VERSION
from packaging.utils import canonicalize_name

FILE = Path(__file__).with_name("pins.json")
PINS = json.loads(FILE.read_text(encoding="utf-8"))
VERSION: str = PINS["version"]
CDN = f"{PYODIDE_CDN_URL.replace(PYODIDE_VERSION, VERSION)}/"
LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB, LOCK]
OURS = {"threadpoolctl"}  # with Pyodide's older one, every KMeans prints a warning


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check(folder: Path) -> None:
    """Refuse a folder that lacks a file, or has a wheel other than its makers'."""
    hashes = {pin["file"]: pin["sha256"] for pin in PINS["packages"].values()}
    advice = f"Name the folder into which pyodide-{VERSION}.tar.bz2 unpacks."
    for name in [*RUNTIME, *hashes]:
        if not (folder / name).is_file():
            raise ValueError(f"{folder} has no {name}. {advice}")
        if name in hashes and sha256((folder / name).read_bytes()) != hashes[name]:
            raise ValueError(f"{folder / name} is not the file that Pyodide released. {advice}")


def pins_of(folder: Path, names: list[str]) -> dict[str, Any]:
    """What the release in `folder` says of these packages, and of all that they depend on."""
    lock = json.loads((folder / LOCK).read_text(encoding="utf-8"))["packages"]
    packages, waiting = {}, [canonicalize_name(name) for name in names]
    while waiting:
        entry = lock[name := waiting.pop()]
        packages[name] = {
            "file": entry["file_name"],
            "sha256": entry["sha256"],
            "size": (folder / entry["file_name"]).stat().st_size,
            "imports": entry["imports"],
            "depends": [canonicalize_name(other) for other in entry["depends"]],
        }
        waiting += [other for other in packages[name]["depends"] if other not in {*packages, *OURS}]
    return {
        "version": json.loads((folder / "package.json").read_text(encoding="utf-8"))["version"],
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
