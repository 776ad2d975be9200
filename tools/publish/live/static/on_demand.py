"""Runs in the browser: unpack the early packages, and any other when it is first imported.

Pyodide's own loader sees only the imports that are written in a cell, and not those inside
courselib. It also links every compiled module of a package, of which a lesson uses few.
"""

import hashlib
import importlib
import io
import site
import sys
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pyodide.ffi import JsException


class OnDemand:
    """The last finder on sys.meta_path, and so asked only for what is not unpacked yet."""

    def __init__(self, packages: dict[str, Any], download: Callable[[str], Any]) -> None:
        self.waiting, self.download = packages, download

    def find_spec(self, module: str, *_: Any) -> ModuleSpec | None:
        """Fetches nothing, since libraries ask about packages that they may never import."""
        for name, package in self.waiting.items():
            if module in package["imports"]:
                return ModuleSpec(module, self, loader_state=name)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        self.unpack(stand_in.__spec__.loader_state)
        del sys.modules[stand_in.__name__]
        importlib.import_module(stand_in.__name__)

    def unpack(self, name: str) -> None:
        advice = "Check the connection and run the cell again, or save and reload the page."
        try:
            wheel = self.download(name).to_bytes()
        except JsException:
            raise ImportError(f"{name} could not be downloaded. {advice}") from None
        if hashlib.sha256(wheel).hexdigest() != self.waiting[name]["sha256"]:
            raise ImportError(f"{name} is not the file that this page expects. {advice}")
        zipfile.ZipFile(io.BytesIO(wheel)).extractall(site.getsitepackages()[0])
        del self.waiting[name]
        importlib.invalidate_caches()


def install(listing: dict[str, Any], download: Callable[[str], Any]) -> None:
    finder = OnDemand(listing["packages"], download)
    for name in listing["early"]:
        finder.unpack(name)
    sys.meta_path.append(finder)
