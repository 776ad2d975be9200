"""Runs in the browser: unpack the early packages, and any other when it is first imported.

Pyodide's own loader sees only the imports that are written in a cell, and not those inside
courselib. It also links every compiled module of a package, of which a lesson uses few.
"""

import gc
import hashlib
import importlib
import io
import json
import re
import site
import sys
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from pyodide.ffi import JsException

FOLDER = site.getsitepackages()[0]
# SciPy unpacks to 48 MB, of which a lesson uses little, so its subpackages wait their turn too.
# A site that hosts SciPy has split it already, and only the CDN's comes whole.
SUBPACKAGE = re.compile(r"scipy/[a-z]+(?=/)")
IPYTHON = {"InteractiveShellApp": {"extensions": ["in_browser.outputs"]}}


class OnDemand:
    """The last finder on sys.meta_path, and so asked only for what is not unpacked yet."""

    def __init__(self, packages: dict[str, Any], download: Callable[[str], Any]) -> None:
        self.packages, self.download = packages, download
        self.unpacked: set[str] = set()
        self.waiting = {
            module: partial(self.unpack, name)
            for name, package in packages.items()
            for module in package["imports"]
        }

    def find_spec(self, module: str, *_: Any) -> ModuleSpec | None:
        """Fetches nothing, since libraries ask about packages that they may never import."""
        return ModuleSpec(module, self) if module in self.waiting else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        module = stand_in.__name__
        self.waiting[module]()
        del self.waiting[module], sys.modules[module]
        importlib.invalidate_caches()
        importlib.import_module(module)

    def unpack(self, name: str) -> None:
        if (first := self.packages[name].get("after")) and first not in self.unpacked:
            self.unpack(first)
        advice = "Check the connection and run the cell again, or save and reload the page."
        try:
            wheel = self.download(name).to_bytes()
        except JsException:
            raise ImportError(f"{name} could not be downloaded. {advice}") from None
        if hashlib.sha256(wheel).hexdigest() != self.packages[name]["sha256"]:
            raise ImportError(f"{name} is not the file that this page expects. {advice}")
        archive, parts = zipfile.ZipFile(io.BytesIO(wheel)), {}
        for path in archive.namelist():
            later = SUBPACKAGE.match(path) if name == "scipy" else None
            parts.setdefault(later and later[0].replace("/", "."), []).append(path)
        extract = partial(archive.extractall, FOLDER)
        extract(parts.pop(None))
        self.unpacked.add(name)
        self.waiting |= {module: partial(extract, paths) for module, paths in parts.items()}


class WhenUsed:
    """SciPy imports all of NumPy. These parts, a tenth of a start, load only if they are used."""

    MODULES = ("numpy.f2py", "numpy.testing", "numpy.polynomial", "numpy.fft", "numpy.ctypeslib")

    def find_spec(self, module: str, path: Any, *_: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(module, path) if module in self.MODULES else None
        if spec:
            spec.loader = LazyLoader(spec.loader)
        return spec


def install(packages: dict[str, Any], early: Iterable[str], download: Callable[[str], Any]) -> None:
    gc.set_threshold(50_000)  # imports make very many objects, and almost no rubbish
    finder = OnDemand(packages, download)
    for name in early:
        finder.unpack(name)
    importlib.invalidate_caches()
    sys.meta_path[:] = [WhenUsed(), *sys.meta_path, finder]
    # Each look at the reader's folder is a round trip to the page, so imports try it last.
    sys.path.sort(key=lambda entry: entry == "")
    # Where a system has no time zones, importing pandas makes dateutil parse all of its own.
    Path("/usr/share").mkdir(parents=True, exist_ok=True)
    Path("/usr/share/zoneinfo").symlink_to(Path(FOLDER, "pytz", "zoneinfo"))
    settings = Path("/etc/ipython/ipython_config.json")
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(json.dumps(IPYTHON), encoding="utf-8")
