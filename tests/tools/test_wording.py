"""The decks' format, on a small lesson of our own."""

import re
from urllib.parse import unquote

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook, new_output

import courselib as cl
from tests.support.decks import displayed, trial_deck
from tools.publish import slides
from tools.publish.quoting import Outputs
from tools.publish.wording import DeckError, read_deck

PRINTED = """\
k2: k-means 14.662, tree 14.840
k3: k-means 16.051, tree 16.493
log2(220) + 1 = 8.78136 bits
L = -64.669553 over 524,287 splits
moved: <Justice> & Theatre
"""
CELLS = {
    "printed": new_output("stream", text=PRINTED),
    "shares": displayed(
        cl.show(pd.DataFrame({"A": [0.125, 1.0], "B": [0.5, -2.0]}, index=["x", "<y>"]))
    ),
    "compared": displayed(cl.beside_slides({"A": 11 / 20, "B": 9 / 20}, "P({})")),
    "working": displayed(cl.explain(cl.f_measure(list("aab"), list("uvv")))),
}


@pytest.fixture
def read(tmp_path):
    return lambda text: read_deck(trial_deck(tmp_path, text, CELLS))


@pytest.fixture
def body(read):
    return lambda text: BeautifulSoup(read(text)[0].body, "html.parser")


def paragraphs(slide):
    return [one.text for one in BeautifulSoup(slide.body, "html.parser").select("p")]


def rows(body):
    return [[cell.text for cell in row] for row in body.select("tr")]


@pytest.mark.parametrize(
    ("quotation", "shown"),
    [
        ('number("printed", "k3", "tree")', "16.493"),
        ('number("printed", "k2", "tree")', "14.840"),
        ('number("printed", "+ 1 =") | round(2)', "8.78"),
        ('number("printed", "k2", "tree") | round(6)', "14.840"),
        ('number("printed", "L")', "−64.669553"),
        ('number("printed", "over")', "524,287"),
        ('number("printed", "k2", "tree") - number("printed", "k2", "k-means")', "0.178"),
        ('words("printed", "moved")', "<Justice> & Theatre"),
        ('entry("shares", "<y>", "B")', "−2.000"),
        ('entry("compared", "P(A)", "computed (slides)")', "0.5500"),
        ('number("compared", "P(B)", "(")', "0.45"),
        ('entry("working", "a", "v", step=1)', "1"),
        ('entry("working", "a", "u", step=3)', "0.5000"),
    ],
)
def test_a_quotation_is_what_the_lesson_shows(body, quotation, shown):
    assert body(f"It is << {quotation} >>").text == f"It is {shown}"


def test_a_table_is_cut_down_renamed_rounded_and_turned(body):
    whole = body('<< table("shares") >>')
    assert rows(whole) == [["", "A", "B"], ["x", "0.125", "0.500"], ["<y>", "1.000", "−2.000"]]
    cut = body('<< table("shares", ["<y>"], {"B": "second"}, corner="row", places=1) >>')
    assert rows(cut) == [["row", "second"], ["<y>", "−2.0"]]
    turned = body('<< table("shares", columns=["B"], turn=true) >>')
    assert rows(turned) == [["", "x", "<y>"], ["B", "0.500", "−2.000"]]


def test_the_lessons_marks_stay_unless_the_slide_has_its_own(body):
    def marked(options):
        return [cell.text for cell in body(f'<< table("working", {options}) >>').select(".marked")]

    assert marked("step=4") == ["0.6667", "0.6667"]
    assert marked("step=4, mark=[]") == []
    assert marked('step=4, mark=[("a", "v")]') == ["0.5000"]


def test_steps_come_in_the_order_in_which_they_are_written(body):
    page = body('<< table("shares", later=["B"]) >>\n\n|||\n\nfirst\n\n. . .\n\nthen\n\nand')
    steps = [(part.text, part["data-fragment-index"]) for part in page.select(".fragment")]
    assert steps == [("B", "0"), ("0.500", "0"), ("−2.000", "0"), ("then", "1"), ("and", "1")]
    assert len(page.select(".column")) == 2


def test_a_vote_keeps_its_answer_and_notes_out_of_its_body(read):
    title, vote = read("## Which?\n\nLook.\n\n- [ ] One\n- [x] *Two*\n\nNotes (1.5 min): Wait.")
    assert title.heading == "0. Trial"
    assert (vote.options, vote.answer, vote.minutes) == (["One", "<em>Two</em>"], 1, 1.5)
    assert vote.body.striptags() == "Look."
    assert vote.notes.striptags() == "Wait."


@pytest.mark.parametrize("start", ["Notes:", "notes (2 minutes):", "Notes(a minute) :"])
def test_notes_and_ticks_stay_off_the_slide_however_they_are_typed(read, start):
    _, vote = read(f"\ufeff## Which?\r\n\r\n* [ ] One\r\n* [X] Two\r\n\r\n{start} Wait.")
    assert (vote.body.striptags(), vote.answer, vote.notes.striptags()) == ("", 1, "Wait.")


def test_an_answer_is_quoted_with_its_own_question():
    cells = {
        "earlier": "1. One?\n2. Two?\n\n<details>\n\n1. Yes.\n2. No.",
        "task": "1. Which way does it go?\n2. Does it stop?",
        "answers": "<summary>Answers</summary>\n\n1. It *falls*.\n2. Never.",
        "unasked": "1. Alone.",
    }
    outputs = Outputs(new_notebook(cells=[new_markdown_cell(cells[id], id=id) for id in cells]))

    def quoted(cell, label):
        return re.findall(r":\*\* (.*)", outputs.answer(cell, label))

    assert quoted("answers", "falls") == ["Which way does it go?", "It *falls*."]
    assert quoted("answers", "stop") == ["Does it stop?", "Never."]
    assert quoted("earlier", "No") == ["Two?", "No."]
    for cell, label, cause in [
        ("answers", "rises", "0 questions or answers with 'rises'"),
        ("answers", "it ", "2 questions or answers"),
        ("unasked", "Alone", "as many questions"),
        ("gone", "falls", "no Markdown cell 'gone'"),
    ]:
        with pytest.raises(LookupError, match=cause):
            outputs.answer(cell, label)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ('<< figure("gone") >>', "no cell 'gone' with an output. It has printed, shares"),
        ('<< figure("shares") >>', "shares shows 0 figures"),
        ('<< widget("shares") >>', "shares shows 0 widgets"),
        ('<< number("printed", "k4") >>', "0 lines with .*\nk2: k-means"),
        ('<< number("printed", "k-mean") >>', "0 lines"),
        ('<< number("printed", "tree") >>', "2 lines"),
        ('<< number("printed", "moved") >>', "no number"),
        ('<< entry("shares", "z", "A") >>', "0 tables with the rows .'z'."),
        ('<< entry("working", "a", "u") >>', "4 tables"),
        ('<< table("shares", mark=["C"]) >>', "no row, column or entry 'C'"),
        ('<< table("shares", colour="red") >>', "colour"),
        ('<< entry("shares", "x", "A") | round(2) >>', "0.125 could round either way"),
        ("<< total >>", "'total' is undefined"),
        ('<< number("printed", >>', "unexpected"),
    ],
)
def test_a_quotation_that_is_gone_or_unclear_is_an_error(read, mistake, cause):
    with pytest.raises(DeckError, match=f"00_trial.md, line 3: .*{cause}"):
        read(f"## A slide\n\n{mistake}\n")


def test_such_an_error_fails_the_build(tmp_path):
    with pytest.raises(SystemExit, match="line 1: the lesson has no cell 'gone'"):
        slides.build(tmp_path / "built", [trial_deck(tmp_path, '<< table("gone") >>', CELLS)])


@pytest.mark.parametrize(
    ("text", "maths"),
    [
        ("$5 and $10", []),
        ("from 5$ to 10$, or $5-$10", []),
        (r"\$x\$ and `$HOME/$USER`", []),
        ("$5, so $2x$ is $10", ["$2x$"]),
        ("$5\n\nand 10$", []),
        ("$a_1$ and $$ b_1 *c* $$", ["$a_1$", "$$ b_1 *c* $$"]),
    ],
)
def test_money_is_not_maths(body, text, maths):
    """MathJax pairs dollars within a run of text, and passes over code."""
    page = body(text)
    runs = [run for run in page.find_all(string=True) if run.parent.name != "code"]
    assert [found for run in runs for found in re.findall(r"\$+[^$]+\$+", run)] == maths
    assert page.text.count("$") == text.count("$")


@pytest.mark.parametrize(
    ("quotation", "dollars"),
    [('words("text", "cost")', 4), ('entry("table", "a", "b")', 2), ('table("table")', 2)],
)
def test_dollars_in_a_lessons_output_are_never_maths(tmp_path, quotation, dollars):
    outputs = {
        "text": new_output("stream", text="cost $5 and $10, or $a and b$\n"),
        "table": displayed(cl.show(pd.DataFrame({"b": ["$5 and $10"]}, index=["a"]))),
    }
    (slide,) = read_deck(trial_deck(tmp_path, f"<< {quotation} >>", outputs))
    page = BeautifulSoup(slide.body, "html.parser")
    assert "$5 and $10" in page.text
    assert [run for run in page.find_all(string=True) if "$" in run] == ["$"] * dollars


def test_an_answer_shows_the_ticked_option_of_the_latest_open_vote(read):
    votes = "## A?\n\n- [x] *Yes*\n- [ ] No\n\n## B?\n\n- [ ] One\n- [x] Two\n\n"
    _, first, second, answer = read(f"{votes}## So\n\nSee.\nAnswer: by a hair.")
    assert paragraphs(answer) == ["See.", "Vote, slide 3 Two: by a hair."]
    assert (first.is_open_vote, second.is_open_vote) == (True, False)
    *_, both, none = read(f"{votes}## So\n\nAnswer:\n\nAnswer: It is.\n\n## Sum\n\nAnswer: 42")
    assert paragraphs(both) == ["Vote, slide 3 Two", "Vote, slide 2 Yes. It is."]
    assert none.body.striptags() == "Answer: 42"


def test_a_vote_that_only_the_notes_answer_gets_a_warning(tmp_path, capsys):
    text = "<% set a = 1 -%>\n\n\n## A?\n\n- [x] Yes\n- [ ] No\n\n## B\n\nNotes: Say.\nAnswer: yes"
    slides.build(tmp_path / "built", [trial_deck(tmp_path, text)])
    assert capsys.readouterr().err.startswith("decks/00_trial.md, line 4: no later slide answers")


@pytest.mark.parametrize(
    "picture",
    ["![](my%20own.JPG)", "![A](my own.JPG)", "![](../decks/my own.JPG)", '<img src="my own.JPG">'],
)
def test_a_lecturers_picture_goes_into_the_page(tmp_path, body, picture):
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "my own.JPG").write_bytes(b"photo")
    (image,) = body(f"Look:\n\n{picture}").select(".column > img.figure")
    assert image["src"] == "data:image/jpeg;base64,cGhvdG8="


def test_a_linked_file_goes_along_with_the_deck(tmp_path):
    deck = trial_deck(tmp_path, "[paper](a%20paper.pdf) [web](https://example.org) [on](#/1)")
    (deck.parent / "a paper.pdf").write_bytes(b"words")
    slides.build(tmp_path / "built", [deck])
    page = BeautifulSoup((tmp_path / "built" / "00_trial.html").read_bytes(), "html.parser")
    paper, *others = (link["href"] for link in page.select(".body a"))
    assert (tmp_path / "built" / unquote(paper)).read_bytes() == b"words"
    assert others == ["https://example.org", "#/1"]


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("![](gone.png)", "gone.png is not there, seen from decks/"),
        ("![](photo.png)", "photo.png is not there, seen from decks/, though Photo.heic is"),
        ("![](Photo.heic)", "Photo.heic is no picture for a browser"),
        ("[on](05_clases.html)", "05_clases.html is not there"),
        ("Notes: see [this](gone.pdf)", "gone.pdf is not there"),
    ],
)
def test_a_broken_reference_is_an_error_with_its_line(tmp_path, read, reference, cause):
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "Photo.heic").touch()
    with pytest.raises(DeckError, match=f"^decks/00_trial.md, line 7: {cause}"):
        read(f"<% for n in range(9) %>\n## Slide << n >>\n<% endfor %>\n## Mine\n\n\n{reference}\n")


def test_a_deck_in_another_encoding_is_named(tmp_path):
    deck = trial_deck(tmp_path, "")
    deck.write_bytes("\n## Café".encode("cp1252"))
    with pytest.raises(DeckError, match="line 2: save the file as UTF-8"):
        read_deck(deck)
