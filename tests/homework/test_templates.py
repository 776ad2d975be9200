"""The templates as teaching material, and the checks that they make on an answer."""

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
from courselib.homework.answers import NotAccepted
from courselib.homework.data import draw_table
from tests.support.homework import TEMPLATES, blanks, cell, numbers_of, read, run_here, secret_lines

QUESTIONS = ["q1", "q2", "q3", "q4"]
CELLS = [f"{question}-{part}" for question in QUESTIONS for part in ("answer", "test")]


@pytest.fixture(params=TEMPLATES)
def template(request):
    return read(TEMPLATES[request.param])


@pytest.fixture(params=list(TEMPLATES)[:4])
def by_hand(request):
    """A template whose answers are all numbers."""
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
    for student in ["s001", "s002", "s003"]:
        variables = run_here(template, student, *CELLS)  # a hidden test raises if they do not
        assert callable(variables[function_name(template)])


def test_hidden_tests_leave_the_students_variables_alone(template):
    for question in QUESTIONS:
        hidden = cell(template, f"{question}-test").source.partition("BEGIN HIDDEN TESTS\n")[2]
        steps = dis.get_instructions(hidden)
        assigned = [step.argval for step in steps if step.opname == "STORE_NAME"]
        assert hidden and [name for name in assigned if not name.startswith("_")] == []


def test_every_number_is_checked(by_hand):
    for question, right in numbers_of(by_hand, "s001").items():
        for name in blanks(by_hand, question):
            with pytest.raises(NotAccepted, match=rf"Not right for your data: {name}\."):
                run_here(by_hand, "s001", f"{question}-test", **right | {name: right[name] + 0.03})


def test_numbers_from_a_classmate_rarely_fit(by_hand):
    everyone = [numbers_of(by_hand, f"s{number:03}") for number in range(50)]
    for question in QUESTIONS[:3]:
        within = float(re.search(r"within=([\d.]+)", cell(by_hand, f"{question}-test").source)[1])
        answers = [np.array(list(numbers[question].values()), float) for numbers in everyone]
        fits = [(abs(a - b) <= within).all() for a, b in itertools.combinations(answers, 2)]
        assert np.mean(fits) < 1 / 200


@pytest.mark.parametrize(
    ("assignment", "question", "right", "slip", "said"),
    [
        ("hw1_similarity", "q1", "d1 - 2 * d2", "2 * d1 - d2", "doubled: That doubles d1"),
        ("hw1_similarity", "q2", "** 2).to_numpy().sum()", "** 2).to_numpy().sum() / 6", "mean sq"),
        ("hw2_probabilistic", "q1", "(given * weights).sum()", "given.sum()", "out the weights"),
        ("hw2_probabilistic", "q2", " / clusters.nunique()", "", "the division by k"),
        ("hw2_probabilistic", "q3", "(p).std()", "(p).std(ddof=0)", "Divide by one less"),
        ("hw3_mdl", "q1", " + log2(len(groups))", "", "rules: That forgets the labels"),
        ("hw3_mdl", "q1", "len(g) * ", "", "pages: That sends one page per cluster"),
        ("hw4_classes", "q1", "== classes).mean()", "== classes).mean() * 100", "a percentage"),
        ("hw4_classes", "q3", "np.log2", "np.log", "entropy_p: That uses the natural logarithm"),
        ("hw5_structure", "q1", "KMeans(3", "KMeans(2", "labels: That is not three clusters"),
        ("hw5_structure", "q1", "silhouette(scaled", "silhouette(data", "Standardise them first"),
    ],
)
def test_a_usual_slip_is_named(assignment, question, right, slip, said):
    template = read(TEMPLATES[assignment])
    answer = cell(template, f"{question}-answer")
    answer.source = answer.source.replace(right, slip)
    with pytest.raises(NotAccepted, match=said):
        run_here(template, "s001", f"{question}-answer", f"{question}-test")


def test_the_fifth_assignment_finds_what_each_student_was_given():
    template, students = read(TEMPLATES["hw5_structure"]), {}
    for student in (f"s{number:03}" for number in range(30)):
        students[draw_table("structure", student, "spring").attrs["for_marker"]] = student
    assert len(students) == 4
    for given, student in students.items():
        found = numbers_of(template, student)["q3"]
        assert given == (f"{found['k']} clusters" if found["k"] > 1 else found["verdict"])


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
        ("hw5_structure", "clusters[again.index]", "clusters.iloc[: len(again)]"),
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
    [0.70, 14 / 20, Fraction(7, 10), Decimal("0.7"), np.float32(0.7), np.array([0.7]), "70%"],
)
def test_answers_are_compared_by_value(sheet, answer, capsys):
    sheet.record(x=answer)
    sheet.expect(x=0.7, within=0.001)
    assert capsys.readouterr().out.startswith("Recorded x = 0.7")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (..., "not answered yet"),
        ("most", "one number"),
        ((0, 7), "Write 0.7"),
        (np.True_, "one number"),
        (pd.Series([0.7, 0.7]), "one number"),
        (np.nan, "division by 0"),
    ],
)
def test_what_is_not_a_number_is_refused_at_once(sheet, answer, message):
    with pytest.raises(NotAccepted, match=message):
        sheet.record(x=answer)


def test_a_choice_is_read_as_in_the_exercises(sheet):
    sheet.record_choice(["rises", "falls"], trend="It goes up.")
    sheet.expect(trend="rises")
    with pytest.raises(NotAccepted, match="Not right for your data: trend"):
        sheet.expect(trend="falls")
    with pytest.raises(NotAccepted, match='one of "falls", "rises"'):
        sheet.record_choice(["rises", "falls"], trend="wobbles")


def test_labels_count_whatever_they_are_called(sheet):
    renamed = sheet.p.map({1: "x", 2: "z", 3: "y"})
    for labels in (list(renamed), renamed.to_numpy(), renamed[::-1]):
        sheet.record_labels(groups=labels)
        sheet.expect(groups=sheet.p)
        with pytest.raises(NotAccepted, match="Not right"):
            sheet.expect(groups=sheet.q)
    for labels, fault in [([1, 2], "one for each row"), (renamed.shift(), "d1 has no label")]:
        with pytest.raises(NotAccepted, match=fault):
            sheet.record_labels(groups=labels)


def test_a_generator_of_ones_own_draws_the_same_for_one_student_for_ever():
    def points(random):
        x = random.randint(0, 100, size=4)
        return {"x": x, "P": [1, 1, 2, 2]} if x[0] > 90 else None

    first, second = (Sheet(points, student, seed="spring") for student in ("s001", "s002"))
    assert first.data["x"].tolist() == [94, 63, 26, 23] and first.p["d3"] == 2
    assert second.data["x"]["d1"] > 90 and not second.data.equals(first.data)


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        (lambda _: {"x": np.random.default_rng().random(3)}, "other data each time"),
        (lambda _: None, "must return a table"),
    ],
)
def test_a_generator_that_could_not_be_graded_is_refused(generator, message):
    with pytest.raises(ValueError, match=message):
        Sheet(generator, "s001", seed="spring")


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
