"""`make lecture`: real Voilà, with a real browser at the projector."""

import argparse
import json
from pathlib import Path

import pytest
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from playwright.sync_api import expect

from tests.support.pages import wait_for_deck, watch
from tools.browser import PATIENCE
from tools.publish.hall import go_to_widget, lecturing, open_deck
from tools.publish.lecture import Lecture, course_of
from tools.publish.slides import deck_named
from tools.publish.sources import COURSE, DECKS

WAIT = PATIENCE * 1000
SCREENS = [{"width": 1024, "height": 768}, {"width": 1920, "height": 1080}]
SUPPORT = Path(__file__).parents[1] / "support"
TOUR, FAULTS = ((SUPPORT / f"widget_{job}.js").read_text("utf-8") for job in ("tour", "faults"))
RANDOM_MOVES = 25
# The faults of each of these views, when it is shown again as if Python had sent it.
REVIEW = f"""async (live, [views, smallest]) => {{
    const faultsOf = ({FAULTS});
    const found = new Set();
    for (const _html of views) {{
        models.get(live.dataset.model).receive({{ method: "update", state: {{ _html }} }});
        for (const fault of faultsOf(live, smallest)) found.add(fault);
    }}
    return [...found];
}}"""
SMALLEST_TYPE = """slide => Math.min(...[...slide.querySelectorAll("h2, .body p, footer")]
    .map(text => parseFloat(getComputedStyle(text).fontSize)))"""
WITH_WIDGETS = [deck for deck in DECKS if "widget(" in deck.read_text(encoding="utf-8")]


@pytest.fixture(scope="module")
def hall(browser):
    with lecturing() as url:
        yield url


@pytest.fixture
def page(page):
    """Leaving a deck stops its kernel at once. Closing the browser takes a minute."""
    yield page
    page.goto("about:blank")


def position(page):
    return page.evaluate("Reveal.getIndices().h")


def kernel_address(page, hall):
    settings = page.frame_locator("iframe").locator("#jupyter-config-data")
    return f"{hall}api/kernels/{json.loads(settings.text_content(timeout=WAIT))['kernelId']}"


def wait_until_gone(page, kernel):
    for _ in range(2 * PATIENCE):
        if page.request.get(kernel, timeout=WAIT).status == 404:
            return
        page.wait_for_timeout(500)
    pytest.fail("a lesson that was left has kept its kernel")


def test_a_lesson_is_named_by_its_number():
    names = ["4", "04", "04_mdl", "04_mdl.ipynb"]
    assert {deck_named(name).name for name in names} == {"04_mdl.md"}
    assert deck_named("10").name == "10_your_own_data.md"


def test_a_lesson_without_a_deck_gets_the_list():
    with pytest.raises(argparse.ArgumentTypeError, match=r"(?s)no deck '12'.*\n  10\. "):
        deck_named("12")


def test_the_server_ends_only_the_kernels_that_no_page_is_using(tmp_path):
    """Jupyter's manager does the ending. Watching it would take over a minute."""
    manager = AsyncMappingKernelManager(parent=Lecture(tmp_path, ""))
    assert 0 < manager.cull_interval < manager.cull_idle_timeout <= 120
    assert not manager.cull_connected and not manager.cull_busy


def test_several_decks_are_a_lecture_in_that_order():
    assert course_of([DECKS[2], DECKS[0]]).decks == [DECKS[2], DECKS[0]]
    assert course_of([DECKS[2]]) == COURSE


@pytest.mark.slow
@pytest.mark.parametrize("deck", WITH_WIDGETS, ids=lambda path: path.stem)
def test_every_widget_turns_live_and_can_be_read_whole_however_it_is_used(page, hall, deck):
    page.emulate_media(reduced_motion="reduce")  # or a card is measured as it glides
    faults, slides = watch(page), open_deck(page, hall, deck)
    assert slides
    for slide in slides:
        live = go_to_widget(page, slide)
        views = live.evaluate(TOUR, RANDOM_MOVES)
        assert len(views) > 3
        smallest = page.locator("section.present").evaluate(SMALLEST_TYPE)
        for screen in SCREENS:
            page.set_viewport_size(screen)
            page.evaluate("Reveal.layout()")
            where = f"slide {slide + 1}, {screen['width']} wide"
            faults += [f"{where}: {fault}" for fault in live.evaluate(REVIEW, [views, smallest])]
            box = page.locator("iframe").bounding_box()
            task = page.locator(".present .body p").first.bounding_box()
            footer = page.locator(".present footer").bounding_box()
            assert (
                task["y"] + task["height"] <= box["y"] < box["y"] + box["height"] <= footer["y"] + 1
            )
            assert 0 <= box["x"] < box["x"] + box["width"] <= screen["width"]
            assert box["width"] > 0.9 * screen["width"]
    assert faults == []


@pytest.mark.slow
def test_a_widget_that_is_slow_to_arrive_still_turns_live(page, hall):
    """Jupyter's own widget manager gives up after two seconds, and anywidget's too."""
    held, lines = [], []

    def hold_back(line):
        lines.append(line)
        line.connect_to_server().on_message(lambda m: line.send(m) if opened else held.append(m))

    opened = False
    page.route_web_socket("**/channels*", hold_back)
    slide, *_ = open_deck(page, hall, deck_named("1"))
    page.evaluate("at => Reveal.slide(at)", slide)
    while not held:
        page.wait_for_timeout(200)
    page.wait_for_timeout(5000)
    assert "turn live by itself" in page.get_attribute(".present .widget", "data-advice")
    opened = True
    for message in held:
        lines[0].send(message)
    board = go_to_widget(page, slide)

    lines[0].close()  # as when a laptop sleeps
    while len(lines) < 2:
        page.wait_for_timeout(200)
    board.locator(".cl-reading").first.click()
    expect(board.locator(".cl-working")).to_be_visible(timeout=WAIT)
    board.evaluate("live => live.querySelector('.cl-note').style.fontSize = '12px'")
    assert "cl-note has 12.0 px type" in board.evaluate(FAULTS, 18)  # the check above can fail


@pytest.mark.slow
def test_widgets_and_the_deck_each_keep_their_keys_from_one_deck_to_the_next(page, hall):
    page.set_viewport_size(SCREENS[1])
    slide, *_ = open_deck(page, hall, deck_named("5"))
    board = go_to_widget(page, slide)
    accuracy = board.locator(".cl-reading", has_text="Accuracy").first
    expect(accuracy).to_contain_text("0.850")  # 17 of 20, for the split by research

    # Chemistry is an A page among the B pages.
    card = board.locator(".cl-card", has_text="Chemistry")
    card.drag_to(board.locator(".cl-card", has_text="Biology"), steps=5)
    expect(accuracy).to_contain_text("0.900", timeout=WAIT)

    accuracy.click()
    expect(board.locator(".cl-working")).to_be_in_viewport(ratio=0.9, timeout=WAIT)
    page.keyboard.press("b")
    assert page.evaluate("Reveal.isPaused()")
    page.keyboard.press("b")
    for key, step in {"Space": 1, "PageDown": 1, "ArrowRight": 1, "PageUp": -1}.items():
        go_to_widget(page, slide)
        card.click()
        page.keyboard.press(key)
        assert position(page) == slide + step
        expect(page.locator("iframe")).to_be_hidden()

    go_to_widget(page, slide)
    expect(accuracy).to_contain_text("0.900")
    page.keyboard.press("Tab")  # reached without the mouse, a card has the arrows
    card.press("ArrowRight")
    expect(accuracy).to_contain_text("0.850", timeout=WAIT)
    assert position(page) == slide

    kernel = kernel_address(page, hall)
    assert page.request.get(kernel).ok
    page.evaluate("Reveal.slide(Reveal.getTotalSlides() - 1, 0, Infinity)")
    page.keyboard.press("PageDown")
    page.wait_for_url("**/06_*", timeout=WAIT)
    wait_for_deck(page)
    wait_until_gone(page, kernel)

    slide = page.evaluate("Reveal.getSlides().findIndex(slide => slide.querySelector('.widget'))")
    costs = go_to_widget(page, slide)
    cost, slider = costs.locator("[type=number]").last, costs.locator("[type=range]").last
    cost.click(position={"x": 8, "y": 8})
    for key in ["Control+a", "2", ".", "5", "ArrowLeft", "7", "ArrowRight"]:
        page.keyboard.press(key)
    expect(costs).to_contain_text("× 2.75", timeout=WAIT)
    slider.click(position={"x": 2, "y": 8})
    expect(cost).to_have_value("0", timeout=WAIT)
    page.keyboard.press("ArrowRight")
    expect(cost).to_have_value("1", timeout=WAIT)
    assert (position(page), page.evaluate("Reveal.isPaused()")) == (slide, False)
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    assert position(page) == slide + 1
    go_to_widget(page, slide)
    cost.press("PageDown")
    assert position(page) == slide + 1

    kernel = kernel_address(page, hall)
    page.locator(".present footer a").click()
    wait_until_gone(page, kernel)


@pytest.mark.slow
def test_with_the_server_gone_the_picture_returns_and_the_lecture_goes_on(page):
    with lecturing("1", "3") as hall:
        slide, *_ = open_deck(page, hall, deck_named("1"))
        go_to_widget(page, slide).locator(".cl-card").first.click()
    place = page.locator(".present .widget")
    expect(page.locator("iframe")).to_be_hidden(timeout=WAIT)
    expect(place.locator("img")).to_be_visible()
    page.wait_for_selector(".present [data-advice*='The notes give the result']", timeout=WAIT)
    page.keyboard.press("Space")
    assert position(page) == slide + 1
    page.evaluate("Reveal.slide(Reveal.getTotalSlides() - 1, 0, Infinity)")
    page.keyboard.press("PageDown")
    expect(page.locator(".present h1")).to_contain_text("3. ", timeout=WAIT)
