"""The decks, opened from the disk in a browser the size of a projector's screen, and printed."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.decks import faults_of, show, trial_deck
from tests.support.pages import raw_latex, wait_for_deck, watch
from tools.browser import PATIENCE
from tools.publish import slides
from tools.publish.handouts import print_deck
from tools.publish.sources import DECKS

WAIT = PATIENCE * 1000

# What each slide says, piece by piece, apart from its formulas.
PIECES = """() => Reveal.getSlides().map(slide => {
    const copy = slide.cloneNode(true);
    for (const part of copy.querySelectorAll(".notes, mjx-container")) part.replaceWith("|");
    const pieces = copy.querySelectorAll("h1, h2, p, li, th, td");
    return [...pieces].flatMap(piece => piece.textContent.split("|"));
})"""
FIGURE_HEIGHTS = """() => Reveal.getSlides().map((slide, number) => {
    Reveal.slide(number);
    return [...slide.querySelectorAll(".figure")].map(image =>
        Math.min(image.height, image.width * image.naturalHeight / image.naturalWidth));
})"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    slides.build(folder)
    return folder


@pytest.fixture
def try_out(page, tmp_path):
    def show_trial(text):
        slides.build(tmp_path, [trial_deck(tmp_path, text)])
        show(page, tmp_path / "00_trial.html")

    return show_trial


def letters(text):
    """A PDF keeps neither spaces nor ligatures as they were."""
    return re.sub(r"\s", "", text).translate({0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl"})


def drawn_heights(sheet):
    """Of the images on a PDF's page, in a slide's pixels."""
    heights = []

    def visit(operator, operands, matrix, _):
        if operator == b"Do":
            heights.append(abs(matrix[3]) * 720 / sheet.mediabox.height)

    sheet.extract_text(visitor_operand_before=visit)
    return heights


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_a_deck_is_legible_offline_and_prints_as_it_shows(page, decks, deck):
    faults, pdf = watch(page), decks / f"{deck.stem}.pdf"
    print_deck(page, decks / f"{deck.stem}.html", pdf)
    assert faults_of(page) == []
    assert raw_latex(page.locator(".slides")) == []
    assert faults == []

    on_screen = page.locator("section").all(), page.evaluate(PIECES), page.evaluate(FIGURE_HEIGHTS)
    for sheet, slide, pieces, heights in zip(PdfReader(pdf).pages, *on_screen, strict=True):
        printed = letters(sheet.extract_text())
        assert sheet.mediabox.width / sheet.mediabox.height == pytest.approx(16 / 9, abs=0.01)
        assert [piece for piece in pieces if letters(piece) not in printed] == []
        assert letters(slide.locator(".notes").text_content()) not in printed
        assert "Answer:" not in printed
        if slide.locator(".widget").count():  # its picture has words of its own
            assert len(printed) > len(letters("".join(pieces))) + 100
        else:
            assert drawn_heights(sheet) == pytest.approx(heights, abs=3)


def test_links_lead_to_decks(decks):
    for name in ["index", *(deck.stem for deck in DECKS)]:
        built = BeautifulSoup((decks / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
        targets = [a["href"] for a in built.select("a") if not a["href"].startswith("https:")]
        assert targets
        assert [target for target in targets if not (decks / target).is_file()] == []


def test_the_room_sees_a_step_at_a_time_and_only_the_speaker_sees_the_answer(page, try_out):
    try_out("## Which?\n\nfirst\n\n. . .\n\nsecond\n\n- [ ] This\n- [x] That\n\nNotes (2 min): Hi.")
    page.keyboard.press("Space")
    expect(page.get_by_text("first", exact=True).first).to_be_visible()
    second = page.locator(".present p", has_text="second")
    expect(second).to_be_hidden()
    page.keyboard.press("Space")
    expect(second).to_be_visible()
    assert page.inner_html(".options") == "<li><span>This</span></li><li><span>That</span></li>"
    expect(page.locator(".present .notes")).to_be_hidden()

    with page.expect_popup() as opened:
        page.keyboard.press("s")
    with opened.value as speaker:
        preview = speaker.frame_locator("#current-slide iframe").locator("section.present")
        expect(preview).to_contain_text("first", timeout=WAIT)
        notes = speaker.locator(".speaker-controls-notes .value")
        expect(notes).to_have_text("2 min Answer: That (option 2) Hi.", timeout=WAIT)
        page.wait_for_timeout(1500)  # that window reports a move after half a second
    expect(second).to_be_visible()  # opening that window has not moved the deck


def test_reveals_printing_view_gives_the_same_pages(page, try_out):
    try_out("## One\n\nfirst\n\n. . .\n\nsecond\n\n## Two")
    page.goto(page.url.partition("#")[0] + "?print-pdf")
    wait_for_deck(page)
    expect(page.get_by_text("second")).to_be_visible()
    boxes = [slide.bounding_box() for slide in page.locator("section").all()]
    assert [(box["y"], box["height"]) for box in boxes] == [(0, 720), (720, 720), (1440, 720)]
    expect(page.locator(".title")).to_have_css("background-color", "rgb(11, 53, 83)")


def test_what_does_not_fit_is_noticed(page, try_out):
    wrong = ["word " * 600, "$$" + "x + " * 60 + "x$$", '<span style="font-size:12px">small</span>']
    try_out("".join(f"## A slide\n\n{text}\n\n" for text in wrong))
    assert [fault.partition(":")[0] for fault in faults_of(page)] == [
        "slide 2 overflows",
        "slide 3 overflows",
        "slide 4 has 12 px type",
    ]


@pytest.mark.parametrize("text", [r"$\nonsense{x}$", r"$\frac{1}{$", r"an open $\alpha"])
def test_broken_maths_is_noticed(page, try_out, text):
    try_out(text)
    assert raw_latex(page.locator(".slides"))
