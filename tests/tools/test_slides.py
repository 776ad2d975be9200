"""The decks, opened from the disk in a browser the size of a projector's screen."""

from collections import Counter

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

import courselib as cl
from tests.support.lessons import LESSONS, read
from tests.support.pages import raw_latex, wait_for_deck, watch, widget_cells, widget_reprs
from tools.browser import PATIENCE
from tools.publish import slides

WAIT = PATIENCE * 1000

# Pixels of a screen 720 high. On one 2 m high, 20 pixels are 5.5 cm.
SMALLEST_TYPE = 20
SMALLEST_IN_PICTURES = 16

# Shows each slide, and lists whatever is cut off, off the screen or too small.
INSPECT = """([smallest, smallestInPictures]) => Reveal.getSlides().flatMap((slide, number) => {
    Reveal.slide(number);
    const faults = [];
    const check = (what, element, box, size, floor) => {
        if (!box.width) return;
        let outside = box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 710;
        for (let at = element; at !== slide; at = at.parentElement) {
            if (getComputedStyle(at).overflowX !== "visible") {
                outside ||= box.right > at.getBoundingClientRect().right + 1;
            }
        }
        if (outside) faults.push(`slide ${number + 1} overflows: ${what}`);
        if (size < floor) faults.push(`slide ${number + 1} has ${size} px type: ${what}`);
    };
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.data.trim() || text.parentElement.closest("mjx-container")) continue;
        const range = new Range();
        range.selectNode(text);
        const line = text.parentElement.closest(":not(sub, sup)");
        const size = parseFloat(getComputedStyle(line).fontSize) * Reveal.getScale();
        check(text.data, line, range.getBoundingClientRect(), size, smallest);
    }
    for (const formula of slide.querySelectorAll("mjx-container > svg")) {
        const em = 1000 * formula.getScreenCTM()?.a;
        check("a formula", formula.parentNode, formula.getBoundingClientRect(), em, smallest);
    }
    for (const image of slide.querySelectorAll("img")) {
        const box = image.getBoundingClientRect();
        const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
        // A figure's labels are 13 points at 176 dots an inch; a widget's type is 15 pixels.
        const type = image.matches(".figure") ? 13 * 176 / 72 : 15;
        check(image.alt, image.parentNode, box, type * scale, smallestInPictures);
    }
    return faults;
})"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    slides.build(folder)
    return folder


def show(page, path):
    page.goto(path.as_uri())
    wait_for_deck(page)


def show_cells(page, decks, *cells):
    path = decks / "trial.html"
    notebook = new_notebook(cells=[prose("# 0. Trial"), *cells])
    path.write_text(slides.deck(notebook), encoding="utf-8")
    show(page, path)


def illegible(page):
    return page.evaluate(INSPECT, [SMALLEST_TYPE, SMALLEST_IN_PICTURES])


def prose(text, kind="slide", **metadata):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}, **metadata})


def code(source, kind, output):
    return new_code_cell(source, metadata={"slideshow": {"slide_type": kind}}, outputs=[output])


def displayed(view):
    return new_output("display_data", view._repr_mimebundle_())


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_deck_is_whole_and_legible_offline(page, decks, lesson):
    faults, path = watch(page), decks / f"{lesson.stem}.html"
    show(page, path)
    assert illegible(page) == []
    assert raw_latex(page.locator(".slides")) == []
    assert widget_reprs(page) == []
    assert page.locator(".still img").count() == len(widget_cells(read(lesson)))
    assert faults == []

    built = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    cells = Counter(cell.get_text() for cell in built.select(".output td"))
    assert cells == Counter(page.locator(".output td").all_text_contents()), "fitting lost a cell"


def test_links_lead_to_decks(decks):
    for name in ["index", *(lesson.stem for lesson in LESSONS)]:
        built = BeautifulSoup((decks / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
        targets = [a["href"] for a in built.select("a") if not a["href"].startswith("https:")]
        assert targets
        assert [target for target in targets if not (decks / target).is_file()] == []


def test_metadata_decides_what_the_room_sees(page, decks):
    show_cells(
        page,
        decks,
        prose("first"),
        code("secret_code()", "-", new_output("stream", text="<b>$printed$</b>")),
        prose("for the speaker", "notes"),
        prose("skipped", "skip"),
        prose("an exercise", tags=["self-study"]),
        prose("second"),
    )
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".present .page").split() == ["first", "<b>$printed$</b>"]
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    with opened.value as speaker:
        preview = speaker.frame_locator("#current-slide iframe").locator(".present .page")
        expect(preview).to_contain_text("first", timeout=WAIT)
        expect(speaker.get_by_text("for the speaker")).to_be_visible(timeout=WAIT)
    page.keyboard.press("End")
    assert page.inner_text(".present").split() == ["second", "0.", "Trial", "3", "/", "3"]
    assert not any(word in page.content() for word in ["secret_code", "skipped", "an exercise"])


def test_long_content_runs_on_and_keeps_its_headings(page, decks):
    d = cl.load_departments()
    table = cl.show(pd.DataFrame({"square": [n * n for n in range(90)]}), rows=90)
    items = "\n".join(f"1. item {n}" for n in range(1, 31))
    working = cl.explain(cl.log_likelihood(d.binary, d.classes))
    cells = [code("", "slide", displayed(view)) for view in (table, working)]
    show_cells(page, decks, *cells, prose(items))
    assert illegible(page) == []

    tables = page.locator("table", has_text="square")
    assert tables.count() > 2
    assert tables.locator("td").all_text_contents() == [str(n * n) for n in range(90)]
    assert page.locator(".cl-heading").count() == page.locator(".cl-explanation").count() > 1
    last = page.locator("ol").last
    assert last.evaluate("list => list.start > 1 && list.start + list.children.length") == 31


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("word " * 600, "overflows"),
        ("$$" + "x + " * 60 + "x$$", "px type"),
        ('<span style="font-size:12px">small</span>', "12 px type"),
    ],
    ids=["paragraph", "formula", "type"],
)
def test_what_cannot_be_made_to_fit_is_noticed(page, decks, text, fault):
    show_cells(page, decks, prose(text))
    (found,) = illegible(page)
    assert fault in found


@pytest.mark.parametrize("text", [r"$\nonsense{x}$", r"$\frac{1}{$", r"an open $\alpha"])
def test_broken_maths_is_noticed(page, decks, text):
    show_cells(page, decks, prose(text))
    assert raw_latex(page.locator(".slides"))
