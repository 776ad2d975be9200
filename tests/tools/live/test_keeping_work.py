"""Saving, copies and uploads on the live site. None of it needs Python, which is kept away."""

import json
import os

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.live import WAIT, Reader, new_reader
from tools.publish.live import pins
from tools.publish.live.server import serve
from tools.publish.sources import LESSONS

pytestmark = pytest.mark.slow
NAME, MINE = "trial.ipynb", "mine = 'Zoë’s answer'"
# Each save takes three seconds, after which Jupyter's own autosave would wait for thirty.
SLOW_STORAGE = """() => {
    const { contents } = jupyterapp.serviceManager, save = contents.save.bind(contents);
    contents.save = async (...given) => {
        window.begun = (window.begun ?? 0) + 1;
        await new Promise(resolve => setTimeout(resolve, 3000));
        return save(...given);
    };
    const wait = window.setTimeout;
    window.setTimeout = (then, delay, ...rest) => (delay > 5000 ? 0 : wait(then, delay, ...rest));
}"""
FULL_STORAGE = """() => {
    jupyterapp.serviceManager.contents.save = async () => { throw new Error("Quota exceeded") };
}"""


def notebook_of(*sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python", "display_name": "Python"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


@pytest.fixture
def published(live):
    """A short lesson, added to the shared build for one test."""
    lesson, index = live / "files" / NAME, live / "api" / "contents" / "all.json"
    before = index.read_bytes()
    listing = json.loads(before)
    listing["content"].append(listing["content"][0] | {"name": NAME, "path": NAME})
    listed = live / "bar" / "published.json"
    names = listed.read_bytes()
    listed.write_text(json.dumps([*json.loads(names), NAME]), encoding="utf-8")
    index.write_text(json.dumps(listing), encoding="utf-8")
    lesson.write_text(notebook_of("first = 1"), encoding="utf-8")
    yield lesson
    index.write_bytes(before)
    listed.write_bytes(names)
    lesson.unlink()


@pytest.fixture
def served(live, published):
    with serve(live) as running:
        yield running


@pytest.fixture
def reader(browser, served):
    """One who has written a cell of their own in the lesson."""
    with new_reader(browser, served, service_workers="block") as one:
        one.context.route(f"{pins.CDN}*", lambda route: route.abort())
        one.open(served.url, NAME)
        one.write(MINE)
        one.wait_until_saved()
        yield one


def test_a_lesson_is_started_afresh_and_a_copy_is_kept(reader):
    reader.press("Start afresh")
    reader.is_told("Your earlier work is kept")
    reader.wait_until_saved()
    assert reader.sources() == ["first = 1"]
    (copy,) = reader.copies_of(NAME)
    assert MINE in copy


def test_two_tabs_lose_nothing(reader, served):
    other = Reader(reader.context)
    other.open(served.url, NAME)
    other.write("second_tab = 2")
    other.wait_until_saved()
    reader.page.evaluate("dispatchEvent(new Event('focus'))")  # a headless tab never loses it
    reader.is_told("changed or deleted in another tab")
    reader.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    assert b"second_tab" in reader.files(NAME)[NAME]  # a tab with nothing new gives way
    reader.write("first_tab = 1")
    name, downloaded = reader.download()
    assert (name, downloaded.cells[-1].source) == (NAME, "first_tab = 1")
    reader.is_told("That version is kept")
    (copy,) = reader.copies_of(NAME)
    assert "second_tab" in copy
    expect(reader.page.locator(".jp-Dialog")).to_have_count(0)


def test_a_returning_reader_is_told_of_a_correction(reader, served, published):
    reader.open(served.url, NAME)
    expect(reader.bar.get_by_role("button", name="Start afresh")).to_be_visible(timeout=WAIT)
    expect(reader.notices).to_be_empty()

    published.write_text(notebook_of("corrected = 1"), encoding="utf-8")
    later = published.stat().st_mtime + 60  # the server tells files apart by the second
    os.utime(published, (later, later))
    reader.open(served.url, NAME)
    reader.is_told("has been corrected")
    assert MINE in reader.sources()
    reader.press("Get the new one, and keep a copy of mine")
    reader.is_told("Your earlier work is kept")
    reader.wait_until_saved()
    assert reader.sources() == ["corrected = 1"]
    assert MINE in reader.copies_of(NAME)[0]
    expect(reader.notices).not_to_contain_text("has been corrected")


def test_a_slow_save_does_not_put_off_the_next(reader, served):
    reader.page.evaluate(SLOW_STORAGE)
    reader.write("before = 1")
    reader.page.wait_for_function("window.begun")
    reader.write("during = 2")
    reader.wait_until_saved()
    reader.open(served.url, NAME)
    assert reader.sources()[-2:] == ["before = 1", "during = 2"]


def test_work_that_cannot_be_saved_says_so_and_can_be_downloaded(reader):
    reader.page.evaluate(FULL_STORAGE)
    reader.write("unsaved = 1")
    expect(reader.bar).to_contain_text("NOT SAVED", timeout=WAIT)
    reader.page.locator(".jp-Dialog .jp-Dialog-button").click()
    assert reader.download()[1].cells[-1].source == "unsaved = 1"


def test_an_upload_keeps_its_bytes_and_overwrites_nothing(reader):
    first, second = "Köln;1\r\n".encode("cp1252"), b"\0\xff"
    reader.upload("50% <b>.csv", first)
    reader.is_told('Uploaded "50_ <b>.csv"')
    reader.upload("50% <b>.csv", second)
    reader.is_told("What had that name is kept")
    assert sorted(reader.files(r"50_ .*\.csv").values()) == [second, first]

    reader.upload(NAME, b"not a notebook")
    reader.is_told("is not a notebook")
    reader.upload(NAME, notebook_of("from_home = 1").encode())
    reader.is_told("Your earlier work is kept")
    reader.wait_until_saved()
    assert reader.sources() == ["from_home = 1"]
    assert all(MINE in copy for copy in reader.copies_of(NAME)) and reader.copies_of(NAME)


def test_a_second_download_of_a_lesson_goes_back_as_that_lesson(reader):
    reader.upload(NAME.replace(".", " (1)."), notebook_of("from_home = 1").encode())
    reader.is_told("Your earlier work is kept")
    reader.wait_until_saved()
    assert reader.sources() == ["from_home = 1"]
    reader.upload("notes (1).ipynb", notebook_of("notes = 1").encode())
    reader.is_told("Open notes (1).ipynb")

    with reader.my_files() as rows:
        names = rows.locator("td:first-child").all_text_contents()
    lessons = [lesson.name for lesson in LESSONS]
    assert [name for name in names if name in lessons] == lessons
    assert names[0] == "notes (1).ipynb"
    assert names[-1].startswith(f"{NAME}Kept before an upload on ")
