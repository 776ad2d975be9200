"""The site, built as `make site` builds it, and read from the disk."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from courselib.measures.catalogue import CATALOGUE
from tests.support.lessons import LESSONS, read
from tests.support.pages import raw_latex, watch, widget_cells, widget_reprs
from tools.browser import PATIENCE
from tools.publish import measures

ROOT = LESSONS[0].parents[1]
SOURCES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def build(root, folder):
    command = [sys.executable, "-m", "tools.publish.site", folder]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "html"
    result = build(ROOT, folder)
    assert result.returncode == 0, result.stderr
    return folder


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def exists(address):
    parts = urlsplit(address)
    path = Path(url2pathname(parts.path))
    return path.is_file() and (not parts.fragment or parsed(path).find(id=parts.fragment))


@pytest.mark.parametrize("source", [*SOURCES, *LESSONS], ids=lambda p: str(p.relative_to(ROOT)))
def test_a_page_is_whole_and_asks_nothing_of_another_host(page, site, source):
    faults = watch(page)
    page.goto((site / source.relative_to(ROOT).with_suffix(".html")).as_uri())
    page.evaluate("async () => { await window.MathJax?.startup.promise }")
    assert raw_latex(page.locator("article")) == []
    assert widget_reprs(page) == []
    assert page.evaluate("[...document.images].filter(i => !i.naturalWidth).map(i => i.alt)") == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    links = page.evaluate("[...document.links].map(link => link.href)")
    assert [link for link in links if not link.startswith("https:") and not exists(link)] == []
    if source in LESSONS:
        stills = page.locator("img[src^='data:image/svg']")
        assert stills.count() == len(widget_cells(read(source)))
    assert faults == []


def test_the_front_page_is_the_readme_and_leads_to_every_page(site):
    front = site / "index.html"
    heading = SOURCES[0].read_text(encoding="utf-8").splitlines()[0]
    assert parsed(front).select_one("article h1").get_text().startswith(heading.removeprefix("# "))
    listed = {urljoin(front.as_uri(), a["href"]) for a in parsed(front).select(".sidebar-tree a")}
    pages = [site / path.relative_to(ROOT).with_suffix(".html") for path in SOURCES[1:] + LESSONS]
    assert listed == {path.as_uri() for path in pages}


def test_search_finds_a_lesson(page, site):
    page.goto((site / "index.html").as_uri())
    page.get_by_placeholder("Search").fill("Occam")
    page.keyboard.press("Enter")
    found = page.locator("#search-results a[href*='04_mdl']")
    expect(found.first).to_be_visible(timeout=PATIENCE * 1000)


def test_the_reference_draws_a_formula_for_every_measure(page, site):
    page.goto((site / "docs" / "measures.html").as_uri())
    expect(page.locator("section:has(> h3) mjx-container[display]")).to_have_count(len(CATALOGUE))
    silhouette = page.locator("#silhouette")
    for fact in ["−1 to 1; higher is better", "silhouette_score", "lesson 8"]:
        expect(silhouette).to_contain_text(fact)


def test_the_stored_reference_is_the_catalogue_of_today():
    assert measures.PAGE.read_text(encoding="utf-8") == measures.text(), "use `make refresh`"


def test_only_a_link_to_nothing_fails_the_build(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    (tmp_path / "notebooks" / "homework").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    (tmp_path / "data").mkdir()
    shutil.copy(LESSONS[0], tmp_path / "notebooks" / "homework" / "hw.ipynb")
    links = "[a](../notebooks/homework/) [b](../notebooks/homework/hw.ipynb) [c](gone.md)"
    pages = {"README.md": "", "data/README.md": "", "docs/links.md": links}
    for name, text in pages.items():
        (tmp_path / name).write_text(f"# Page\n\n{text}\n", encoding="utf-8")
    result = build(tmp_path, tmp_path / "build" / "site")
    assert result.returncode == 1
    assert "gone.md" in result.stderr and "homework" not in result.stderr
