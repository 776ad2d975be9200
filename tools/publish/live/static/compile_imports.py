"""Runs in Pyodide: make the imports that are listed, and keep the bytecode that they took."""

import marshal
import sys
import zipfile
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# PEP 552's header for bytecode that is used without a look at its source.
UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

sys.dont_write_bytecode = False  # so that get_code need not compile each module again
for statement in Path("/exchange/imports.txt").read_text(encoding="utf-8").splitlines():
    with suppress(ImportError):  # what the browser lacks, such as an instructor's nbgrader
        exec(statement, {})

specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
sources = {spec.origin: spec for spec in specs if spec and str(spec.origin).endswith(".py")}
with zipfile.ZipFile("/exchange/bytecode.zip", "w") as archive:
    for origin, spec in sources.items():
        root = max((folder for folder in sys.path if origin.startswith(f"{folder}/")), key=len)
        code = marshal.dumps(spec.loader.get_code(spec.name))
        archive.writestr(origin.removeprefix(f"{root}/"), UNCHECKED + code)
