"""A classmate's attempt has exactly one wrong step, and is the same in every release."""

import hashlib
import math

import pytest

import courselib as cl
from courselib.homework import Sheet
from courselib.homework.attempts import SUMS

ABOUT = {
    "similarity": ("Q", 1),
    "probabilistic": ("P", 2),
    "mdl": ("P", 3),
    "classes": ("P", 2),
    "structure": ("links",),
    "stripes": ("Q", "length"),
}
# Grading works an attempt out again. If one of these changes, work that students have handed in
# is marked wrong: mend the code, and leave these alone.
PINNED = {
    "similarity": "8d7a9796a4a3cdad",
    "probabilistic": "7f642113d55984ab",
    "mdl": "73ac3c0d62b9b859",
    "classes": "898a44dd10d6bf66",
    "structure": "0d701675caced025",
    "stripes": "75932ccccfc07de8",
}


@pytest.mark.parametrize("topic", SUMS)
def test_an_attempt_never_changes(topic):
    sheets = (Sheet(topic, f"s{number:03}", seed="spring") for number in range(20))
    results = [sheet.attempt(*ABOUT[topic]).results.tolist() for sheet in sheets]
    assert hashlib.sha256(repr(results).encode()).hexdigest()[:16] == PINNED[topic]


def test_the_wrong_step_differs_between_students_and_spoils_the_result():
    first_wrong = set()
    for number in range(40):
        sheet = Sheet("classes", f"s{number:03}", seed="spring")
        members = sheet.classes[sheet.p == 2]
        share, weight = members.value_counts().max() / len(members), (sheet.p == 2).mean()
        entropy = cl.entropy(members, [2] * len(members))
        right = [share, -share * math.log2(share), entropy, weight, weight * entropy]
        errors = abs(sheet.attempt("P", 2).results - right)
        assert errors[5] > 0.01
        first_wrong.add((errors > 0.001).idxmax())
    assert first_wrong == {1, 2, 3, 4, 5}


def test_a_topic_of_ones_own_has_no_attempt():
    with pytest.raises(ValueError, match="only for similarity"):
        Sheet(lambda _: {"x": [1, 2]}, "s001", seed="spring").attempt()
