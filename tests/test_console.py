"""Printing into a pipe whose encoding lacks the course's symbols, as on Windows."""

import os
import subprocess
import sys

import pytest

PROGRAM = r"""
import courselib as cl
print(cl.explain(cl.accuracy(["\u5317", "\u5357", "Zo\xeb"], [1, 1, 2])))
print([cl.explain(cl.sse([[0], [2], [9]], [1, 1, 2]))])
"""


def printed(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment)
    return output.decode(encoding.partition(":")[0])


@pytest.mark.parametrize("encoding", ["cp1252:surrogateescape", "cp850"])
def test_symbols_are_spelt_out_and_labels_stay_apart(encoding):
    text = printed(encoding)
    for part in ["class \\ cluster", "sum", r"\u5317", r"\u5357", "Zoë"]:
        assert part in text
    assert text.count(r"\u") == text.count(r"\u53")


def test_a_choice_that_the_user_made_is_kept():
    assert "class ? cluster" in printed("ascii:replace")
