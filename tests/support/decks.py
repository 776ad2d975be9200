"""Small decks to try things on, and what is wrong with a deck on the projector."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.support.pages import wait_for_deck

# Pixels of a screen 720 high. On one 2 m high, 24 pixels are 6.7 cm.
SMALLEST_TYPE = 24
SMALLEST_IN_PICTURES = 16

# Shows each slide with all its steps, and lists whatever leaves its place or is too small.
INSPECT = """([smallest, smallestInPictures]) => Reveal.getSlides().flatMap((slide, number) => {
    Reveal.slide(number, 0, Infinity);
    const faults = [];
    const check = (what, element, box, size, floor) => {
        if (!box.width) return;
        const room = element.closest(".column, h1, h2, .options li").getBoundingClientRect();
        const out = Math.max(
            room.left - box.left, box.right - room.right,
            room.top - box.top, box.bottom - room.bottom, box.right - 1280, box.bottom - 700,
        );
        if (out > 12) faults.push(`slide ${number + 1} overflows: ${what}`);
        if (size < floor) faults.push(`slide ${number + 1} has ${size.toFixed()} px type: ${what}`);
    };
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.data.trim() || text.parentElement.closest("mjx-container, footer")) continue;
        const range = new Range();
        range.selectNode(text);
        const line = text.parentElement.closest(":not(sub, sup)");
        const size = parseFloat(getComputedStyle(line).fontSize);
        check(text.data, line, range.getBoundingClientRect(), size, smallest);
    }
    for (const formula of slide.querySelectorAll("mjx-container > svg")) {
        const em = 1000 * formula.getScreenCTM()?.a;
        check("a formula", formula, formula.getBoundingClientRect(), em, smallest);
    }
    for (const image of slide.querySelectorAll("img")) {
        const box = image.getBoundingClientRect();
        const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
        // A figure's labels are 13 points at 176 dots an inch; a widget's type is 15 pixels.
        const type = image.matches(".figure") ? 13 * 176 / 72 : 15;
        check(image.alt.slice(0, 60), image, box, type * scale, smallestInPictures);
    }
    return faults;
})"""


def trial_deck(folder, text, outputs=None):
    """A deck's file, beside a lesson that has a cell for each of these outputs, by id."""
    cells = [new_code_cell(id=name, outputs=[shown]) for name, shown in (outputs or {}).items()]
    for name in ("decks", "notebooks"):
        (folder / name).mkdir(exist_ok=True)
    lesson = new_notebook(cells=[new_markdown_cell("# 0. Trial"), *cells])
    nbformat.write(lesson, folder / "notebooks" / "00_trial.ipynb")
    deck = folder / "decks" / "00_trial.md"
    deck.write_text(text, encoding="utf-8")
    return deck


def displayed(view):
    return new_output("display_data", view._repr_mimebundle_())


def show(page, path):
    page.goto(path.as_uri())
    wait_for_deck(page)


def faults_of(page):
    return page.evaluate(INSPECT, [SMALLEST_TYPE, SMALLEST_IN_PICTURES])
