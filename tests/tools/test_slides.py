"""The decks, opened from the disk in a browser the size of a projector's screen, and printed."""

import re

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.decks import trial_deck
from tests.support.pages import raw_latex, wait_for_deck, watch
from tools.publish import fit, slides
from tools.publish.handouts import print_deck
from tools.publish.sources import DECKS

# What each slide says, piece by piece, apart from its formulas.
PIECES = """() => Reveal.getSlides().map(slide => {
    const copy = slide.cloneNode(true);
    for (const part of copy.querySelectorAll(".notes, mjx-container")) part.replaceWith("|");
    const pieces = copy.querySelectorAll("h1, h2, p, li, th, td, footer a");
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
        deck = trial_deck(tmp_path, text)
        slides.build(tmp_path, [deck])
        fit.show(page, tmp_path / "00_trial.html")
        return deck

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


@pytest.mark.slow
@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_a_deck_is_legible_offline_and_prints_as_it_shows(page, decks, deck):
    faults, pdf = watch(page), decks / f"{deck.stem}.pdf"
    print_deck(page, decks / f"{deck.stem}.html", pdf)
    assert fit.faults_of(page, deck) == []
    assert raw_latex(page.locator(".slides")) == []
    assert faults == []

    on_screen = page.locator("section").all(), page.evaluate(PIECES), page.evaluate(FIGURE_HEIGHTS)
    for sheet, slide, pieces, heights in zip(PdfReader(pdf).pages, *on_screen, strict=True):
        printed = letters(sheet.extract_text())
        assert sheet.mediabox.width / sheet.mediabox.height == pytest.approx(16 / 9, abs=0.01)
        assert [piece for piece in pieces if letters(piece) not in printed] == []
        assert letters(slide.locator(".notes").text_content()) not in printed
        assert "Answer:" not in printed  # the notes' own line
        if slide.locator(".widget").count():  # its picture has words of its own
            assert len(printed) > len(letters("".join(pieces))) + 100
        else:
            assert drawn_heights(sheet) == pytest.approx(heights, abs=3)


@pytest.mark.slow
def test_links_lead_to_decks(decks):
    for name in ["index", *(deck.stem for deck in DECKS)]:
        built = BeautifulSoup((decks / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
        targets = [a["href"] for a in built.select("a") if not a["href"].startswith("https:")]
        assert targets
        assert [target for target in targets if not (decks / target).is_file()] == []


def test_reveals_printing_view_gives_the_same_pages(page, try_out):
    try_out("## One\n\nfirst\n\n. . .\n\nsecond\n\n## Two")
    page.goto(page.url.partition("#")[0] + "?print-pdf")
    wait_for_deck(page)
    expect(page.get_by_text("second")).to_be_visible()
    boxes = [slide.bounding_box() for slide in page.locator("section").all()]
    assert [(box["y"], box["height"]) for box in boxes] == [(0, 720), (720, 720), (1440, 720)]
    expect(page.locator(".title")).to_have_css("background-color", "rgb(11, 53, 83)")


def test_what_is_wrong_on_a_slide_is_named_with_its_line(page, try_out, tmp_path):
    (tmp_path / "decks").mkdir()
    Image.new("RGB", (3000, 4000)).save(tmp_path / "decks" / "tall.png")
    (tmp_path / "decks" / "torn.png").write_bytes(b"not a picture")
    cases = {
        "It costs $5 and $10. ![](tall.png)": None,
        "![](tall.png)": None,
        "word " * 600: 'overflows, at "word word',
        "- point<br>" * 20: "overflows",
        "$$" + "x + " * 60 + "x$$": "overflows, at a formula",
        '<span style="font-size:12px">small</span>': "has 12 px type",
        "![](torn.png)": "cannot show the picture",
        r"$\nonsense{x}$": "has a broken formula",
        r"$\frac{1}$": "has a broken formula",
        r"an open $\alpha": "has TeX outside a formula",
    }
    deck = try_out("".join(f"## A slide\n\n{text}\n\n" for text in cases))
    expected = [
        f"decks/00_trial.md, line {4 * at + 1}: slide {at + 2} {fault}"
        for at, fault in enumerate(cases.values())
        if fault
    ]
    found = fit.faults_of(page, deck)
    assert [fault[: len(start)] for fault, start in zip(found, expected, strict=True)] == expected
    assert "It costs $5 and $10." in page.locator("section").nth(1).text_content()
    assert raw_latex(page.locator("section").last)


def test_without_a_browser_the_build_says_what_it_has_not_checked(monkeypatch, tmp_path):
    monkeypatch.setenv("CHROMIUM", "no browser")
    (message,) = fit.check(tmp_path, DECKS)
    assert message.startswith("The slides were not checked for overflow. Chromium was not found")
