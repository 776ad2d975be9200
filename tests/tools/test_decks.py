"""What the course's decks say, and the plan that is made of them."""

import re
from functools import cache
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

import courselib as cl
from tools.publish.sources import DECKS, LESSONS, ROOT
from tools.publish.wording import OPTION, read_deck

BRIEFING = "10_your_own_data"
ALONE = {12, 15}
MOST_WORDS = 40
each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
slides_of = cache(read_deck)


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def prose(slide):
    """Its words, apart from its heading, tables and formulas, and what it repeats of a vote."""
    body = parsed(" ".join([slide.body, *slide.options]))
    for part in body.select("table, .badge, [data-answers]"):
        part.decompose()
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$", "", body.get_text(" "), flags=re.DOTALL)
    return re.findall(r"[^\W\d][\w'’-]*", text)


def deck_of(lesson):
    return slides_of(next(deck for deck in DECKS if int(deck.stem[:2]) == lesson))


def test_every_lesson_has_a_deck_but_those_that_a_student_does_alone():
    lectured = [lesson.stem for lesson in LESSONS if int(lesson.stem[:2]) not in ALONE]
    assert [deck.stem for deck in DECKS] == lectured


@each_deck
def test_every_vote_is_answered_on_a_later_slide(deck):
    slides = slides_of(deck)
    for position, vote in enumerate(slides):
        if vote.options:
            later = parsed(" ".join(slide.body for slide in slides[position + 1 :]))
            answers = [one.text for one in later.select(f'[data-answers="{position}"]')]
            assert answers == [parsed(vote.options[vote.answer]).text], vote.heading


@each_deck
def test_a_deck_is_short_and_so_is_each_slide(deck):
    slides = slides_of(deck)
    assert 15 <= len(slides) <= 24 or deck.stem == BRIEFING
    assert len({slide.heading for slide in slides}) == len(slides)
    assert [slide.heading for slide in slides if len(prose(slide)) > MOST_WORDS] == []


@each_deck
def test_the_speaker_has_the_minutes_the_words_and_the_answers(deck):
    for slide in slides_of(deck):
        assert slide.minutes and slide.notes, slide.heading
        if slide.options:
            assert slide.answer is not None and len(slide.options) > 1, slide.heading
            assert not parsed(slide.body).select(".fragment, .marked, .widget"), slide.heading
        elif parsed(slide.body).select(".fragment, .widget"):
            assert "Expect" in slide.notes, slide.heading


@each_deck
def test_no_result_is_typed(deck):
    """A number with two decimals or more is a result, unless it is an option of a vote."""
    wording = re.sub(r"<<.*?>>|<%.*?%>", "", deck.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert re.findall(r"\d\.\d\d+", OPTION.sub("", wording)) == []


@each_deck
def test_the_room_hears_of_no_slides_that_it_cannot_see(deck):
    shown = " ".join(slide.heading + slide.body for slide in slides_of(deck))
    assert not re.search(r"✓|✗|slides|[Tt]he slide", parsed(shown).text)


@pytest.mark.parametrize(
    ("lesson", "numbers"),
    {
        2: "12.026 14.662 14.840 16.051 16.493 17.748 19.012",
        3: "0.3337 3.336",
        4: "8.78 25.57 37.08 114.65 151.73 186.20 197.03 217.03 173.19",
        5: "0.85 0.80 0.70 0.60",
        6: "1.00 0.73 0.60 0.82 0.70 0.68",
        7: "0.878 0.869",
    }.items(),
)
def test_the_chapters_headline_numbers_are_shown(lesson, numbers):
    deck = parsed(" ".join(f"{s.heading} {s.body}" for s in deck_of(lesson)))
    text = " ".join([deck.get_text(" "), *(figure["alt"] for figure in deck.select(".figure"))])
    shown = [float(number) for number in re.findall(r"\d+\.\d+", text)]
    for number in numbers.split():
        unit = 10 ** -len(number.partition(".")[2])
        assert any(abs(float(number) - found) < 0.6 * unit for found in shown), number


def test_the_attributes_of_lesson_4s_vote_help_twice_and_then_hurt_twice():
    (task,) = [slide for slide in deck_of(4) if parsed(slide.body).select(".widget")]
    terms = ["science", "research", *(term.text for term in parsed(task.body).select("strong"))]
    pages = cl.load_departments().binary
    bits = [
        cl.mdl(pages, cl.hypothesis(pages, terms[:n]).clusters, n_labels=2) for n in range(2, 7)
    ]
    assert [after < before for before, after in pairwise(bits)] == [True, True, False, False]


def test_the_plan_has_the_decks_minutes_and_votes():
    plan = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    planned = {}
    for minutes, table in re.findall(r"^### .*\((\d+) minutes\)\n\n((?:\|.*\n)+)", plan, re.M):
        rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]
        for lesson, length, slide, vote, _ in rows:
            if lesson:
                votes = []
                planned[int(re.search(r"\d+", lesson)[0])] = float(length), votes
            if vote:
                votes.append((int(slide), vote.replace("*", "")))
        assert sum(float(row[1] or 0) for row in rows) == int(minutes) <= 75

    assert planned == {
        int(deck.stem[:2]): (
            sum(slide.minutes for slide in slides_of(deck)),
            [(n, s.heading.striptags()) for n, s in enumerate(slides_of(deck), 1) if s.options],
        )
        for deck in DECKS
    }
