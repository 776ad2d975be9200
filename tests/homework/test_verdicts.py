"""Whatever the structure test becomes, the verdicts of earlier releases keep their marks."""

from types import SimpleNamespace

import pytest

import courselib as cl
from courselib.homework import Sheet
from courselib.homework.first_structure_test import first_p_value
from courselib.homework.verdicts import VerdictKey

CLOUD, GROUPS = "s0", "s1"


def scaled_of(sheet):
    return (sheet.data - sheet.data.mean()) / sheet.data.std()


@pytest.mark.parametrize(
    ("student", "p_value", "tested", "verdict", "is_right"),
    [
        (CLOUD, 0.01, None, "no evidence", True),
        (CLOUD, 0.01, None, "groups", False),
        (CLOUD, 0.01, scaled_of, "no evidence", True),
        (CLOUD, 0.01, scaled_of, "groups", True),
        (CLOUD, 0.01, lambda sheet: sheet.data, "groups", False),
        (CLOUD, 0.9, scaled_of, "groups", False),
        (GROUPS, 0.9, None, "groups", True),
        (GROUPS, 0.9, None, "no evidence", False),
        (GROUPS, 0.9, scaled_of, "no evidence", True),
    ],
)
def test_a_verdict_counts_if_true_or_if_the_students_own_test_gave_it(
    student, p_value, tested, verdict, is_right, monkeypatch
):
    monkeypatch.setattr(cl, "structure_test", lambda _: SimpleNamespace(p_value=p_value))
    verdicts, sheet = VerdictKey(), Sheet("structure", student, seed="spring")
    if tested:
        cl.structure_test(tested(sheet))
    sheet.record_choice(["groups", "no evidence"], verdict=verdict)
    key = verdicts.has_groups(sheet, scaled_of(sheet), first_release=False)
    assert (key == (verdict == "groups")) == is_right


@pytest.mark.slow
@pytest.mark.parametrize(("student", "p_value"), [("s2", 0.16), ("s53", 0.01), ("s61", 0.18)])
def test_the_first_test_draws_what_release_623b52a_drew(student, p_value):
    scaled = scaled_of(Sheet("structure", student, seed="spring"))
    assert first_p_value(scaled.to_numpy()) == p_value
