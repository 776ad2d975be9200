"""Cutting large jobs into pieces of bounded memory."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

# A browser has no threads. Elsewhere, each needs memory for a block of its own.
THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)
CELLS = 4_000_000  # the most floats in one block: 32 MB
KEPT = 24  # how many rows and columns of a large table a Score keeps, to be shown


def spans(start: int, stop: int, step: int) -> list[slice]:
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def blocks(rows: int, width: int) -> list[slice]:
    """Slices of a rows × width table, each small enough to build.

    >>> blocks(5, width=CELLS // 3)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    return spans(0, rows, max(1, CELLS // width))


def in_parallel(work: Callable[[Any], Any], pieces: Sequence[Any]) -> Iterator[Any]:
    """`map`, with a piece on each core: quicker than letting BLAS divide every small product.

    Pieces are handed out a few at a time, so that Ctrl-C is heard and results do not pile up.
    """
    if THREADS == 1 or len(pieces) <= 1:
        yield from map(work, pieces)
        return
    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(THREADS) as pool:
        for batch in spans(0, len(pieces), 16 * THREADS):
            yield from pool.map(work, pieces[batch])
