"""`make lecture`: real Voilà, with a real browser at the projector."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.pages import wait_for_deck, watch
from tools.browser import PATIENCE, free_port, private_environment, serving
from tools.publish.lecture import page_of
from tools.publish.sources import ROOT

LECTURE = [sys.executable, "-m", "tools.publish.lecture"]
WAIT = PATIENCE * 1000
WIDGET_SLIDES = "Reveal.getSlides().flatMap((s, at) => s.querySelector('.widget') ? [at] : [])"
TYPE = "widget => parseFloat(getComputedStyle(widget).fontSize)"
FITS = "box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth"


@contextmanager
def lecturing(home):
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    options = ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    env = private_environment(home) | {"OMP_NUM_THREADS": "1"}  # other tests share the cores
    with serving([*LECTURE, *options], url, env=env, cwd=ROOT):
        yield url


@pytest.fixture(scope="module")
def hall(browser, tmp_path_factory):
    with lecturing(tmp_path_factory.mktemp("home")) as url:
        yield url


def open_deck(page, hall, lesson):
    """The positions of its slides that have a widget."""
    page.goto(hall + page_of(lesson), wait_until="commit")
    wait_for_deck(page)
    return page.evaluate(WIDGET_SLIDES)


def go_to(page, slide):
    """The slide's widget, once it is live."""
    page.evaluate("at => Reveal.slide(at)", slide)
    expect(page.locator("iframe")).to_be_visible(timeout=3 * WAIT)  # the lesson runs first
    return page.frame_locator("iframe").locator(".live.showing")


def position(page):
    return page.evaluate("Reveal.getIndices().h")


def kernel_address(page, hall):
    settings = page.frame_locator("iframe").locator("#jupyter-config-data").text_content()
    return f"{hall}api/kernels/{json.loads(settings)['kernelId']}"


def test_a_lesson_is_named_by_its_number():
    names = ["4", "04", "04_mdl", "04_mdl.ipynb"]
    assert {page_of(name) for name in names} == {"04_mdl.html"}
    assert page_of("10") == "10_your_own_data.html"


def test_a_lesson_without_a_deck_gets_the_list():
    result = subprocess.run([*LECTURE, "12"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 2
    assert "no deck '12'" in result.stderr and "10. Your own data" in result.stderr
    assert "Traceback" not in result.stderr


# Between them, these decks have every kind of widget.
@pytest.mark.parametrize("lesson", ["2", "4", "6", "7", "8", "11"])
def test_every_widget_turns_live_and_fills_its_slide(page, hall, lesson):
    faults, slides = watch(page), open_deck(page, hall, lesson)
    assert slides
    for slide in slides:
        live = go_to(page, slide)
        assert live.evaluate(FITS)
        assert live.locator(".cl-widget").evaluate(TYPE) >= 20
        box, task = live.bounding_box(), page.locator(".present .body p").bounding_box()
        assert box["width"] > 1200 and box["height"] > 540
        assert task["y"] + task["height"] <= box["y"]
    assert faults == []


def test_the_board_answers_the_hand_and_the_deck_keeps_its_keys(page, hall):
    page.set_viewport_size({"width": 1920, "height": 1080})
    slide, *_ = open_deck(page, hall, "5")
    board = go_to(page, slide)
    accuracy = board.locator(".cl-reading", has_text="Accuracy").first
    expect(accuracy).to_contain_text("0.850")  # 17 of 20, for the split by research

    # Chemistry is an A page among the B pages.
    card = board.locator(".cl-card", has_text="Chemistry")
    card.drag_to(board.locator(".cl-card", has_text="Biology"), steps=5)
    expect(accuracy).to_contain_text("0.900", timeout=WAIT)

    accuracy.click()
    expect(board.locator(".cl-explanation")).to_be_in_viewport(ratio=0.9, timeout=WAIT)
    page.keyboard.press("b")
    assert page.evaluate("Reveal.isPaused()")
    page.keyboard.press("b")
    for key, step in {"Space": 1, "PageDown": 1, "ArrowRight": 1, "PageUp": -1}.items():
        go_to(page, slide)
        card.click()
        page.keyboard.press(key)
        assert position(page) == slide + step
        expect(page.locator("iframe")).to_be_hidden()

    go_to(page, slide)
    expect(accuracy).to_contain_text("0.900")
    page.keyboard.press("Tab")  # reached without the mouse, a card has the arrows
    card.press("ArrowRight")
    expect(accuracy).to_contain_text("0.850", timeout=WAIT)
    assert position(page) == slide

    kernel = kernel_address(page, hall)
    assert page.request.get(kernel).ok
    page.locator(".present footer a").click()
    page.wait_for_function(  # a lesson that is left gives its memory back
        """url => {
            const request = new XMLHttpRequest();
            request.open("GET", url, false);
            request.send();
            return request.status === 404;
        }""",
        arg=kernel,
        polling=500,
        timeout=WAIT,
    )


def test_with_the_server_gone_the_picture_returns_and_the_lecture_goes_on(page, tmp_path):
    with lecturing(tmp_path) as hall:
        slide, *_ = open_deck(page, hall, "1")
        go_to(page, slide).locator(".cl-card").first.click()
    place = page.locator(".present .widget")
    expect(page.locator("iframe")).to_be_hidden(timeout=WAIT)
    expect(place.locator("img")).to_be_visible()
    page.wait_for_selector(".present [data-advice*='The notes give the result']", timeout=WAIT)
    page.keyboard.press("Space")
    assert position(page) == slide + 1
