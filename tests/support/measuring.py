"""Inputs and a memory gauge for the tests of the measures."""

import tracemalloc

import numpy as np

MB = 10**6
TRICKY = ["<b>x</b>", "$x$", "=1+1", r"$\oops{$", "<script>alert(1)</script>", "[a // b]"]


def traced(work):
    """The work's result, and the most memory that it held at once."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def blobs(n, k, width=5):
    random = np.random.default_rng(0)
    clusters = random.permutation(n) % k
    return random.normal(size=(k, width))[clusters] + random.normal(size=(n, width)), clusters
