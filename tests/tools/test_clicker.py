"""A lecture of several decks, given from a clicker, with the speaker's window open."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.decks import build_course, trial_course, trial_deck
from tests.support.pages import wait_for_deck, watch
from tools.browser import PATIENCE
from tools.publish.live.server import serve

WAIT = PATIENCE * 1000
DECKS = {
    "01_one": "Notes (1 min): Hello.\n\n## Which?\n\nfirst\n\n. . .\n\nsecond\n\n"
    "- [ ] This\n- [x] That\n\nNotes (2 min): Wait.\n\n"
    "## So\n\nAnswer:\n\n. . .\n\nNext: [on](03_three.html)\n\nNotes (3 min): Bye.",
    "02_two": "Notes (30 min): For another day.",
    "03_three": "Notes (4 min): Again.\n\n## Maths\n\n$x^2$\n\nNotes (5 min): Say $x^2$.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for stem, text in DECKS.items():
        trial_deck(folder, text, stem=stem)
    return build_course(trial_course(folder, [1, 2, 3]))


@pytest.fixture(params=["from a disk", "served"])
def address(request, built):
    if request.param == "served":
        with serve(built) as served:
            yield served.url
    else:
        yield built.as_uri()


def start(page, address):
    page.set_default_timeout(WAIT)
    page.goto(f"{address}/01_one.html")
    wait_for_deck(page)


def open_speakers_window(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    says(opened.value, "#notes", "min")
    return opened.value


def says(page, where, words):
    expect(page.locator(where)).to_contain_text(words, timeout=WAIT)


def click(window, times=1, key="PageDown"):
    for _ in range(times):
        window.keyboard.press(key)


def test_the_room_sees_a_step_at_a_time_and_only_the_speaker_sees_the_answer(page, built):
    start(page, built.as_uri())
    click(page, key="Space")
    second = page.locator(".present p", has_text="second")
    expect(second).to_be_hidden()
    click(page, key="ArrowDown")
    assert page.inner_html(".options") == "<li><span>This</span></li><li><span>That</span></li>"
    expect(page.locator(".present .notes")).to_be_hidden()
    speaker = open_speakers_window(page)
    says(speaker, "#notes", "2 min Answer: That (option 2) Wait.")
    says(speaker, "#current-slide", "first")
    says(speaker, "#upcoming-slide h2", "So")
    expect(second).to_be_visible()  # opening that window has not moved the deck
    click(speaker, key=".")
    says(speaker, "#warning", "The screen is blank")
    assert page.evaluate("Reveal.isPaused()")


def test_a_clicker_goes_on_to_the_next_deck_and_everything_follows(page, address):
    faults = watch(page)
    start(page, address)
    speaker = open_speakers_window(page)
    says(speaker, "#plan", "6:00")
    click(page, key="F5")
    page.wait_for_function("document.fullscreenElement !== null")
    speaker.evaluate("clock.started -= 3600 * 1000")  # an hour goes by

    click(speaker, 4)  # that window has the focus, once it is opened
    says(speaker, "#upcoming-slide h1", "3. Three")
    click(speaker)
    says(page, ".present h1", "3. Three")
    says(speaker, "#notes", "Again.")
    says(speaker, "#plan", "15:00")  # 6 minutes, and 9
    readings = speaker.locator("#elapsed, #pace").all_inner_texts()
    minutes, late = (int(reading.split(":")[0]) for reading in readings)
    assert minutes >= 60 and minutes - late == 10
    says(speaker, "#pace", "behind")
    assert page.evaluate("document.fullscreenElement !== null")

    click(page, key="PageUp")
    expect(page.locator(".present a", has_text="on").first).to_be_visible(timeout=WAIT)
    says(speaker, "#notes", "Bye.")
    click(page)
    says(speaker, "#notes", "Again.")
    click(page, 3)  # the last deck stays on its last slide
    expect(page.locator(".present .body mjx-container")).to_be_visible(timeout=WAIT)
    expect(speaker.locator("#notes mjx-container")).to_be_visible(timeout=WAIT)

    page.wait_for_url("**#/1")
    page.reload(wait_until="commit")
    says(page, ".present h2", "Maths")
    page.locator(".present footer a").click()
    page.get_by_text("Two").click()
    says(speaker, "#notes", "For another day.")
    assert faults == []


def test_a_deck_that_cannot_be_loaded_leaves_the_slide_and_says_so(page, built):
    with serve(built) as served:
        page.route("**/03_three.html.js", lambda route: route.abort())
        start(page, served.url)
        click(page, 5)
        page.wait_for_selector(".slides[data-trouble*='cannot be loaded']")
        says(page, ".present h2", "So")
        page.unroute_all()
        click(page)
        says(page, ".present h1", "3. Three")


def test_the_speakers_window_opens_and_reloads_with_the_server_gone(page, built):
    with serve(built) as served:
        start(page, served.url)
        page.evaluate("copied")
    click(page)
    speaker = open_speakers_window(page)
    speaker.evaluate("clock.started -= 3600 * 1000")
    click(speaker, 2)
    says(speaker, "#notes", "Bye.")
    for again in (lambda: click(speaker, key="F5"), speaker.reload):
        again()
        says(speaker, "#notes", "Bye.")
        expect(speaker.locator("#elapsed")).to_have_text(re.compile(r"^6\d:"), timeout=WAIT)
        expect(speaker.locator("body")).to_have_css("display", "grid")
    says(page, ".present h2", "So")


def test_the_speakers_window_can_be_reloaded_after_the_deck_was(page, built):
    with serve(built) as served:
        start(page, served.url)
        speaker = open_speakers_window(page)
        with speaker.expect_navigation(timeout=WAIT):
            page.reload()
        speaker.reload()
        says(speaker, "#notes", "Hello.")
