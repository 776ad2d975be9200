"""The four templates as teaching material, and the checks that they make on an answer."""

import dis
import itertools
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import courselib as cl
from courselib.cli import main
from courselib.homework import Sheet
from courselib.homework.sheet import NotAccepted
from tests.support.homework import TEMPLATES, blanks, cell, numbers_of, read, run_here, secret_lines

QUESTIONS = ["q1", "q2", "q3", "q4"]
CELLS = [f"{question}-{part}" for question in QUESTIONS for part in ("answer", "test")]


@pytest.fixture(params=TEMPLATES)
def template(request):
    return read(TEMPLATES[request.param])


@pytest.fixture
def sheet():
    return Sheet("classes", "s001", seed="spring")


def function_name(template):
    return re.match(r"def (\w+)", cell(template, "q4-answer").source)[1]


def test_a_template_is_worth_what_it_says(template):
    text = "\n".join(each.source for each in template.cells)
    about = [each.metadata.get("nbgrader", {}) for each in template.cells]
    points = [each["points"] for each in about if each.get("grade")]
    assert points == list(map(int, re.findall(r"\((\d) points\)", text)))
    assert f"there are {sum(points)} points" in text
    assert cell(template, "q5-text").source.count("\n| 1 |") == points[-1]


def test_the_stated_tolerance_is_the_one_applied(template):
    stated = None
    for question in QUESTIONS[:3]:
        said = re.search(r"within ([\d.]+) count", cell(template, f"{question}-text").source)
        stated = said[1] if said else stated
        assert re.search(r"within=([\d.]+)", cell(template, f"{question}-test").source)[1] == stated


def test_the_model_solutions_agree_with_courselib(template):
    for student in ["s001", "s002", "s003", "s004", "s005"]:
        variables = run_here(template, student, *CELLS)  # a hidden test raises if they do not
        assert callable(variables[function_name(template)])


def test_hidden_tests_leave_the_students_variables_alone(template):
    for question in QUESTIONS:
        hidden = cell(template, f"{question}-test").source.partition("BEGIN HIDDEN TESTS\n")[2]
        steps = dis.get_instructions(hidden)
        assigned = [step.argval for step in steps if step.opname == "STORE_NAME"]
        assert hidden and [name for name in assigned if not name.startswith("_")] == []


def test_every_number_is_checked(template):
    for question, right in numbers_of(template, "s001").items():
        for name in blanks(template, question):
            with pytest.raises(NotAccepted, match=rf"Not right for your data: {name}\.$"):
                run_here(template, "s001", f"{question}-test", **right | {name: right[name] + 0.03})


def test_numbers_from_a_classmate_rarely_fit(template):
    everyone = [numbers_of(template, f"s{number:03}") for number in range(50)]
    for question in QUESTIONS[:3]:
        within = float(re.search(r"within=([\d.]+)", cell(template, f"{question}-test").source)[1])
        answers = [np.array(list(numbers[question].values())) for numbers in everyone]
        fits = [(abs(a - b) <= within).all() for a, b in itertools.combinations(answers, 2)]
        assert np.mean(fits) < 1 / 200


def test_a_function_that_only_knows_the_example_fails(template):
    example = cell(template, "q4-test").source.partition("### BEGIN")[0]
    gives = eval(re.search(r"gives=(.*)\)", example)[1], run_here(template, "s001"))
    with pytest.raises(NotAccepted, match="wrong result for one of the hidden cases"):
        run_here(template, "s001", "q4-test", **{function_name(template): lambda *_: gives})


@pytest.mark.parametrize(
    ("assignment", "right", "slip"),
    [
        ("hw1_similarity", "units.groupby(clusters)", "list(units.groupby(clusters))[:2]"),
        ("hw2_probabilistic", "(given_cluster * weights).sum()", "(given_cluster * weights).max()"),
        ("hw3_mdl", "log2(clusters.nunique())", "1"),
        ("hw3_mdl", "data.nunique().sum(),", "2 * data.shape[1],"),
        ("hw4_classes", "min(fp_cost * (len(members) - positives), ", "("),
    ],
)
def test_a_slip_that_passes_the_example_fails_a_hidden_case(assignment, right, slip):
    template = read(TEMPLATES[assignment])
    answer = cell(template, "q4-answer")
    answer.source = answer.source.replace(right, slip)
    with pytest.raises(NotAccepted, match="hidden cases"):
        run_here(template, "s001", "q4-answer", "q4-test")


def test_the_lessons_that_students_copy_hold_no_homework(tmp_path):
    assert main(["lab", str(tmp_path), "--copy-only"]) == 0
    copies = sorted(tmp_path.rglob("*"))
    assert not {path.stem for path in copies} & {"homework", *TEMPLATES}
    text = "\n".join(each.source for path in copies for each in read(path).cells)
    for template in map(read, TEMPLATES.values()):
        assert f"def {function_name(template)}(" not in text
        secrets = secret_lines(template)
        assert len(secrets) > 20 and not [line for line in secrets if line in text]


@pytest.mark.parametrize(
    "answer",
    [0.70, 14 / 20, Fraction(7, 10), Decimal("0.7"), np.float32(0.7), np.array([0.7]), 0.701],
)
def test_answers_are_compared_by_value(sheet, answer, capsys):
    sheet.record(x=answer)
    sheet.expect(x=0.7, within=0.001)
    assert capsys.readouterr().out.startswith("Recorded x = 0.7")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (..., "not answered yet"),
        ("0.7", "one number, such as 0.125, not str"),
        ((0, 7), "not tuple"),
        (np.True_, "not bool"),
        (pd.Series([0.7, 0.7]), "not Series"),
        (np.nan, "finite"),
    ],
)
def test_what_is_not_a_number_is_refused_at_once(sheet, answer, message):
    with pytest.raises(NotAccepted, match=message):
        sheet.record(x=answer)


def test_changing_the_data_does_not_change_the_key(sheet):
    classes = sheet.classes
    classes[:] = "A"
    assert set(sheet.classes) == {"A", "B", "C"}


def test_a_ready_made_measure_is_noticed_behind_any_name(sheet):
    from sklearn.metrics import rand_score

    def helper(*labels, measure=cl.rand):
        return float(measure(*labels))

    labels = [0, 0, 1], [0, 0, 1]
    with pytest.raises(NotAccepted, match="calls courselib"):
        sheet.test(lambda *labels: helper(*labels), [(labels, 1)])
    with pytest.raises(NotAccepted, match="calls scikit-learn"):
        sheet.example(rand_score, *labels, gives=1)


def test_a_function_may_change_its_arguments(sheet):
    shared = [1, 2]
    sheet.test(list.pop, [([shared], 2), ([shared], 2)])
    assert shared == [1, 2]


def test_a_function_cannot_show_a_hidden_case(sheet, capsys):
    def talkative(case):
        print(case)
        raise KeyError(case)

    with pytest.raises(NotAccepted, match="raises KeyError") as raised:
        sheet.test(talkative, [(["secret"], 1)])
    assert "secret" not in str(raised.value) + capsys.readouterr().out
