"""`make lecture`: real Voilà, with a real browser at the projector."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.lessons import LESSONS, read
from tests.support.pages import raw_latex, wait_for_deck, watch, widget_cells
from tools.browser import PATIENCE, free_port, private_environment, serving
from tools.publish.lecture import page_of

ROOT = LESSONS[0].parents[1]
LECTURE = [sys.executable, "-m", "tools.publish.lecture"]
WAIT = PATIENCE * 1000
WIDGET_SLIDES = "Reveal.getSlides().flatMap((s, at) => s.querySelector('.widget') ? [at] : [])"


@pytest.fixture(scope="module")
def hall(browser, tmp_path_factory):
    port, env = free_port(), private_environment(tmp_path_factory.mktemp("home"))
    url = f"http://127.0.0.1:{port}/"
    options = ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    with serving([*LECTURE, *options], url, env=env, cwd=ROOT):
        yield url


def go_to(page, slide):
    page.evaluate("at => Reveal.slide(at)", slide)
    expect(page.locator(".showing .cl-widget")).to_be_visible(timeout=WAIT)


def test_a_lesson_is_named_by_its_number():
    assert page_of("4") == page_of("04") == page_of("04_mdl") == "voila/render/04_mdl.ipynb"


def test_a_lesson_that_does_not_exist_gets_the_list():
    result = subprocess.run([*LECTURE, "11"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 2
    assert "no lesson '11'" in result.stderr and "10. Your own data" in result.stderr
    assert "Traceback" not in result.stderr


# Between them, these lessons have every kind of widget.
@pytest.mark.parametrize("number", [2, 4, 6, 7, 8])
def test_the_lecture_is_the_deck_with_its_widgets_live(page, hall, number):
    faults, lesson = watch(page), LESSONS[number - 1]
    page.goto(f"{hall}{lesson.stem}.html")
    wait_for_deck(page)
    stored = page.locator(".page").all_text_contents()

    page.goto(hall)
    page.locator("nav a").nth(number - 1).click(timeout=WAIT)
    wait_for_deck(page)
    assert page.locator(".page").all_text_contents() == stored
    assert raw_latex(page.locator(".slides")) == []
    slides = page.evaluate(WIDGET_SLIDES)
    assert len(slides) == len(widget_cells(read(lesson))) > 0
    for slide in slides:
        go_to(page, slide)
        assert page.locator(".showing").evaluate("box => box.scrollHeight <= box.clientHeight")
        assert page.locator(".showing .cl-widget").evaluate(
            "widget => parseFloat(getComputedStyle(widget).fontSize) >= 19"
        )
    assert faults == []


def test_the_board_answers_the_hand_on_a_larger_screen(page, hall):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto(hall + page_of("5"), timeout=WAIT)
    wait_for_deck(page)
    (slide,) = page.evaluate(WIDGET_SLIDES)
    go_to(page, slide)
    accuracy = page.locator(".showing .cl-reading", has_text="Accuracy").first
    expect(accuracy).to_contain_text("0.850")  # 17 of 20, for the split by research

    # Chemistry is an A page among the B pages.
    card = page.locator(".showing .cl-card", has_text="Chemistry")
    card.drag_to(page.locator(".showing .cl-card", has_text="Biology"), steps=5)
    expect(accuracy).to_contain_text("0.900", timeout=WAIT)
    card.press("ArrowLeft")
    expect(accuracy).to_contain_text("0.850", timeout=WAIT)
    assert page.evaluate("Reveal.getIndices().h") == slide

    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == slide + 1
    expect(card).to_have_count(0)

    kernel = json.loads(page.text_content("#jupyter-config-data"))["kernelId"]
    assert page.request.get(f"{hall}api/kernels/{kernel}").ok
    page.keyboard.press("End")
    page.locator(".present .page a").last.click(timeout=WAIT)
    wait_for_deck(page)
    expect(page).to_have_url(re.compile(page_of("6")))
    page.wait_for_function(  # a lesson that is left gives its memory back
        """url => {
            const request = new XMLHttpRequest();
            request.open("GET", url, false);
            request.send();
            return request.status === 404;
        }""",
        arg=f"{hall}api/kernels/{kernel}",
        polling=500,
    )
