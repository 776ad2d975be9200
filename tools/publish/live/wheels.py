"""The browser's wheels of pure Python, repacked from what is installed here.

So the browser runs the versions in constraints.txt, and building them needs no network.
"""

import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import courselib
from courselib.datasets.bundle import DATA
from tools.publish.live.pins import PINS, PYTHON
from tools.publish.sources import HERE

EXTENSIONS = Path(sys.prefix, "share", "jupyter", "labextensions")
KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
KERNEL_WHEELS = ["ipykernel", "piplite", "pyodide_kernel"]
KERNEL_NEEDS = ["comm", "ipython", "matplotlib-inline", "micropip"]
FRONT_ENDS = {"jupyterlab", "jupyterlab-widgets", "widgetsnbextension"}  # JupyterLite is theirs
BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.0",
    "extra": "",
}
# chardet and psygnal are compiled for speed, and carry the same modules as source.
NATIVE = {".so", ".pyd", ".dll", ".dylib", ".pyc", ".pth"}

Files = Mapping[str, bytes]


def needed(names: Iterable[str]) -> set[str]:
    """These packages, and all that they depend on in a browser."""
    found, waiting = set(), list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found | FRONT_ENDS:
            found.add(name)
            waiting += _requirements(name)
    return found


def _requirements(name: str) -> list[str]:
    if name in PINS["packages"]:
        return PINS["packages"][name]["depends"]
    listed = map(Requirement, distribution(name).requires or [])
    return [one.name for one in listed if not one.marker or one.marker.evaluate(BROWSER)]


def repack(name: str, folder: Path) -> Path:
    """Write an installed package into `folder` as a wheel."""
    installed = distribution(name)
    files = {
        path.as_posix(): Path(path.locate())
        for path in installed.files or []
        if path.parts[0] != ".." and path.name != "direct_url.json"  # these describe this machine
    }
    if name == "courselib":  # without its notebooks, and so without the homework's answers
        files = {key: path for key, path in files.items() if ".dist-info/" in key}
        files |= dict(_under(Path(courselib.__file__).parent, "courselib"))
        files |= dict(_under(DATA, "courselib/bundled/data"))
    wheel = folder / f"{name.replace('-', '_')}-{installed.version}-py3-none-any.whl"
    kept = {key: path for key, path in files.items() if path.suffix not in {*NATIVE, ".ipynb"}}
    write_zip(wheel, {key: path.read_bytes() for key, path in kept.items()})
    return wheel


def pack_own(folder: Path) -> Path:
    """Write tools/publish/in_browser into `folder`, in the form of a wheel."""
    archive, sources = folder / "in_browser.zip", (HERE / "in_browser").glob("*.py")
    write_zip(archive, {f"in_browser/{path.name}": path.read_bytes() for path in sources})
    return archive


def _under(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        if path.is_file():
            yield f"{prefix}/{path.relative_to(folder).as_posix()}", path


def kernel_wheels() -> dict[str, Path]:
    """The Python side of JupyterLite's kernel, which travels inside its extension."""
    folder = EXTENSIONS / KERNEL_EXTENSION / "static" / "pypi"
    return {canonicalize_name(name): next(folder.glob(f"{name}-*.whl")) for name in KERNEL_WHEELS}


def modules_in(wheel: Path) -> list[str]:
    """The names by which a wheel's contents are imported."""
    with zipfile.ZipFile(wheel) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist()]
    tops = {path.parts[0].partition(".")[0] for path in paths if path.suffix in (".py", ".pyc")}
    return sorted(tops - {"__pycache__"})


def read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_zip(path: Path, files: Files) -> None:
    """Undated and in order, so that a rebuild leaves an unchanged wheel in browsers' caches."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
