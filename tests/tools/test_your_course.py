"""docs/your-course.md, followed in a copy of the repository, with the page's own examples."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import parse_qs, urljoin, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from pypdf import PdfReader

from tests.support.decks import write_lesson
from tools.publish.sources import LESSONS, ROOT

pytestmark = pytest.mark.slow
GUIDE = (ROOT / "docs" / "your-course.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL))
TITLE, LECTURER, MINE = "Judging clusters", "Your Name", "20_my_lesson"
KEPT = [lesson.stem for lesson in LESSONS if int(lesson.stem[:2]) in (1, 2, 5, 6, 7)]
IN_USE = [*KEPT, MINE]
LEFT_OUT = "|".join(lesson.stem for lesson in LESSONS if lesson.stem not in KEPT)


def run(fork, *arguments, **variables):
    env = os.environ | {"PYTHONPATH": str(fork)} | variables
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=fork, env=env, capture_output=True, errors="replace")


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def copy_of_the_repository(folder):
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "pyodide")
    return shutil.copytree(ROOT, folder / "my fork", ignore=unwanted)


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    fork = copy_of_the_repository(tmp_path_factory.mktemp("fork"))
    (fork / "course.toml").write_text(EXAMPLES["toml"].replace("7]", "7, 20]"), encoding="utf-8")
    for number in ("04", "09", "10", "12"):  # the others that are left out stay in their folders
        next(fork.glob(f"notebooks/{number}_*.ipynb")).unlink()

    for folder in ("decks", "notebooks"):
        Image.new("RGB", (1601, 1200), "teal").save(fork / folder / "mine.png")
    with (fork / "decks" / "05_classes_to_clusters.md").open("a", encoding="utf-8") as deck:
        deck.write("\n" + EXAMPLES["markdown"])

    prose = new_markdown_cell("![A picture](mine.png) As in [lesson 1](01_approaches.ipynb).")
    lesson = write_lesson(fork, MINE, prose, new_code_cell('print("total", 6 * 7)', id="sum"))
    assert run(fork, "tools/refresh.py", lesson).returncode == 0
    wording = '## It is << number("sum", "total") >>\n\nGood.\n\n## Too much\n\n' + "word " * 600
    (fork / "decks" / f"{MINE}.md").write_text(wording, encoding="utf-8")
    return fork


@pytest.fixture(scope="module")
def published(fork):
    done = run(fork, "-m", "tools.publish.site", CHROMIUM="no browser")
    assert done.returncode == 0, done.stderr
    return fork / "build" / "site"


def test_the_site_has_the_title_the_name_and_those_lessons(published):
    front = parsed(published / "index.html")
    assert (
        front.title.text.count(TITLE) and front.select_one(".sidebar-brand").text.strip() == TITLE
    )
    assert front.article.h1.text.startswith(TITLE) and front.article.p.text == LECTURER
    listed = [a["href"] for a in front.select(".sidebar-tree a[href^=notebooks]")]
    assert listed == [f"notebooks/{stem}.html" for stem in IN_USE]
    for folder, suffix in {"notebooks": "html", "slides": "html", "live/files": "ipynb"}.items():
        assert sorted(path.stem for path in published.glob(f"{folder}/[0-9]*.{suffix}")) == IN_USE
    settings = json.loads((published / "live" / "jupyter-lite.json").read_bytes())
    assert settings["jupyter-config-data"]["appName"] == TITLE
    mine = parsed(published / "notebooks" / f"{MINE}.html").article
    assert "total 42" in mine.text and mine.find("img", alt="A picture")
    glossary = parsed(published / "docs" / "glossary.html").article.text
    assert "Centroid" in glossary and "Acuity" not in glossary


def test_no_link_leads_to_a_lesson_left_out_or_to_nothing(published):
    for page in published.rglob("*.html"):
        if page.is_relative_to(published / "live"):
            continue
        for link in parsed(page).select("a[href], img[src]"):
            address = urlsplit(urljoin(page.as_uri(), link.get("href") or link["src"]))
            if address.scheme == "file":
                assert not re.search(LEFT_OUT, address.geturl()), page
                assert os.path.isfile(url2pathname(address.path)), (page, link)  # noqa: PTH113
                for name in parse_qs(address.query).get("path", []):
                    assert (published / "live" / "files" / name).is_file()
    for notebook in published.glob("live/files/*.ipynb"):
        prose = "\n".join(cell.source for cell in nbformat.read(notebook, 4).cells)
        assert not re.search(rf"\]\((?:{LEFT_OUT}|mine.png)", prose), notebook.name
    second = (published / "live" / "files" / f"{KEPT[1]}.ipynb").read_text(encoding="utf-8")
    assert re.search(rf"Next: \[.*\]\({KEPT[2]}.ipynb\)", second)


def test_the_handouts_follow_and_name_the_slide_that_overflows(browser, fork):
    done = run(fork, "-m", "tools.publish.handouts")
    assert done.returncode == 0, done.stderr
    (warning,) = re.findall(r"^decks/\S+, line.*", done.stderr, re.MULTILINE)
    assert warning.startswith(f"decks/{MINE}.md, line 5: slide 3 overflows")
    handouts = sorted((fork / "build" / "handouts").iterdir())
    assert [pdf.stem for pdf in handouts] == IN_USE
    first, *_, added = PdfReader(handouts[2]).pages
    assert f"{TITLE} · {LECTURER}" in first.extract_text()
    assert "between $5 and $10 a visit" in added.extract_text()
    assert [image.image.size for image in added.images] == [(1601, 1200)]
    assert "It is 42" in PdfReader(handouts[-1]).pages[1].extract_text()


def test_only_a_link_to_nothing_fails_the_pages_and_a_title_stays_text(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    (tmp_path / "docs").mkdir()
    title = "<i>R&D</i> *at* $5 and $10"
    (tmp_path / "course.toml").write_text(f'title = "{title}"\nlessons = [20]', encoding="utf-8")
    lesson = write_lesson(tmp_path, MINE)  # it has no code, and the course has no glossary
    (tmp_path / "notebooks" / "homework").mkdir()
    shutil.copy(lesson, tmp_path / "notebooks" / "homework" / "hw.ipynb")
    links = "[a](../notebooks/homework/) [b](../notebooks/homework/hw.ipynb) [c](gone.md)"
    links += " [d](../notebooks/04_mdl.ipynb)"
    for name, text in {"README.md": "", "docs/links.md": links}.items():
        (tmp_path / name).write_text(f"# Page\n\n{text}\n", encoding="utf-8")
    pages_alone = "from tools.publish.site.pages import *; exit(not build_pages(Path('out'), 0))"
    done = run(tmp_path, "-c", pages_alone, PYTHONPATH=str(ROOT))
    assert done.returncode == 1
    (warning,) = re.findall(".*WARNING.*", done.stderr)
    assert "links.md:3" in warning and "gone.md" in warning
    front = parsed(tmp_path / "out" / "README.html")
    assert front.select_one(".sidebar-brand").text.strip() == title
    assert front.article.h1.text.startswith(title) and title in front.title.text
