"""Time and peak memory at one size, and at ten times that size."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import courselib as cl
from benchmarks import inputs
from benchmarks.report import duration, figure, megabytes, peak_memory, row, start_table, take_turn

MOST_FOR_PAIRS = 500e6  # bytes, at 50,000 rows
MOST_FOR_SCORES = 50e6
LINEAR, PAIRS, MATRIX = "both grow as n", "time grows as n²", "both grow as n²"

cosine_silhouette = partial(cl.silhouette, metric="cosine")
JOBS = [
    ("`adjusted_rand`", cl.adjusted_rand, inputs.labels, 10**6, LINEAR),
    ("`evaluate`, n singletons against n classes", lambda a, b: cl.evaluate(b, classes=a),
     inputs.singletons, 10**5, LINEAR),
    ("`sse`, n × 50", cl.sse, inputs.blobs, 20_000, LINEAR),
    ("Cosine silhouette, n × 50", cosine_silhouette, inputs.blobs, 20_000, LINEAR),
    ("Cosine silhouette, sparse n × n", cosine_silhouette, inputs.documents, 20_000, LINEAR),
    ("`mdl`, sparse n × n", cl.mdl, inputs.documents, 20_000, LINEAR),
    ("`category_utility`, sparse n × n", cl.category_utility, inputs.documents, 20_000, LINEAR),
    ("`log_likelihood`, sparse n × n", cl.log_likelihood, inputs.documents, 20_000, LINEAR),
    ("Euclidean silhouette, n × 50", cl.silhouette, inputs.blobs, 5_000, PAIRS),
    ("`separation`, n × 50", cl.separation, inputs.blobs, 5_000, PAIRS),
    ("`agglomerate`, n × 50", lambda data, _: cl.agglomerate(data), inputs.blobs, 700, MATRIX),
]  # fmt: skip


def run(rounds: int) -> bool:
    start_table("Growth", "Work", "n", "Time", "Peak memory", "Expected")
    within_bounds = True
    for work, function, make, n, needs in JOBS:
        sizes = [partial(function, *make(size)) for size in (n, 10 * n)]
        turns = [[take_turn(each)[0] for each in sizes] for _ in range(rounds)]
        times, peaks = (
            [min(each) for each in zip(*turns, strict=True)],
            list(map(peak_memory, sizes)),
        )
        if needs == PAIRS and peaks[1] > MOST_FOR_PAIRS:
            needs, within_bounds = f"{needs}: **over {megabytes(MOST_FOR_PAIRS)}**", False
        row(work, f"{n:,} → {10 * n:,}", _change(times, duration), _change(peaks, megabytes), needs)
    return _scores_kept() and within_bounds


def _scores_kept() -> bool:
    data = (inputs.blobs(25_000, width=10)[0] > 0).astype(float)
    tracemalloc.start()
    scores = [cl.mdl(data, data[:, at % 10]) for at in range(200)]
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    met = held < MOST_FOR_SCORES
    start_table("Memory kept", "Results", "They hold", "Fails above")
    row(
        f"{len(scores)} `mdl` scores of one table of {megabytes(data.nbytes)}",
        megabytes(held),
        f"{megabytes(MOST_FOR_SCORES)}{'' if met else ': **failed**'}",
    )
    return met


def _change(values: list[float], shown: Callable[[float], str]) -> str:
    small, large = values
    return f"{shown(small)} → {shown(large)} ({figure(large / small)}×)"
