"""The checks that a sheet makes on an answer."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import courselib as cl
from courselib.homework import Sheet, small_cases
from courselib.homework.answers import NotAccepted


@pytest.fixture
def sheet():
    return Sheet("classes", "s001", seed="spring")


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


def test_a_failed_case_is_cut_down_to_what_still_fails(sheet):
    def total(values):
        return values[values > 0].sum()

    values = pd.Series([3, 1, 4, -1, 5, 9, 2], list("abcdefg"))
    with pytest.raises(NotAccepted) as raised:
        sheet.test(total, [([values], 23)], kind="Seven values", right=sum)
    assert str(raised.value).endswith("total(pd.Series([-1], ['d'])) gives 0, and should give -1.")
    assert "Seven values" not in str(raised.value)


def test_a_function_that_loops_on_a_smaller_case_is_left_with_the_larger(sheet, monkeypatch):
    def total(values):
        while len(values) < 2:
            pass
        return 0

    monkeypatch.setattr(small_cases, "SECONDS", 0.5)
    with pytest.raises(NotAccepted, match=r"np.array\(\[1, 2\]\)\) gives 0"):
        sheet.test(total, [([np.array([1, 2])], 3)], right=sum)


MEAN = {"mean": lambda total, count: total / count}


def test_an_answer_follows_through_from_an_earlier_question(sheet):
    sheet.record(total=12, count=4)
    sheet.record(mean=3)
    sheet.expect(mean=2.5, follow_through=MEAN)
    with pytest.raises(NotAccepted, match="Not right for your data: total"):
        sheet.expect(total=10, mean=2.5, follow_through=MEAN)


@pytest.mark.parametrize(
    "answers",
    [
        {"total": 12, "count": 4, "mean": 4},
        {"total": 12, "count": 0, "mean": 3},
        {"total": 1, "count": 1, "mean": 1},
        {"total": 12, "mean": 3},
    ],
)
def test_nothing_follows_from_a_second_slip_a_blank_or_one_number_typed_throughout(sheet, answers):
    sheet.record(**answers)
    with pytest.raises(NotAccepted, match="Not right for your data: mean"):
        sheet.expect(mean=2.5, follow_through=MEAN)


def test_the_first_condition_that_fails_is_named(sheet):
    conditions = {"Too few.": lambda given: given.max() > 1, "Too many.": lambda given: False}
    sheet.record_labels(groups=sheet.p)
    with pytest.raises(NotAccepted, match=r"groups: Too many\.$"):
        sheet.expect(groups=conditions)
