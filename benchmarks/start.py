"""What it costs to start lesson 4 in a browser, beside a plain JupyterLite build of the course.

It needs Chromium, Node.js, and a folder of Pyodide named in the variable PYODIDE.
"""

import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.report import duration, megabytes, row, start_table
from tools.browser import PROJECTOR, chromium
from tools.publish.live import app, pins, runtime, wheels
from tools.publish.live.build import speed_up
from tools.publish.live.server import serve
from tools.publish.sources import LESSONS, ROOT

LESSON = ROOT / "notebooks" / "04_mdl.ipynb"
TARGET = 0.5  # of the plain build's processor time
PLAIN, DEFAULT, HOSTED = "Plain JupyterLite", "`make site`", "`make site PYODIDE=FOLDER`"
# As in our builds. A spinner would charge the slowest build for every second that it is waited for.
STILL = "<style>.jp-Toolbar * { animation: none !important; }</style>"
STARTED = """() => window.jupyterapp?.shell.currentWidget?.sessionContext
    ?.session?.kernel?.status === "idle" """
RUN_FIRST_CELL = """async () => {
    const { content, sessionContext } = jupyterapp.shell.currentWidget;
    const cell = content.widgets.find(({ model }) => model.type === "code");
    return (await cell.constructor.execute(cell, sessionContext)).content;
}"""


def run(rounds: int) -> bool:
    if not os.environ.get("PYODIDE"):
        print("\nName a folder of Pyodide in the variable PYODIDE; see docs/site.md.")
        return False
    with tempfile.TemporaryDirectory() as work:
        sites = build_sites(Path(work), Path(os.environ["PYODIDE"]).resolve())
        turns = [{name: start(site) for name, site in sites.items()} for _ in range(rounds)]
    seconds = {name: statistics.median(turn[name][0] for turn in turns) for name in sites}
    start_table("Starting lesson 4", "Build", "Processor time", "Share of plain", "Downloaded")
    for name, taken in seconds.items():
        row(name, duration(taken), f"{taken / seconds[PLAIN]:.3f}", megabytes(turns[0][name][1]))
    return seconds[HOSTED] <= TARGET * seconds[PLAIN]


def build_sites(work: Path, pyodide: Path) -> dict[str, Path]:
    """The default build gets the CDN's files from the loopback, like the others."""
    pins.check(pyodide)
    plain, default, hosted = work / "plain", work / "default", work / "hosted"
    app.write_app(default, {LESSON.name: LESSON.read_bytes()})
    runtime.write_runtime(default / "python", pyodide)
    make_plain(shutil.copytree(default, plain), pyodide)
    speed_up(shutil.copytree(default, hosted) / "python")
    return {PLAIN: plain, DEFAULT: default, HOSTED: hosted}


def make_plain(site: Path, pyodide: Path) -> None:
    """The usual recipe: add the whole wheel and all that it depends on to Pyodide's lock file."""
    folder = site / "python"
    whole = next(folder.glob("courselib-*.whl"))
    notebooks = {f"courselib/bundled/notebooks/{one.name}": one.read_bytes() for one in LESSONS}
    wheels.write_zip(whole, wheels.read_zip(whole) | notebooks)
    lock = pins.read_lock(pyodide)
    for name in wheels.needed(["courselib", *wheels.KERNEL_NEEDS]) - pins.PINS["packages"].keys():
        wheel = next(folder.glob(f"{name.replace('-', '_')}-*.whl"))
        lock["packages"][name] = {
            "name": name,
            "version": wheel.name.split("-")[1],
            "file_name": wheel.name,
            "sha256": pins.sha256(wheel.read_bytes()),
            "imports": wheels.modules_in(wheel),
            "depends": sorted(wheels.needed([name]) - {name}),
            "install_dir": "site",
            "package_type": "package",
        }
    (folder / pins.LOCK).write_text(json.dumps(lock), encoding="utf-8")

    settings = json.loads((site / "jupyter-lite.json").read_text(encoding="utf-8"))
    kernel = {"pyodideUrl": "./python/pyodide.mjs", "disablePyPIFallback": True}
    settings["jupyter-config-data"]["litePluginSettings"] = {app.KERNEL_PLUGIN: kernel}
    settings["jupyter-config-data"]["disabledExtensions"] = []
    (site / "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")
    page = site / "notebooks" / "index.html"
    bar = (app.BAR / "bar.html").read_text(encoding="utf-8")
    page.write_text(page.read_text(encoding="utf-8").replace(bar, STILL), encoding="utf-8")


def start(site: Path) -> tuple[float, int]:
    """The seconds that all a new browser's processes take to run the first cell, and the bytes."""
    with serve(site) as served, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        session = browser.new_browser_cdp_session()

        def used() -> float:
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            return sum(process["cpuTime"] for process in processes)

        before = used()
        page.goto(f"{served.url}/notebooks/index.html?path={LESSON.name}")
        page.wait_for_function(STARTED, polling=200, timeout=900_000)
        reply = page.evaluate(RUN_FIRST_CELL)
        if reply["status"] != "ok":
            raise RuntimeError(f"The first cell failed in the {site.name} build: {reply}")
        return used() - before, sum(served.sent.values())
