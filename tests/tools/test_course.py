"""course.toml, and what a shorter or reordered course does to the lessons and the decks."""

import base64
import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from tests.support.decks import build_course, trial_course, trial_deck, write_lesson
from tools.publish.course import SourceError, read_course
from tools.publish.references import check_lessons
from tools.publish.relinking import for_students, relinked
from tools.publish.sources import COURSE, read

STEMS = ["01_one", "02_two", "03_three"]


@pytest.fixture
def folder(tmp_path):
    """Three lessons with decks, each of which ends by leading to the next."""
    for stem, following in zip(STEMS, [*STEMS[1:], None], strict=True):
        trial_deck(tmp_path, f"Next: [more]({following}.html)" if following else "End", stem=stem)
        end = f"Done. Next: [more]({following}.ipynb) has more." if following else "Done."
        write_lesson(tmp_path, stem, new_markdown_cell(end))
    return tmp_path


def published(lesson, course):
    return nbformat.reads(for_students(lesson.name, lesson.read_bytes(), course).decode(), 4)


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_the_whole_course_is_in_use_and_is_published_as_it_is():
    assert (COURSE.unused, COURSE.missing) == ([], ())
    check_lessons(COURSE)
    for lesson in COURSE.lessons:
        assert for_students(lesson.name, lesson.read_bytes()) == lesson.read_bytes(), lesson.name


@pytest.mark.parametrize("lessons", ["[3, 1]", '["03", "1"]', '["03_three", "01_one.ipynb"]'])
def test_lessons_go_by_number_or_name_and_keep_their_order(folder, lessons):
    text = f'\ufefftitle = " Données "\r\nlessons = {lessons}\r\n'  # as Notepad saves it
    (folder / "course.toml").write_text(text, encoding="utf-8", newline="")
    course = read_course(folder)
    assert (course.title, course.lecturer) == ("Données", "")
    assert [deck.stem for deck in course.decks] == ["03_three", "01_one"]
    assert course.remarks() == ["course.toml: not among its lessons, so left out: 02_two."]


def test_a_deleted_lesson_is_left_out_with_a_remark(folder):
    (folder / "notebooks" / "02_two.ipynb").unlink()
    course = trial_course(folder, [1, 2, 3])
    assert [deck.stem for deck in course.decks] == ["01_one", "03_three"]
    assert course.remarks() == ["course.toml: notebooks/ has no lesson 2, so it is left out."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"title = Mine\nlessons = [1]", "line 1.*straight quotes"),
        (b'title = "A"\nlessons = [01]', "line 2.*no leading 0"),
        (b'title = "Caf\xe9"\nlessons = [1]', "UTF-8"),
        (b'title = "A"\nlesons = [1]', "`lesons` is not one of title, lecturer, lessons"),
        (b'title = ""\nlessons = [1]', "such as title ="),
        (b'title = "A"\nlessons = "1, 2"', r"such as lessons = \["),
        (b'title = "A"\nlessons = [1.2]', r"such as lessons = \["),
        (b'title = "A"\nlessons = [1, "01"]', "listed twice"),
        (b'title = "A"\nlessons = []', "names no lesson"),
    ],
)
def test_a_slip_in_the_file_is_named(folder, text, cause):
    (folder / "course.toml").write_bytes(text)
    with pytest.raises(SourceError, match=f"^course.toml: .*{cause}"):
        read_course(folder)


def test_a_number_that_two_lessons_share_is_refused(folder):
    write_lesson(folder, "02_mine")
    with pytest.raises(SourceError, match='could be "02_mine" and "02_two"'):
        trial_course(folder, [2])
    assert trial_course(folder, ["02_mine"]).lessons[0].stem == "02_mine"


def test_a_link_to_a_lesson_left_out_becomes_its_words(folder):
    course = trial_course(folder, [1, 3])
    kept = "[a](01_one.ipynb) [b](https://example.org/02_two.ipynb) [c](02_tow.ipynb)"
    assert relinked(kept, course) == kept
    assert relinked("[*F* [1]](../notebooks/02_two.ipynb#F-(beta)).", course) == "*F* [1]."
    assert relinked("[deleted](04_mdl.ipynb)", course) == "deleted"
    table = "| [2. Two](02_two.ipynb) | x |\n| [Term](02_two.ipynb#T) | y |\n"
    assert relinked(table, course) == "| Term | y |\n"


@pytest.mark.parametrize("end", ["", "\n", "\n\nThe end."])
def test_a_part_that_is_left_out_leaves_no_empty_table(folder, end):
    part = "**Part {0}**\n\n| Lesson | Asks |\n|:--|:--|\n| [{0}. It]({1}.ipynb) | x |"
    one, two = part.format(1, "01_one"), part.format(2, "02_two")
    course = trial_course(folder, [1, 3])
    assert relinked(f"{one}\n\n{two}{end}", course).split() == f"{one}{end}".split()
    assert relinked(f"{two}\n\n{one}{end}", course) == f"{one}{end}"


@pytest.mark.parametrize(
    ("lessons", "end", "onward"),
    [
        ([1, 2, 3], "Done. Next: [more](02_two.ipynb) has more.", "02_two.html"),
        ([1, 3], "Done. Next: [3. Three](03_three.ipynb).", "03_three.html"),
        ([1, 3, 2], "Done. Next: [3. Three](03_three.ipynb).", "03_three.html"),
        ([2, 1], "Done.", ""),
        ([1], "Done.", ""),
    ],
)
def test_next_means_the_next_in_this_course(folder, lessons, end, onward):
    course = trial_course(folder, lessons)
    assert published(folder / "notebooks" / "01_one.ipynb", course).cells[-1].source == end
    deck = parsed(build_course(course) / "01_one.html")
    assert deck.select_one(".slides")["data-onward"] == onward
    assert "".join(link["href"] for link in deck.select(".body a")) == onward


def test_the_title_and_the_lecturer_stay_text(folder):
    built = build_course(trial_course(folder, [3, 1], "<b>R&D</b>", "<Name>"))
    contents = parsed(built / "index.html")
    assert contents.title.text == contents.h1.text == "<b>R&D</b>"
    assert contents.select_one(".lecturer").text == "<Name>"
    assert [link.text for link in contents.select("nav a")] == ["3 Three", "1 One"]
    assert parsed(built / "01_one.html").footer.a.text == "<b>R&D</b> · <Name>"


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("[a](02_tow.ipynb)", "02_tow.ipynb is not there"),
        ("[a](02_two.ipynb#Gone)", "names no heading of 02_two.ipynb"),
        ("[a](#Gone)", "names no heading of 01_one.ipynb"),
        ("![](mine.png)", "mine.png is not there"),
    ],
)
def test_a_broken_reference_in_a_lesson_is_named_with_its_line(folder, link, cause):
    sound = "[b](03_three.ipynb#Left-out) [c](#1.-One) `[d](code)` [e](https://example.org)"
    lesson = write_lesson(folder, "01_one", new_markdown_cell(f"{sound}\n\n{link}"))
    lines = lesson.read_text(encoding="utf-8").splitlines()
    (line,) = [number for number, text in enumerate(lines, 1) if link in text]
    where = rf"^notebooks/01_one.ipynb, line {line} \(cell 2\)"
    with pytest.raises(SourceError, match=rf"{where}: [^\n]*{cause}[^\n]*$"):
        check_lessons(trial_course(folder, [1, 2]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"cells": [,', "not a notebook.*line 2"),
        (nbformat.writes(nbformat.v4.new_notebook()), 'starts with Markdown such as "# 1. '),
    ],
    ids=["damaged", "empty"],
)
def test_a_file_that_is_no_lesson_is_named(folder, text, cause):
    (folder / "notebooks" / "01_one.ipynb").write_text(text, encoding="utf-8")
    with pytest.raises(SourceError, match=f"^notebooks/01_one.ipynb.*{cause}"):
        check_lessons(trial_course(folder, [1]))


def test_a_lesson_from_colab_gets_ids_and_takes_its_pictures_along(folder):
    (folder / "notebooks" / "my plot.png").write_bytes(b"file")
    pasted = {"image.png": {"image/png": base64.b64encode(b"pasted").decode()}}
    source = "# 1. One\n\n![](my%20plot.png) ![](attachment:image.png)"
    cell = {"cell_type": "markdown", "metadata": {}, "source": source, "attachments": pasted}
    lesson = folder / "notebooks" / "01_one.ipynb"
    notebook = {"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [cell]}
    lesson.write_text(json.dumps(notebook), encoding="utf-8")
    course = trial_course(folder, [1])
    check_lessons(course)
    (copy,) = published(lesson, course).cells
    assert copy.id == read(lesson).cells[0].id == "cell-1"
    assert "(data:image/png;base64,ZmlsZQ==) ![](data:image/png;base64,cGFzdGVk)" in copy.source
