"""JupyterLite itself: its settings, the reader's files, and the course's bar above a notebook."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import courselib
from tools.publish.live.wheels import EXTENSIONS, KERNEL_EXTENSION, Files
from tools.publish.sources import COURSE, HERE

APP_SIZE = 8_500_000  # the bytes of its own that it loads to open a notebook; a test checks this
APPS = ["notebooks", "tree", "edit", "lab"]
KERNEL_PLUGIN = f"{KERNEL_EXTENSION}:kernel"
DOCUMENTS = "@jupyterlab/docmanager-extension:plugin"
# The kernel would install these, unless told that they are there. start.mjs supplies them.
SUPPLIED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
# Each costs time at every start, and no lesson or homework has a use for it.
UNUSED = ["audio", "celltags", "console", "logconsole", "lsp", "mermaid", "metadataform"]
UNUSED += ["vega5", "video"]
SETTINGS = {
    "appName": COURSE.title,
    "appUrl": "./tree",
    "exposeAppInBrowser": True,  # for the bar
    "disabledExtensions": [
        "@jupyter-notebook/notebook-extension:tab-icon",  # it has no icons
        "@jupyter-notebook/notebook-extension:checkpoints",  # its date would belie "Saved"
        *(f"@jupyterlab/{name}-extension" for name in UNUSED),
        # These need the unused ones.
        "@jupyter-notebook/console-extension",
        "@jupyterlab/inspector-extension:consoles",
        "@jupyterlab/notebook-extension:code-console",
        "@jupyterlab/tooltip-extension:consoles",
        "@jupyterlab/fileeditor-extension:language-server",
        "@jupyterlab/notebook-extension:language-server",
        "@jupyterlab/notebook-extension:update-raw-mimetype",
        "@jupyterlite/application-extension:lsp-connection-manager",
    ],
    "litePluginSettings": {
        KERNEL_PLUGIN: {
            "pyodideUrl": "./python/start.mjs",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": SUPPLIED},
        }
    },
    "settingsOverrides": {
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        DOCUMENTS: {"autosaveInterval": 2},
    },
}
NOTEBOOK_PAGE = {"settingsOverrides": {DOCUMENTS: {"autosave": False}}}  # bar/work.js saves there
BAR = Path(__file__).with_name("bar")


def write_app(folder: Path, files: Files) -> None:
    """Build JupyterLite into `folder`, with `files` as what a reader first finds in it."""
    extensions = [KERNEL_EXTENSION, "@jupyter-widgets/jupyterlab-manager", "anywidget"]
    options = {
        "apps": APPS,
        "federated_extensions": [str(EXTENSIONS / name) for name in extensions],
        "ignore_sys_prefix": True,  # nbgrader's and Voilà's extensions are there too
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "output_dir": str(folder),
    }
    sources = {
        "jupyter_lite_config.json": json.dumps({"LiteBuildConfig": options}).encode(),
        "jupyter-lite.json": json.dumps({"jupyter-config-data": SETTINGS}).encode(),
        "notebooks/jupyter-lite.json": json.dumps({"jupyter-config-data": NOTEBOOK_PAGE}).encode(),
    } | {f"files/{name}": content for name, content in files.items()}
    with tempfile.TemporaryDirectory() as work:
        for name, content in sources.items():
            Path(work, name).parent.mkdir(exist_ok=True)
            Path(work, name).write_bytes(content)
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"JupyterLite could not be built:\n{done.stdout}\n{done.stderr}")
    _add_bar(folder)
    (folder / "bar" / "published.json").write_text(json.dumps(list(files)), encoding="utf-8")


def _add_bar(folder: Path) -> None:
    shutil.copytree(BAR, folder / "bar", ignore=shutil.ignore_patterns("*.html"))
    shutil.copy(HERE / "site" / "static" / "page" / "release.js", folder / "bar")
    bar = (BAR / "bar.html").read_text(encoding="utf-8").replace("RELEASE", courselib.__version__)
    for app in APPS:
        page = folder / app / "index.html"
        html = page.read_text(encoding="utf-8")
        page.write_text(html.replace("</body>", f"{bar}</body>"), encoding="utf-8")
