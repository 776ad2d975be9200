"""The widgets in real JupyterLab, by mouse, keyboard and touch.

Expected numbers are the slides', or those of the best split found by separate code: Justice and
Theatre joining class A gives SSE 8.977 and centroid similarity 14.840.
"""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.browser import (
    PROJECTOR,
    centre,
    command,
    drag,
    record_outside_requests,
    set_theme,
)

ROOT = Path(__file__).parents[2]
SET_UP = "import courselib as cl\nfrom courselib.widgets import *\nd = cl.load_departments()"
BOARD = (
    "board = ClusterBoard(d.tfidf, d.classes, d.classes,"
    " [cl.sse, cl.centroid_similarity, cl.category_utility, cl.mdl])\nboard"
)
CELLS = {
    "board": BOARD,
    "tree": "TreeCutter(d.tfidf)",
    "k-means": "KMeansStepper(d.tfidf)",
    "rules": "RuleBuilder(d.binary, d.classes)",
    "costs": "CostMatrix(d.classes, d.binary[['research', 'hall']], positive='A')",
    "entropy": "EntropyCurve()",
    "plane": "PointPlane([[0, 0], [0, 1], [10, 0], [10, 1]], list('aabb'))",
    "names": "ClusterBoard(d.tfidf[:2].set_axis(['<b>x</b>', '$x$ $y$']), ['<i>', '<i>'])",
}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def notebook(browser, lab):
    """One page holding every widget, since starting a kernel is the slow part."""
    with browser.new_context(viewport=PROJECTOR, has_touch=True) as context:
        page = context.new_page()
        outside, errors = record_outside_requests(page), []
        lab.run(page, lab.write("widgets.ipynb", SET_UP, *CELLS.values(), "board.clusters['Art']"))
        page.on("pageerror", lambda error: errors.append(error))
        expect(page.locator(".cl-view > *")).to_have_count(len(CELLS))
        yield page
        assert outside == []
        assert errors == []


def widget(page, name):
    found = page.locator(".cl-widget").nth(list(CELLS).index(name))
    found.evaluate("element => element.scrollIntoView({block: 'center'})")
    return found


@pytest.fixture
def board(notebook):
    found = widget(notebook, "board")
    found.locator("select").select_option(label="Classes A and B")
    expect(found.get_by_role("status")).to_have_text("Classes A and B.")
    return found


def card(board, name):
    return board.locator(".cl-card", has_text=name)


def cluster(board, label):
    return board.get_by_label(f"Cluster {label}", exact=True)


def score(board, measure):
    return board.locator(f'[data-measure="{measure}"] .cl-big')


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def test_dragging_cards_changes_the_scores(board):
    expect(score(board, "sse")).to_have_text("9.206")
    for name in ("Justice", "Theatre"):
        drag(card(board, name), centre(cluster(board, "A")))
        expect(card(cluster(board, "A"), name)).to_be_visible()
    expect(score(board, "sse")).to_have_text("8.977")
    expect(board.locator("[data-measure=sse] .cl-change")).to_contain_text("better")
    expect(board.locator(".cl-ghost, .cl-lifted, .cl-card[aria-pressed=true]")).to_have_count(0)


def test_the_page_stays_still_under_the_hand(notebook, board):
    notebook.locator(".jp-CodeCell").first.evaluate("cell => cell.focus({preventScroll: true})")
    top = board.bounding_box()["y"]
    drag(card(board, "Art"), centre(cluster(board, "A")))
    expect(card(cluster(board, "A"), "Art")).to_be_visible()
    assert board.bounding_box()["y"] == top


def test_a_card_dropped_nowhere_or_where_it_was_goes_back(board):
    for target in (score(board, "sse"), cluster(board, "B")):
        drag(card(board, "Art"), centre(target))
        expect(board.locator(".cl-ghost, .cl-lifted")).to_have_count(0)
    expect(score(board, "sse")).to_have_text("9.206")


def test_a_card_dropped_on_new_cluster_starts_one(board):
    drag(card(board, "Art"), centre(board.get_by_text("+ New cluster")))
    expect(card(cluster(board, "C"), "Art")).to_be_visible()


def test_the_keyboard_moves_cards_and_keeps_the_focus(notebook, board):
    card(board, "Communication").focus()
    notebook.keyboard.press("ArrowDown")
    notebook.keyboard.press("ArrowLeft")
    expect(card(cluster(board, "A"), "Justice")).to_be_focused()
    card(board, "Theatre").press("Enter")
    cluster(board, "A").get_by_text("Put here").press("Enter")
    expect(score(board, "centroid_similarity")).to_have_text("14.840")
    for _ in range(2):
        notebook.keyboard.press("Control+z")
    expect(score(board, "centroid_similarity")).to_have_text("14.662")


def test_tapping_a_card_and_then_a_cluster_moves_it(board):
    card(board, "Justice").tap()
    card(board, "Biology").tap()
    expect(card(cluster(board, "A"), "Justice")).to_be_visible()


def test_twenty_one_quick_moves_leave_one_view_and_reach_the_next_cell(notebook, board):
    card(board, "Art").focus()
    for _ in range(21):
        notebook.keyboard.press("ArrowRight")
    press(board, "+ New cluster")
    expect(cluster(board, "C")).to_be_visible()
    expect(card(cluster(board, "A"), "Art")).to_have_count(1)
    expect(notebook.locator(".cl-widget")).to_have_count(len(CELLS))
    last = notebook.locator(".jp-CodeCell").last
    last.locator(".cm-content").click()
    command(notebook, "notebook:run-cell")
    expect(last.locator(".jp-OutputArea-output")).to_have_text("'A'")


def test_beating_the_textbook(board):
    press(board, "Beat the textbook")
    expect(board.locator("[data-measure=mdl]")).to_contain_text("Rank 196 of 524,287")
    press(board.locator("[data-measure=mdl]"), "Reveal")
    expect(score(board, "mdl")).to_have_text("168.763")
    press(board, "Beat the textbook")


def test_a_score_opens_its_working(board):
    score(board, "mdl").click()
    board.locator("select").select_option(label="H1: science and research")
    expect(board.locator(".cl-working .cl-heading")).to_contain_text("151.733")
    press(board, "Close")
    expect(board.locator(".cl-working")).to_have_count(0)


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_the_board_fits_a_projector_in_either_theme(notebook, board, theme):
    set_theme(notebook, theme)
    room = notebook.locator(".jp-WindowedPanel-outer").bounding_box()
    for preset, k in {"One cluster": 1, "All singletons": 20, "Classes A and B": 2}.items():
        board.locator("select").select_option(label=preset)
        expect(board.locator(".cl-cluster")).to_have_count(k)
        assert board.bounding_box()["height"] < room["height"]
        clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"
        assert board.locator(".cl-name").evaluate_all(clipped) == []
    paper = "rgb(255, 255, 255)" if theme == "Light" else "rgb(17, 17, 17)"
    expect(card(board, "Art")).to_have_css("background-color", paper)


def test_cutting_the_tree(notebook):
    tree = widget(notebook, "tree")
    press(tree, "Node 2")
    expect(tree.get_by_role("status")).to_contain_text("16.493")
    drag(tree.locator("[data-slide] rect").last, centre(tree.get_by_text("Geography")))
    expect(tree.get_by_role("status")).to_contain_text("20.000")
    tree.get_by_role("slider").press("Home")
    expect(tree.get_by_role("status")).to_contain_text("12.026")


def test_k_means_gets_stuck(notebook):
    stepper = widget(notebook, "k-means")
    press(stepper, "Run to the end")
    expect(stepper.locator(".cl-big")).to_have_text("14.662")
    expect(stepper.get_by_role("status")).to_contain_text("Stuck")


def test_building_h1(notebook):
    rules = widget(notebook, "rules")
    press(rules, "science")
    press(rules, "research")
    expect(rules.locator(".cl-big")).to_have_text("151.733")


def test_typing_a_cost_and_a_bad_count(notebook):
    costs = widget(notebook, "costs")
    price = costs.get_by_role("spinbutton", name="A false negative costs")
    price.clear()
    price.press_sequentially("10")
    expect(costs.get_by_role("status")).to_have_text("hall wins, at a cost of 26.")
    expect(costs.get_by_role("slider").last).to_have_value("10")
    costs.get_by_label("hall FP").fill("-4")
    expect(costs.get_by_role("alert")).to_contain_text("A count must be a whole number")
    costs.get_by_label("hall FP").blur()
    expect(costs.get_by_label("hall FP")).to_have_value("6")


def test_sliding_along_the_entropy_curve(notebook):
    curve = widget(notebook, "entropy")
    drag(curve.locator("circle").last, centre(curve.locator(".cl-big")))
    expect(curve.locator(".cl-big")).to_have_text("0.000 bits")
    expect(curve.get_by_role("slider").first).to_have_value("11")


def test_dragging_a_point_onto_another(notebook):
    plane = widget(notebook, "plane")
    expect(score(plane, "cohesion")).to_have_text("4.000")
    drag(plane.get_by_label("Point 0,"), centre(plane.get_by_label("Point 1,")))
    expect(plane.locator("[data-measure=cohesion] .cl-change")).to_contain_text("better")
    expect(plane.get_by_label("Point 0, in cluster a")).to_be_visible()  # it was not a click


def test_names_stay_text(notebook):
    names = widget(notebook, "names")
    expect(names.locator(".cl-name")).to_have_text(["<i>", "<b>x</b>", "$x$ $y$"])


def test_an_untrusted_notebook_shows_every_still_picture(page, lab):
    path = lab.folder / lab.write("stored.ipynb", SET_UP, *CELLS.values())
    script = "import pathlib, sys, tools.refresh as tool; tool.refresh(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, check=True)
    lab.open(page, path.name)
    pictures = page.locator(".jp-OutputArea img")
    expect(pictures).to_have_count(len(CELLS))
    for picture in pictures.all():
        expect(picture).to_have_js_property("naturalWidth", 960)  # 0 if it cannot be drawn
