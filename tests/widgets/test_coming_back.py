"""The widgets on a slow machine, after a restart, and on the next day."""

import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.lessons import lesson
from tests.support.widget_notebook import (
    CELLS,
    KEYS,
    LIVE,
    SET_UP,
    card,
    cluster,
    press,
    score,
    use,
    widget,
)
from tools.browser import centre, command, drag, jupyter_lab, private_environment

pytestmark = pytest.mark.slow

ADVICE = "run the cells down to this one"
STORED = "application/vnd.jupyter.widget-state+json"
# anywidget gives a script two seconds to load. Here every one of them is late.
ALWAYS_LATE = """{
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    const at_once = () => ({ addEventListener: (_, abort) => abort() });
    AbortSignal.timeout = (wait) => (wait === 2000 ? at_once() : timeout(wait));
}"""
# On a slow machine, Jupyter may give up on an output before it has read the stored widgets.
NEVER_PATIENT = """
    Object.defineProperty(Object.prototype, "_restoredStatus", { get: () => true, set() {} })"""
# A move that the browser may miss. Then the board takes its time while a file named gate exists.
LAST_CELL = """\
import os, time
board.move("Art", "A")
def slowly(state, show=board._show):
    while os.path.exists("gate"):
        time.sleep(0.05)
    show(state)
board._show = slowly"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def lab(browser, home, tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("lab"), home) as running:
        yield running


def save(page, path):
    command(page, "docmanager:save")
    return nbformat.read(path, 4).metadata.get("widgets", {}).get(STORED, {}).get("state", {})


def test_a_slow_start_heals_and_a_busy_or_restarted_kernel_is_announced(page, lab):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.add_init_script(ALWAYS_LATE)
    lab.open(page, lab.write("slow.ipynb", SET_UP, *CELLS.values(), LAST_CELL))
    processor = page.context.new_cdp_session(page)
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    command(page, "notebook:run-all-cells")
    expect(page.locator(LIVE)).to_have_count(len(CELLS))
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert any("Failed to initialize model" in error for error in errors)
    board = widget(page, "board")
    expect(score(board, "accuracy")).to_have_text("0.9500")  # the last cell's move

    gate = lab.folder / "gate"
    gate.touch()
    drag(card(widget(page, "board"), "Music"), centre(cluster(board, "A")))
    expect(board.get_by_role("alert")).to_contain_text("Waiting for Python")
    expect(board.locator(".cl-ghost, .cl-lifted")).to_have_count(0)
    gate.unlink()
    expect(card(cluster(board, "A"), "Music")).to_be_visible()
    expect(board.locator(".cl-notice")).to_be_empty()
    left = {name: use(page, name) for name in CELLS}

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".cl-asleep .cl-banner")).to_contain_text([ADVICE] * len(CELLS))
    drag(card(widget(page, "board"), "Theatre"), centre(cluster(board, "A")))
    expect(board.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(board.locator(".cl-ghost, .cl-lifted")).to_have_count(0)
    for name, (control, key) in KEYS.items():
        found = widget(page, name)
        found.locator(control).first.press(key)
        expect(found.get_by_role("alert")).to_contain_text(ADVICE)
        expect(found.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(found.locator(".cl-view")).to_have_text(left[name])
    expect(widget(page, "entropy").get_by_role("slider").first).to_have_value("7")


def test_a_lesson_opens_with_its_comparisons_folded_and_their_results_in_view(page, lab):
    lab.open(page, Path(shutil.copy(lesson(7), lab.folder)).name)
    folded = page.locator(".jp-CodeCell", has=page.locator(".jp-InputPlaceholder"))
    expect(folded.locator(".jp-InputPlaceholder")).to_contain_text(["beside the slides"] * 3)
    expect(folded.locator(".jp-OutputArea")).to_contain_text(["✓"] * 3)


def test_saved_widgets_come_back_as_they_were_left(page, lab, home):
    others = "import ipywidgets; ipywidgets.IntSlider()"
    path = lab.folder / lab.write("lesson.ipynb", SET_UP, *CELLS.values(), others)
    lab.run(page, path.name)
    expect(page.locator(LIVE)).to_have_count(len(CELLS))
    left = [use(page, name) for name in CELLS]
    first = save(page, path)
    assert [entry["model_module"] for entry in first.values()] == ["anywidget"] * len(CELLS)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.goto("about:blank")

    page.add_init_script(NEVER_PATIENT)
    start_up = Path(private_environment(home)["IPYTHONDIR"], "profile_default", "startup")
    (start_up / "slow.py").write_text("import time; time.sleep(3)", encoding="utf-8")
    lab.open(page, path.name)
    expect(page.locator(".cl-asleep .cl-view")).to_have_text(left)
    expect(page.locator(".cl-banner")).to_contain_text([ADVICE] * len(CELLS))
    expect(page.get_by_text("model not found")).to_have_count(1)  # the slider is not ours

    page.locator(".jp-CodeCell .cm-content").nth(1).click()
    command(page, "notebook:run-all-above")
    command(page, "notebook:run-cell")
    expect(page.locator(LIVE)).to_have_count(1)
    use(page, "board")
    second = save(page, path)
    assert (len(second), len(second.keys() & first.keys())) == (len(CELLS), len(CELLS) - 1)
    command(page, "notebook:clear-all-cell-outputs")
    assert save(page, path) == {}


def test_a_board_keeps_its_moves_through_run_all_until_it_is_reset(page, lab):
    report = 'print("Music is in", board.clusters["Music"])'
    path = lab.folder / lab.write("moves.ipynb", SET_UP, CELLS["board"], report)
    lab.run(page, path.name)
    board = page.locator(LIVE)
    drag(card(board, "Music"), centre(cluster(board, "A")))
    expect(score(board, "accuracy")).to_have_text("0.9500")
    save(page, path)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.goto("about:blank")

    lab.run(page, path.name)
    expect(page.get_by_text("Music is in A")).to_be_visible()
    expect(card(cluster(board, "A"), "Music")).to_be_visible()
    press(board, "Reset")
    expect(score(board, "accuracy")).to_have_text("1.0000")
    expect(board.locator(".cl-status")).to_contain_text("Back at the start")
    save(page, path)
    assert "courselib_boards" not in nbformat.read(path, 4).cells[1].metadata
    command(page, "notebook:run-all-cells")
    expect(page.get_by_text("Music is in B")).to_be_visible()
