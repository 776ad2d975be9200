"""A notebook with every widget in it, and ways to find things there."""

from playwright.sync_api import expect

from tools.browser import PATIENCE

SET_UP = "import courselib as cl\nfrom courselib.widgets import *\nd = cl.load_departments()"
BOARD = (
    "board = ClusterBoard(d.tfidf, d.classes, d.classes,"
    " [cl.sse, cl.centroid_similarity, cl.category_utility, cl.mdl, cl.accuracy])\nboard"
)
CELLS = {
    "board": BOARD,
    "tree": "TreeCutter(d.tfidf)",
    "k-means": "KMeansStepper(d.tfidf)",
    "rules": "RuleBuilder(d.binary, d.classes)",
    "costs": "costs = CostMatrix(d.classes, d.binary[['research', 'hall']], positive='A')\ncosts",
    "entropy": "EntropyCurve()",
    "plane": "PointPlane([[0, 0], [0, 1], [10, 0], [10, 1]], list('aabb'))",
    "clouds": "TwoClouds()",
}
# In each widget, a control and a key that it uses.
KEYS = {
    "board": (".cl-card", "ArrowRight"),
    "tree": ("[type=range]", "ArrowRight"),
    "k-means": ("[data-key=shuffle]", "Enter"),
    "rules": (".cl-button", "Space"),
    "costs": ("[type=number]", "ArrowUp"),
    "entropy": ("[type=range]", "ArrowLeft"),
    "plane": ("path.cl-dot", "ArrowDown"),
    "clouds": ("[type=range]", "ArrowRight"),
}
LIVE = ".cl-widget:not(.cl-starting, .cl-waiting, .cl-asleep)"
expect.set_options(timeout=PATIENCE * 500)


def widget(page, name):
    found = page.locator(".cl-widget").nth(list(CELLS).index(name))
    found.evaluate("element => element.scrollIntoView({block: 'center'})")
    return found


def card(board, name):
    return board.locator(".cl-card", has_text=name)


def cluster(board, label):
    return board.get_by_label(f"Cluster {label}", exact=True)


def score(board, measure):
    return board.locator(f'[data-measure="{measure}"] .cl-big')


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def use(page, name):
    """Press a widget's key, and wait for Python's answer. Returns what the widget then reads."""
    view, (control, key) = widget(page, name).locator(".cl-view"), KEYS[name]
    before = view.text_content()
    view.locator(control).first.press(key)
    expect(view).not_to_have_text(before)
    return view.text_content()
