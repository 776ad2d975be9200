"""Repack the wheels that every start needs, so that the browser unpacks them and not Python.

A pack is a gzipped tar. Browsers inflate gzip natively, where `zipfile` runs in WebAssembly.
"""

import gzip
import io
import re
import tarfile
from pathlib import Path

from tools.publish.live.pins import sha256
from tools.publish.live.runtime import describe, read_listing, write_listing
from tools.publish.live.wheels import Files, read_zip, write_zip

SUFFIX = ".pack"  # some servers would have the browser inflate a .gz on its way
# Of SciPy, `import courselib` takes only the top of sparse, and that needs no OpenBLAS.
# Pygments has hundreds of lexers, and needs one only to colour a traceback.
CAN_WAIT = re.compile(r"scipy/(sparse/)?(?!sparse/)[a-z]+(?=/)|scipy\.libs|pygments/lexers(?=/)")
# For compilers, type checkers and JupyterLab, and so never read by Python.
UNREAD = re.compile(r".*(\.(pyi|pxd|pyx|h|c|a|tp)|/RECORD)|[^/]+\.data/.*|anywidget/nbextension/.*")
OPENBLAS = "scipy.libs"


def pack_early(folder: Path) -> None:
    """Replace each early wheel in `folder` by a pack, and by wheels of the parts that can wait."""
    listing = read_listing(folder)
    packages = listing["packages"]
    for name in listing["early"]:
        wheel = folder / packages[name]["url"].partition("?")[0]
        parts: dict[str, dict[str, bytes]] = {}
        for path, content in read_zip(wheel).items():
            if UNREAD.fullmatch(path):
                continue
            later = CAN_WAIT.match(path)
            parts.setdefault(later[0].replace("/", ".") if later else name, {})[path] = content
        pack = _pack(parts.pop(name))
        # With its hash in its name, a pack of another build is not found, and never mixed in.
        url = f"{name}-{sha256(pack)[:12]}{SUFFIX}"
        (folder / url).write_bytes(pack)
        packages[name] = {"url": url, "size": len(pack), "imports": packages[name]["imports"]}
        for module, files in parts.items():
            write_zip(folder / f"{module}.zip", files)
            packages[module] = describe(folder / f"{module}.zip")
            if module != OPENBLAS:
                packages[module]["imports"] = [module]
                packages[module] |= {"after": OPENBLAS} if name == "scipy" else {}
        wheel.unlink()
    write_listing(folder, listing)


def _pack(files: Files) -> bytes:
    """Undated, like the wheels, and in the plain ustar form that start.mjs reads."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for path in sorted(path for path in files if not path.endswith("/")):
            entry = tarfile.TarInfo(path)
            entry.size = len(files[path])
            archive.addfile(entry, io.BytesIO(files[path]))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)
