"""Question banks, read back as Moodle's and Canvas's importers read them."""

import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import entropy

from courselib.datasets.bundle import NOTEBOOKS
from courselib.measures.catalogue import CATALOGUE
from tests.support.homework import contents, homework, refusal


def moodle(folder):
    return ElementTree.parse(folder / "moodle.xml").findall("question[@type='numerical']")


def canvas(folder):
    """The assessment that the package's manifest names."""
    with zipfile.ZipFile(folder / "canvas.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        file = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        return ElementTree.fromstring(package.read(file.get("href")))


def page(text):
    return BeautifulSoup(text or "", "html.parser")


def table_in(text):
    return np.array([[float(td.text) for td in tr("td")] for tr in page(text)("tr")[1:]])


def moodles_reply(question, response):
    """Its share of the marks and its feedback: those of the first answer that is near enough."""
    for answer in question.findall("answer"):
        if abs(response - float(answer.findtext("text"))) <= float(answer.findtext("tolerance")):
            return int(answer.get("fraction")), page(answer.findtext("feedback/text")).text
    return 0, ""


def canvas_accepts(item, response):
    """Its importer takes every range in an item for a right answer, whatever score that sets."""
    ends = (
        [float(end.text) for end in item.iterfind(f".//{{*}}{tag}")] for tag in ("vargte", "varlte")
    )
    return any(low <= response <= high for low, high in zip(*ends, strict=True))


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    options = [
        "--variants",
        4,
        "--measures",
        "entropy",
        "sse",
        "--seed",
        7,
        "--title",
        "I/O & <more>",
    ]
    assert homework("quiz", folder, *options) == 0
    return folder


def test_moodle_marks_the_table_that_it_shows_and_names_a_slip(bank):
    questions = moodle(bank)
    assert len({each.findtext("questiontext/text") for each in questions}) == len(questions) == 8
    for question in questions[:4]:
        counts = table_in(question.findtext("questiontext/text"))
        bits = counts.sum(axis=0) @ entropy(counts, base=2) / counts.sum()
        assert moodles_reply(question, round(bits, 3)) == (100, "")
        assert moodles_reply(question, bits + 0.006)[0] == 0
        share, feedback = moodles_reply(question, round(bits * np.log(2), 3))
        assert share == 0 and "natural logarithm" in feedback
        assert page(question.findtext("generalfeedback/text")).select(".cl-explanation table")
        assert f"{bits:.3f}" not in question.findtext("questiontext/text")


def test_moodle_keeps_each_measures_variants_in_a_category(bank):
    root = ElementTree.parse(bank / "moodle.xml").getroot()
    assert [each.get("type") for each in root] == ["category", *["numerical"] * 4] * 2
    assert root[0].findtext("category/text") == "$course$/top/I//O & <more>/Entropy"


def test_canvas_draws_one_variant_of_each_and_rewards_no_slip(bank):
    assessment = canvas(bank)
    entropies, squares = assessment.findall(".//{*}section/{*}section")
    assert (
        entropies.findtext(".//{*}selection_number") == "1" and len(squares.findall("{*}item")) == 4
    )
    for item in squares.findall("{*}item"):
        points = table_in(item.findtext("{*}presentation//{*}mattext"))
        groups = [points[points[:, 2] == j, :2] for j in (1, 2)]
        sse = sum(len(group) * group.var(axis=0).sum() for group in groups)
        assert canvas_accepts(item, round(sse, 3)) and not canvas_accepts(item, sse / 5)
        assert item.findtext(".//{*}fieldentry") == "numerical_question"
        feedback = {
            each.get("ident"): "".join(each.itertext()) for each in item.iterfind("{*}itemfeedback")
        }
        assert {each.get("linkrefid") for each in item.iterfind(".//{*}displayfeedback")} == set(
            feedback
        )
        assert "mean squared error" in feedback["general_incorrect_fb"]
        assert "cl-explanation" in feedback["general_fb"]
    names = [
        each.get("ident") for each in assessment.iter() if each.tag.endswith(("}item", "}section"))
    ]
    assert len(set(names)) == len(names)


def test_every_measure_can_be_set_and_no_slip_earns_a_mark(tmp_path):
    assert homework("quiz", tmp_path, "--variants", 1, "--seed", 1, "--measures", *CATALOGUE) == 0
    items = canvas(tmp_path).findall(".//{*}item")
    assert len(items) == len(CATALOGUE)
    for question, item in zip(moodle(tmp_path), items, strict=True):
        right, *wrong = (float(each.findtext("text")) for each in question.findall("answer"))
        assert np.isfinite(wrong).all() and canvas_accepts(item, round(right, 3))
        assert not any(
            moodles_reply(question, each)[0] or canvas_accepts(item, each) for each in wrong
        )


def test_a_seed_makes_the_same_bank_and_another_is_never_overwritten(tmp_path, capsys):
    assert homework("quiz", tmp_path, "--measures", "rand") == 0
    before, seed = contents(tmp_path), re.search(r"seed (\w+)", capsys.readouterr().out)[1]
    assert homework("quiz", tmp_path, "--measures", "rand", "--seed", seed) == 0
    assert "holds another quiz" in refusal(capsys, "quiz", tmp_path, "--measures", "rand")
    assert contents(tmp_path) == before


def test_the_question_in_the_docs_goes_into_a_quiz_and_an_exam(tmp_path):
    manual = (NOTEBOOKS.parent / "docs" / "homework.md").read_text(encoding="utf-8")
    section = manual.partition("### An exam or quiz question of your own")[2]
    own = tmp_path / "mine.py"
    own.write_text(re.search(r"```python\n(.*?)```", section, re.S)[1], encoding="utf-8")
    for action in ("quiz", "exam"):
        assert homework(action, tmp_path, "--variants", 3, "--questions", own, "--measures") == 0
    assert len(moodle(tmp_path)) == len(canvas(tmp_path).findall(".//{*}item")) == 3
    for question in moodle(tmp_path):
        x = table_in(question.findtext("questiontext/text"))[:, 0]
        assert moodles_reply(question, len(x) * x.var())[0] == 100
        assert "mean" in moodles_reply(question, x.var())[1]
    exam, key = ((tmp_path / f"{kind}_A.html").read_text("utf-8") for kind in ("exam", "key"))
    assert "1. One cluster" in exam and "The centroid is" in key and "The centroid is" not in exam


def test_an_instructors_text_stays_text(tmp_path):
    text = "Is a < b & <b>c</b> ]]> for $5?"
    parts = {"text": text, "answer": 1e-5, "within": 0, "working": text, "slips": {text: 2}}
    (tmp_path / "mine.py").write_text(f"def mine(random):\n    return {parts}", encoding="utf-8")
    assert homework("quiz", tmp_path, "--measures", "--questions", tmp_path / "mine.py") == 0
    question = moodle(tmp_path)[0]
    assert moodles_reply(question, 1e-5)[0] == 100 and moodles_reply(question, 2) == (0, text)
    shown = [each.text for each in canvas(tmp_path).iterfind(".//{*}mattext")]
    assert all(text in page(each).text for each in shown)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def q(random)", "mine.py does not run: SyntaxError"),
        ("from os.path import join", "defines no function"),
        ("def q(random): return 1 / 0", "Your question q fails: ZeroDivisionError"),
        ("def q(random): return {'text': 'Why?', 'anwser': 1}", "with 'text' and 'answer'"),
        ("def q(random): return {'text': 'Why?', 'answer': 'yes'}", "a finite number, not 'yes'"),
    ],
)
def test_a_faulty_question_is_named_and_nothing_is_written(tmp_path, code, message, capsys):
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    options = ["--measures", "--questions", tmp_path / "mine.py"]
    assert message in refusal(capsys, "quiz", tmp_path / "quiz", *options)
    assert not (tmp_path / "quiz").exists()
