"""The board beside `interact`: its first paint, and from the hand letting go to the new scores.

Usage: python -m benchmarks.widget_latency

Both move Justice to and fro between the two clusters, and show the same four measures. They take
turns in one page and one kernel, so that whatever else the machine is doing slows both alike.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from tools.browser import PATIENCE, centre, chromium, drag, jupyter_lab

ROUNDS, WARM_UP, TARGET, KERNELS = 30, 3, 5, 3

SET_UP = """\
import matplotlib.pyplot as plt
from ipywidgets import ToggleButtons, interact
import courselib as cl
from courselib.widgets import ClusterBoard
d = cl.load_departments()
measures = [cl.sse, cl.centroid_similarity, cl.category_utility, cl.mdl]"""
BOARD = "ClusterBoard(d.binary, d.classes, d.classes, measures)"
INTERACT = """\
@interact(justice=ToggleButtons(options=["B", "A"]))
def redraw(justice):
    clusters = d.classes.mask(d.classes.index == "Justice", justice)
    figure, (pages, scores) = plt.subplots(1, 2, figsize=(10, 4))
    order = clusters.sort_values().index
    pages.imshow(d.binary.loc[order], aspect="auto")
    pages.set_yticks(range(20), order)
    scores.barh([m.__name__ for m in measures], [m(d.binary, clusters) for m in measures])
    plt.show()"""

# The clock starts when the mouse button comes up, and stops once a frame with the news is painted.
STOPWATCH = """([selector, property]) => {
    const look = () => document.querySelector(selector)?.[property];
    const before = look();
    window.lap = new Promise((finish) => addEventListener("pointerup", (release) => {
        const frame = () => look() && look() !== before
            ? setTimeout(() => finish(performance.now() - release.timeStamp))
            : requestAnimationFrame(frame);
        requestAnimationFrame(frame);
    }, { once: true, capture: true }));
}"""
# From running a cell, whose imports are done, to the first frame that has its widget ready for use.
FIRST_PAINT = """async ([at, selector]) => {
    const { content, sessionContext } = jupyterapp.shell.currentWidget;
    const cell = content.widgets[at], began = performance.now();
    await cell.constructor.execute(cell, sessionContext);
    do await new Promise(requestAnimationFrame); while (!cell.node.querySelector(selector));
    await new Promise((finish) => setTimeout(finish));
    return performance.now() - began;
}"""
READY = [[1, ".cl-widget:not(.cl-starting) .cl-card"], [2, ".widget-interact img"]]


def first_paints(page: Page) -> list[float]:
    """Each in a new kernel, since the first widget of a session is the slowest."""
    times = []
    for cell in READY:
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.evaluate(FIRST_PAINT, [0, ".jp-InputArea"])
        times.append(page.evaluate(FIRST_PAINT, cell))
    return times


def drop_card(page: Page, cluster: str) -> float:
    target = centre(page.get_by_label(f"Cluster {cluster}"))
    drag(page.locator(".cl-card", has_text="Justice"), target, release=False)
    page.evaluate(STOPWATCH, ["[data-measure=sse] .cl-big", "textContent"])
    page.mouse.up()
    return page.evaluate("window.lap")


def press_toggle(page: Page, cluster: str) -> float:
    page.mouse.move(*centre(page.locator(".widget-toggle-button", has_text=cluster)))
    page.mouse.down()
    page.evaluate(STOPWATCH, [".widget-interact img", "src"])
    page.mouse.up()
    return page.evaluate("window.lap")


def main() -> int:
    times: dict = {drop_card: [], press_toggle: []}
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyter_lab(Path(folder)) as lab,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 1600})  # room for both
        lab.run(page, lab.write("latency.ipynb", SET_UP, BOARD, INTERACT))
        page.wait_for_selector(".widget-interact img", timeout=PATIENCE * 1000)
        for turn in range(WARM_UP + ROUNDS):
            for action, laps in times.items():
                laps.append(action(page, "AB"[turn % 2]))
                page.wait_for_timeout(300)  # let the last animation end
        paints = [first_paints(page) for _ in range(KERNELS)]
    first = map(median, zip(*paints, strict=True))
    report(f"Median of {KERNELS} new kernels, from running the cell to its first paint", *first)
    board, usual = (median(laps[WARM_UP:]) for laps in times.values())
    report(f"Median of {ROUNDS} moves, from release to repainted scores", board, usual)
    print(f"  target                    {TARGET:6.1f}")
    return int(usual / board < TARGET)


def report(heading: str, board: float, usual: float) -> None:
    print(heading)
    print(f"  ClusterBoard              {board:6.0f} ms")
    print(f"  interact with matplotlib  {usual:6.0f} ms")
    print(f"  ratio                     {usual / board:6.1f}")


if __name__ == "__main__":
    sys.exit(main())
