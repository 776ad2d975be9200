"""Each limit tried at its edge and just past it, in a process with capped memory and time.

The cap on memory is Linux's; other systems ignore it or lack it.
"""

import io
import multiprocessing
import resource
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from math import isqrt
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from openpyxl import Workbook

import courselib as cl
from benchmarks import inputs
from benchmarks.report import duration, megabytes, row, start_table
from courselib import evaluation
from courselib.clustering import splits, tree
from courselib.files import limits
from courselib.measures import density, external
from courselib.measures.catalogue import CATALOGUE

MOST_BYTES, MOST_SECONDS = 6 * 10**9, 300
QUADRATIC = [name for name, entry in CATALOGUE.items() if entry.compares_all == "documents"]
QUADRATIC.remove("dbcv")  # it has a limit and a trial of its own
Work = Callable[[], Any]
SHEET = "xl/worksheets/sheet1.xml"
SHEET_ROW = b"<row>" + b"<c><v>1234.567891</v></c>" * 20 + b"</row>"
CSV_ROW = b",".join([b"0.%06d"] * 20) + b"\n"
HEADING = "Größe".encode("cp1252")  # not Unicode, so that a CSV file is read in the slowest way


def _split(measure: Any, n: int, _: Path) -> Work:
    data = np.random.default_rng(0).integers(2, size=(n, 30))
    return partial(cl.best_split, data, measure)


def _agglomerate(n: int, _: Path) -> Work:
    return partial(cl.agglomerate, inputs.blobs(n)[0])


def _match(k: int, _: Path) -> Work:
    classes, clusters = np.random.default_rng(0).integers(k, size=(2, 10**6))
    return partial(cl.accuracy, classes, clusters, matching="one-to-one")


def _evaluate(n: int, _: Path) -> Work:
    data, clusters = inputs.blobs(n)

    def work() -> None:
        scores = cl.evaluate(clusters, data, measures=QUADRATIC)
        if scores.skipped:
            raise ValueError(scores.skipped)

    return work


def _dbcv(n: int, _: Path) -> Work:
    return partial(cl.dbcv, inputs.blobs(n + 2, width=10)[0], np.arange(n + 2) < n)


def _wide_csv(size: int, folder: Path) -> Work:
    cells = np.random.default_rng(0).integers(10**6, size=(size // 180 - 2, 20))
    with (folder / "table").open("wb") as file:
        file.write(b",".join(HEADING + b"%d" % column for column in range(20)) + b"\n")
        file.writelines(CSV_ROW % tuple(values.tolist()) for values in cells)
    return partial(cl.read_table, folder / "table")


def _long_table(header: bytes, rows: int, folder: Path) -> Work:
    (folder / "table").write_bytes(header + b"10,11,12,13,14\n" * (rows - 1))
    return partial(cl.read_table, folder / "table")


def _workbook(size: int, folder: Path) -> Work:
    book, saved = Workbook(), io.BytesIO()
    book.active.append([f"x{column}" for column in range(20)])
    book.save(saved)
    with ZipFile(saved) as source, ZipFile(folder / "table", "w", ZIP_DEFLATED) as target:
        parts = {name: source.read(name) for name in source.namelist()}
        rows = SHEET_ROW * ((size - sum(map(len, parts.values()))) // len(SHEET_ROW))
        parts[SHEET] = parts[SHEET].replace(b"</sheetData>", rows + b"</sheetData>")
        for name, content in parts.items():
            target.writestr(name, content)
    return partial(cl.read_table, folder / "table")


ARFF = b"@relation r\n" + b"".join(b"@attribute x%d real\n" % a for a in range(5)) + b"@data\n"
TRIALS = [  # what is tried, its maker, the limit, and a step past it
    ("`best_split` by `mdl`, {:,} × 30", partial(_split, cl.mdl), splits.MOST_DOCUMENTS, 1),
    ("`best_split` by `silhouette`, {:,} × 30", partial(_split, cl.silhouette),
     splits.MOST_DOCUMENTS_ONE_BY_ONE, 1),
    ("`agglomerate`, {:,} × 50", _agglomerate, tree.MOST_DOCUMENTS, 1),
    ("One-to-one matching, {0:,} × {0:,}", _match, isqrt(external.MOST_MATCHED_CELLS), 1),
    ("`evaluate`'s quadratic measures, {:,} × 50", _evaluate,
     isqrt(evaluation.MOST_COMPARISONS), 1),
    ("`dbcv`, a cluster of {:,} × 10", _dbcv, density.LARGEST_CLUSTER, 1),
    ("A CSV file of {:,} bytes", _wide_csv, limits.MAX_BYTES, 1000),
    ("A CSV file of {:,} × 5", partial(_long_table, HEADING + b",b,c,d,e\n"), limits.MAX_ROWS, 2),
    ("An ARFF file of {:,} × 5", partial(_long_table, ARFF), limits.MAX_ROWS, 2),
    ("A workbook that unpacks to {:,} bytes", _workbook, limits.MAX_BYTES, 1000),
]  # fmt: skip


def run(rounds: int) -> bool:
    """Each trial runs once, whatever `rounds` is."""
    start_table("At the limits", "Work", "At the limit", "Whole process", "Just past it")
    all_well = True
    for work, make, limit, step in TRIALS:
        at, seconds, peak = _capped(make, limit)
        past, refusal, _ = _capped(make, limit + step)
        all_well &= (at, past) == ("done", "refused")
        row(
            work.format(limit),
            f"{at} in {duration(seconds)}",
            megabytes(peak),
            f"{past} in {duration(refusal)}",
        )
    return all_well


def _capped(make: Callable[[int, Path], Work], size: int) -> tuple[str, float, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1) as pool,
    ):
        try:
            result = pool.apply_async(_attempt, (make, size, Path(folder))).get(MOST_SECONDS)
        except multiprocessing.TimeoutError:
            return "**not done**", MOST_SECONDS, np.nan
        pool.close()
        pool.join()
        return result


def _attempt(
    make: Callable[[int, Path], Work], size: int, folder: Path
) -> tuple[str, float, float]:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    warnings.simplefilter("ignore", cl.TableWarning)  # the guessed encoding
    work, outcome = make(size, folder), "done"
    started = time.perf_counter()
    try:
        work()
    except ValueError:
        outcome = "refused"
    except MemoryError:
        outcome = "**out of memory**"
    # Not getrusage, whose peak is inherited from the process that started this one.
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    peak = 1024 * int(status.partition("VmHWM:")[2].split()[0])
    return outcome, time.perf_counter() - started, peak
