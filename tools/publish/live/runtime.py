"""The folder from which the browser gets its Python: wheels, their list, and what loads them."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.publish.live import pins, wheels
from tools.publish.live.imports import lesson_imports, modules_loaded_by

STATIC = Path(__file__).with_name("static")
LISTING = "packages.json"
# What a widget and an exercise import is fetched early: all at once, while Python starts.
USUAL = ["import IPython.core.interactiveshell", "import courselib.exercises, courselib.widgets"]


def write_runtime(folder: Path, pyodide: Path | None, extra: Iterable[str] = ()) -> None:
    """Fill `folder` with courselib, the kernel and `extra`, and with Pyodide if one is given."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ["start.mjs", "worker.mjs", "on_demand.py"]:
        shutil.copyfile(STATIC / name, folder / name)
    packages = {name: _add(wheel, folder) for name, wheel in wheels.kernel_wheels().items()}
    packages["in-browser"] = describe(wheels.pack_own(folder))
    lock = pins.read_lock(pyodide)["packages"] if pyodide else {}
    for name in sorted(wheels.needed(["courselib", *wheels.KERNEL_NEEDS, *extra])):
        pin = pins.PINS["packages"].get(name)
        if pin is None:
            packages[name] = describe(wheels.repack(name, folder))
        elif pyodide:
            packages[name] = _add(pyodide / lock[name]["file_name"], folder)
        else:  # start.mjs finds its file in the CDN's lock file
            packages[name] = {key: pin[key] for key in ("size", "imports")}
    if pyodide:
        _host(pyodide, folder)
    early = {"pyodide-kernel", "in-browser", *_providing(modules_loaded_by(USUAL), packages)}
    early |= {"matplotlib-inline"}  # matplotlib finds it by its metadata, and not by an import
    early |= {"pytz", "six"}  # Pyodide's pandas, unlike ours, imports these
    cdn = None if pyodide else pins.CDN
    write_listing(folder, {"cdn": cdn, "early": sorted(early), "packages": packages})


def _add(wheel: Path, folder: Path) -> dict[str, Any]:
    return describe(Path(shutil.copyfile(wheel, folder / wheel.name)))


def describe(wheel: Path) -> dict[str, Any]:
    """A wheel's entry in the list. Its address changes with it, so no cache serves an old one."""
    content = wheel.read_bytes()
    digest = pins.sha256(content)
    return {
        "url": f"{wheel.name}?{digest[:12]}",
        "sha256": digest,
        "size": len(content),
        "imports": wheels.modules_in(wheel),
    }


def _host(pyodide: Path, folder: Path) -> None:
    for name in pins.RUNTIME:
        shutil.copyfile(pyodide / name, folder / name)
    # Pyodide would offer its hundreds of other packages, which the site does not carry.
    lock = pins.read_lock(pyodide) | {"packages": {}}
    (folder / pins.LOCK).write_text(json.dumps(lock), encoding="utf-8")


def read_listing(folder: Path) -> dict[str, Any]:
    return json.loads((folder / LISTING).read_text(encoding="utf-8"))


def write_listing(folder: Path, listing: dict[str, Any]) -> None:
    (folder / LISTING).write_text(json.dumps(listing, indent=1), encoding="utf-8")


def start_size(folder: Path) -> int:
    """The bytes that Python needs to start."""
    listing = read_listing(folder)
    runtime = [folder / name for name in pins.RUNTIME]
    sizes = [pins.PINS["runtime_size"]] if listing["cdn"] else [f.stat().st_size for f in runtime]
    return sum(sizes) + sum(listing["packages"][name]["size"] for name in listing["early"])


def download_size(folder: Path, lessons: list[Path]) -> int:
    """The bytes of the runtime, the early packages, and those that any lesson imports.

    It is one ceiling for all, since a lesson's own imports do not show what courselib will add.
    """
    listing = read_listing(folder)
    packages, early = listing["packages"], set(listing["early"])
    statements = [statement for lesson in lessons for statement in lesson_imports(lesson)]
    modules = {re.split(r"[ .,]", statement)[1] for statement in statements} | {"matplotlib"}
    used = early | wheels.needed(_providing(modules, packages) - early)
    parts = [package for name, package in packages.items() if name.partition(".")[0] in used]
    return pins.PINS["runtime_size"] + sum(part["size"] for part in parts)


def _providing(modules: set[str], packages: dict[str, Any]) -> set[str]:
    return {name for name, package in packages.items() if modules & {*package["imports"]}}
