"""The numbered exercises. Expected answers and slips are worked out here, from the questions."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, e, log, log2, sqrt

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

import courselib as cl
from courselib.exercises import check, hint, practice, solution
from courselib.exercises.calculation import Calculation
from courselib.exercises.challenge import Challenge
from courselib.exercises.choice import Choice
from courselib.exercises.function import Function
from courselib.exercises.lessons import LESSONS, exercises_of

ALL = {number: one for lesson in LESSONS for number, one in exercises_of(lesson).items()}
d, web = cl.load_departments(), cl.load_web_collection()


def of_kind(kind):
    return [number for number, exercise in ALL.items() if isinstance(exercise, kind)]


H2 = -(3 / 4 * log2(3 / 4) + 1 / 4 * log2(1 / 4))  # cluster 2 of exercise 7.2
RULES, PAGES = log2(15) + log2(6), 4 * log2(4) + 2 * log2(10)  # exercise 4.2, without labels
WIDGET = web.counts.toarray()[web.classes == "tk", list(web.terms).index("widget")] > 0
ANSWERS = {
    "1.1": "same",
    "1.2": 10 / (5 * 3),
    "2.1": "sse",
    "2.2": 8 + 8 + 16 + 5 + 5,
    "3.1": "same",
    "3.2": (4 / 6 * (13 / 8 - 19 / 18) + 2 / 6 * (2 - 19 / 18)) / 2,
    "4.1": "pages",
    "4.2": RULES + 2 + PAGES,
    "5.1": 0.9,
    "5.2": (3 + 6 + 5) / 23,
    "6.1": "precision",
    "6.2": 12 / 15,
    "7.1": "r",
    "7.2": (8 * 1.5 + 4 * H2) / 15,
    "8.1": "single",
    "8.2": (6 / 8 + 4 / 6 - 2 / 6 + 4 / 10) / 4,
    "9.1": "adjusted_rand",
    "9.2": WIDGET.mean(),
    "10.1": "rises",
    "10.2": silhouette_score(np.c_[[2, 3, 5, 14, 15, 18]], [0, 0, 0, 1, 1, 1]),
    "11.1": "falls",
    "11.2": (2 + 1) / (9 + 1),
    "11.3": (8 + 8) / (2 * (49 + 25 + 9)),
    "11.4": 3 / 8,
    "12.1": "centroid similarity",
    "12.2": "b",
    "12.3": "recall",
    "12.4": "a",
    "12.5": "adjusted Rand index",
    "12.6": "c",
    "12.7": "BIC",
    "12.8": "b",
    "12.9": "(a)",
    "12.10": "c",
    "12.11": "b",
    "12.12": "DBCV",
    "12.13": "a",
    "12.14": "c",
    "13.1": "k-means",
    "13.2": 0.06 / (0.04 + 0.06),
    "13.3": 500 + 14 * log(100),
    "14.1": "same",
    "14.2": 4 / 5,
    "15.1": "falls",
    "15.2": (11 - 3) / sqrt(4 / 3 + 20 / 3 / 4),
    "15.4": "c",
}


@pytest.mark.parametrize("number", of_kind(Choice | Calculation))
def test_an_answer_worked_out_from_the_question_passes(number):
    assert check(number, ANSWERS[number])


@pytest.mark.parametrize("number", ALL)
def test_the_model_answer_passes(number):
    assert check(number, ALL[number].model_answer())


@pytest.mark.parametrize("number", ALL)
def test_a_blank_is_not_right_and_not_an_error(number):
    result = check(number, ...)
    assert not result
    assert result.verdict == "unanswered"


@pytest.mark.parametrize("number", ALL)
def test_constants_and_nonsense_fail_with_a_message(number):
    nonsense = [None, True, "", "x", [], {}, object(), np.nan, 10**400, np.eye(2), [[1], [2, 3]]]
    for answer in [0, 1, 0.5, lambda a, b: 0.5, len, *nonsense]:
        assert check(number, answer).verdict == "wrong"


@pytest.mark.parametrize("number", of_kind(Choice))
def test_each_wrong_prediction_has_its_own_reply(number):
    for option, reply in ALL[number].replies.items():
        result = check(number, option)
        assert not result
        assert result.slip == reply


def test_predictions_are_read_generously():
    assert check("1.1", " Same ") and check("9.1", "adjusted Rand") and check("2.1", cl.sse)
    assert check("5.1", "90%") and check("5.1", np.float64(0.9))
    assert '"falls", "rises", "same"' in str(check("1.1", "sideways"))


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("7.2", "1.02 bits"),
        ("7.2", "H = 1,02 bit"),
        ("5.2", "about 61 per cent"),
        ("8.1", "single linkage"),
        ("1.1", "It stays the same."),
        ("1.1", "unchanged"),
        ("7.1", "cluster r"),
        ("2.1", "sum of squared errors"),
        ("9.1", "ARI"),
        ("9.1", "the adjusted Rand index"),
        ("4.4", pd.Series(d.classes.mask(d.classes.index == "Music", "A")
                          .mask(d.classes.index == "Math", "B").tolist())),
    ],
)  # fmt: skip
def test_a_right_answer_passes_as_people_write_it(number, answer):
    assert check(number, answer)


@pytest.mark.parametrize(
    ("number", "answer"),
    [("8.1", "not single"), ("8.1", "single or complete"), ("7.2", "1.02 or 2"), ("7.2", "1/0")],
)
def test_a_hedged_or_negated_answer_does_not(number, answer):
    assert not check(number, answer)


@pytest.mark.parametrize("answer", ["kmeans", "KMeans", "k means", "K-Means"])
def test_spaces_and_hyphens_in_an_option_do_not_matter(answer):
    assert check("13.1", answer)


def test_a_number_that_could_be_two_exercises_must_be_in_quotes():
    with pytest.raises(ValueError, match=r'Put it in quotes: "12\.1" or "12\.10"'):
        hint(12.10)
    assert check(12.2, "b")


def test_a_decimal_comma_outside_quotes_is_explained():
    assert "Write 0.61." in str(check("5.2", 0, 61))
    assert "Write 0.61." in str(check("5.2", (0, 61)))


@pytest.mark.parametrize(
    "answer",
    [0.80, 12 / 15, np.float32(0.8), Fraction(4, 5), Decimal("0.8"), "12/15", "80%", "0,8",
     np.array([0.8]), pd.Series([0.8]), 0.795, 0.805],
)  # fmt: skip
def test_numbers_are_compared_as_values(answer):
    assert check("6.2", answer)


def test_the_tolerance_is_the_stated_one():
    assert all("within 0.005, or 0.1%" in str(check("6.2", answer)) for answer in (..., 0.806))
    assert check("2.2", 42.04) and not check("2.2", 42.05)


@pytest.mark.parametrize(
    ("number", "answer", "named"),
    [
        ("1.2", 10, "dot product"),
        ("1.2", 10 / (25 * 9), "square roots"),
        ("1.2", 10 / 5 * 3, "Bracket"),
        ("2.2", 2 * sqrt(8) + 4 + 2 * sqrt(5), "Square each"),
        ("2.2", 42 / 5, "mean squared"),
        ("3.2", 2 * ANSWERS["3.2"], "division by k"),
        ("3.2", (13 / 8 + 2 - 2 * 19 / 18) / 4, "every cluster alike"),
        ("3.2", 3 * ANSWERS["3.2"], "once per document"),
        ("4.2", RULES + PAGES, "forgets the label"),
        ("4.2", log(15 * 6) + 2 + 4 * log(4) + 2 * log(10), "natural log"),
        ("4.2", RULES + 2 + log2(4) + log2(10), "one document per cluster"),
        ("5.2", 9 / 23, "the error"),
        ("5.2", (6 + 3 + 3) / 23, "one to one"),
        ("5.2", 60.9, "percentage"),
        ("6.2", 12 / 20, "is the recall"),
        ("6.2", 39 / 50, "is the accuracy"),
        ("7.2", ANSWERS["7.2"] * log(2), "natural log"),
        ("7.2", (1.5 + H2) / 3, "every cluster alike"),
        ("7.2", -ANSWERS["7.2"], "sign"),
        ("8.2", (7 / 8 + 5 / 6 + 1 / 4 + 7 / 10) / 4, "distance to itself"),
        ("9.2", 1, "is the precision"),
        ("10.2", silhouette_score(np.c_[[2, 3, 5, 14, 15, 18, 40, -20]], [*"aaabbbcc"]), "noise"),
    ],
)
def test_a_slip_by_hand_is_named(number, answer, named):
    result = check(number, round(answer, 3))
    assert not result
    assert named in result.slip


@pytest.mark.parametrize("number", of_kind(Calculation))
def test_every_known_slip_fails_even_to_two_decimals(number):
    for slip, value in ALL[number].worked.slips.items():
        result = check(number, round(value, 2))
        assert not result
        assert slip in result.slip


def entropy(classes, clusters, base=2, weighted=True):
    terms = []
    for label in set(clusters):
        members = list(classes[clusters == label])
        shares = [members.count(c) / len(members) for c in set(members)]
        weight = len(members) / len(classes) if weighted else 1 / len(set(clusters))
        terms.append(-weight * sum(p * log(p, base) for p in shares))
    return sum(terms)


def mdl(data, clusters, label_bits=log2):
    def pairs(table):
        return len({(a, v) for a in table for v in table[a]})

    groups = [data[clusters == label] for label in set(clusters)]
    return sum(
        log2(comb(pairs(data), pairs(g)) * comb(pairs(g), data.shape[1]) ** len(g))
        + label_bits(len(groups))
        for g in groups
    )


def rand(classes, clusters, pairs=combinations):
    return np.mean([
        (classes[a] == classes[b]) == (clusters[a] == clusters[b])
        for a, b in pairs(range(len(classes)), 2)
    ])  # fmt: skip


def test_the_rand_index_by_chance_is_its_mean_over_every_shuffle():
    for case in [case for case in ALL["9.4"].cases if len(case["classes"]) <= 5]:
        classes, clusters = case["classes"].tolist(), case["clusters"].tolist()
        mean = np.mean([rand(classes, shuffled) for shuffled in permutations(clusters)])
        assert ALL["9.4"].model(**case) == pytest.approx(mean)


@pytest.mark.parametrize(("number", "function"), [("4.3", mdl), ("7.3", entropy), ("8.3", rand)])
def test_a_function_written_another_way_passes(number, function):
    assert check(number, function)


@pytest.mark.parametrize(
    ("number", "function", "named"),
    [
        ("1.3", lambda u, v: u @ v, "dot product"),
        ("2.3", lambda x, c: ((x - x.mean()) ** 2).sum().sum(), "centroid of all"),
        ("3.3", lambda x, c: cl.category_utility(x, c) * c.nunique(), "division by k"),
        ("4.3", lambda x, c: mdl(x, c, lambda k: 0), "forgets the label"),
        ("4.3", lambda x, c: mdl(x, c, lambda k: 1), "one bit for a label"),
        ("5.3", lambda a, c: pd.crosstab(c, a).max().sum() / len(a), "each class's largest"),
        ("6.3", lambda a, c: float(cl.f_measure(c, a)), "best class for each cluster"),
        ("7.3", lambda a, c: entropy(a, c, base=e), "natural log"),
        ("7.3", lambda a, c: entropy(a, c, weighted=False), "every cluster alike"),
        ("7.3", lambda a, c: entropy(c, a), "each class spreads"),
        ("7.3", lambda a, c: -entropy(a, c), "sign"),
        ("7.3", lambda a, c: round(entropy(a, c), 2), "rounding"),
        ("7.3", lambda a, c: 1, "same number"),
        ("8.3", lambda a, c: rand(a, c, lambda n, r: product(n, n)), "with itself"),
        ("9.4", rand, "not of shuffled ones"),
    ],
)
def test_a_slip_in_a_function_is_named(number, function, named):
    result = check(number, function)
    assert not result
    assert named in result.slip


@pytest.mark.parametrize("number", of_kind(Function))
def test_the_cases_catch_every_known_slip_and_tell_them_apart(number):
    expected = ALL[number].expected
    for slip in {slip for right in expected for slip in right.slips}:
        values = iter([float(right.slips.get(slip, right.value)) for right in expected])
        assert check(number, lambda a, b, values=values: next(values)).slip == slip


@pytest.mark.parametrize("number", of_kind(Function))
def test_the_function_shown_as_the_solution_runs_in_a_lesson(number):
    names = {"np": np, "pd": pd}
    exec(solution(number).parts[1].source, names)
    assert check(number, names[ALL[number].model.__name__])


def test_the_smallest_failing_case_is_shown_as_code_that_rebuilds_it():
    def wrong_from_five(classes, clusters):
        return entropy(classes, clusters) + (len(classes) >= 5)

    result = check("7.3", wrong_from_five)
    case = {"pd": pd}
    exec(result.parts[1].source, case)
    assert result.slip is None
    assert len(case["classes"]) == 5
    assert f"right value is {entropy(case['classes'], case['clusters']):z.6f}" in str(result)


def test_an_empty_function_is_unanswered():
    def documented(classes, clusters):
        """Its docstring."""
        ...

    def passes(classes, clusters):
        pass

    for function in (documented, passes, lambda classes, clusters: ...):
        assert check("7.3", function).verdict == "unanswered"


def loops_over_columns(data, clusters):
    return sum(row**2 for row in data)


def centres_in_place(data, clusters):
    data -= data.groupby(clusters).transform("mean")
    return (data**2).sum().sum()


def prints(data, clusters):
    print("my total", len(data))


def quits(data, clusters):
    raise SystemExit("<b>$bye$")


@pytest.mark.parametrize(
    ("function", "told"),
    [
        (loops_over_columns, ["TypeError", "sum(row**2 for row in data)", "column names"]),
        (centres_in_place, ["changes its argument data"]),
        (prints, ["returns nothing", "my total 2"]),
        (quits, ["SystemExit"]),
        (lambda data, clusters: [1.0, 2.0], ["a list of 2 items"]),
        (lambda data, clusters: np.log(0) * 0, ["returns nan"]),
        (lambda data, clusters: 1 / 0, ["count of 0"]),
        (lambda data: 0, ["two arguments: data and clusters"]),
        (cl.sse, ["courselib's own"]),
        (42.0, ["no brackets"]),
    ],
)
def test_a_faulty_function_gets_advice_and_no_traceback(function, told, capsys):
    result = check("2.3", function)
    assert result.verdict == "wrong"
    assert all(words in str(result) for words in told)
    assert capsys.readouterr() == ("", "")
    assert check("2.3", ALL["2.3"].model), "the cases must be left as they were"


def test_a_students_text_stays_text():
    for result in (check("2.3", quits), check("2.2", "<b>$bye$")):
        assert "&lt;b&gt;<span>$</span>bye" in result._repr_html_()


@pytest.mark.parametrize("number", of_kind(Challenge))
def test_lazy_clusterings_do_not_meet_a_challenge(number):
    n = len(ALL[number].documents)
    assert not check(number, [0] * n)
    assert not check(number, range(n))
    assert f"{n:,} rows" in str(check(number, [0] * (n + 1)))


def test_the_honest_clustering_does_not_beat_itself():
    assert not any(check(number, d.classes) for number in ["1.4", "4.4", "5.4", "6.4", "7.4"])
    assert "meets 1 of the 2" in str(check("2.4", [1] * 6 + [2] * 6))
    assert not check("3.4", list("xxzzyy"))


def test_any_clustering_that_meets_the_goals_passes_in_any_row_order():
    moved = d.classes.copy()
    moved["Music"], moved["Math"] = "A", "B"
    assert check("4.4", moved) and check("4.4", moved.iloc[::-1])
    assert check("9.3", np.random.default_rng(0).integers(100, size=len(web.classes)))


@pytest.mark.parametrize("number", [n for n in of_kind(Challenge) if ALL[n].recipe])
def test_the_recipe_in_a_solution_meets_the_challenge(number):
    *steps, last = ALL[number].recipe.splitlines()
    names = {"d": d, "web": web}
    exec("\n".join(steps), names)
    assert check(number, eval(last, names))


@pytest.mark.parametrize("number", ALL)
def test_hints_come_one_at_a_time_and_end_at_the_solution(number):
    hints = ALL[number].hints
    ALL[number].hints_given = 0
    for given in range(1, len(hints) + 1):
        shown = str(hint(number))
        assert [text in shown for text in hints] == [at < given for at in range(len(hints))]
    assert f'solution("{number}")' in str(hint(number))


def test_the_solution_shows_the_working():
    assert f"Entropy = {ANSWERS['7.2']:.6f}" in str(solution("7.2"))
    assert f"{ANSWERS['7.2']:.2f}" not in str(check("7.2", 0.1))


@pytest.mark.parametrize("name", ["7.9", "99.1", "", None, 7, cl.entropy])
def test_an_unknown_exercise_is_an_error_that_gives_an_example(name):
    with pytest.raises(ValueError, match=r"7\.2"):
        check(name, 1)


@pytest.mark.parametrize(
    ("typed", "guess"), [("history", " Did you mean 'History'?"), ("Zoo", ""), (3, "")]
)
def test_a_misspelt_page_is_named(typed, guess):
    moved = d.classes.copy()
    moved.loc[typed] = "A"
    assert f"No page has the name {typed!r}.{guess} Setting" in str(check("4.4", moved))


def test_each_practice_problem_is_called_by_its_own_name(monkeypatch):
    first, second = practice(cl.sse, seed=1), practice(cl.mdl, seed=1)
    for name, problem in {"_": first, "first": first, "second": second}.items():
        monkeypatch.setattr(f"__main__.{name}", problem, raising=False)
    assert "hint(first)" in str(check(first, ...)) and "hint(second)" in str(check(second, ...))
