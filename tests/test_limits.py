"""Large inputs: refusals, memory, progress bars and interruptions. Nothing here is timed."""

import re
import signal
import subprocess
import sys
import tracemalloc
from functools import partial
from itertools import count
from math import log2
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics
from threadpoolctl import threadpool_info

import courselib as cl
from courselib import evaluation, progress
from courselib.algebra import blocks, pairwise
from courselib.measures.catalogue import CATALOGUE

MB = 10**6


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


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (partial(cl.best_split, np.eye(26), cl.sse), "up to 25 documents.*kmeans"),
        (partial(cl.best_split, np.eye(17), cl.silhouette), "up to 16 documents.*kmeans"),
        (partial(cl.best_split, np.eye(25, 60), cl.mdl), "up to 64 .*rank_attributes"),
        (partial(cl.agglomerate, np.ones(7001)), "up to 7,000 documents.*kmeans"),
        (
            partial(cl.accuracy, range(3001), range(3001), matching="one-to-one"),
            "up to 9,000,000.*majority",
        ),
    ],
)
def test_past_a_limit_the_refusal_comes_before_the_work(work, message):
    def refused():
        with pytest.raises(ValueError, match=message):
            work()

    assert traced(refused)[1] < 10 * MB


def test_evaluate_leaves_out_only_the_quadratic_measures_of_a_large_table():
    data, clusters = blobs(50_001, k=3)
    numeric = [name for name, entry in CATALOGUE.items() if entry.needs == "numbers"]
    scores = cl.evaluate(clusters, data, measures=numeric)
    assert set(scores.skipped) == {"cohesion", "separation", "dunn", "silhouette"}
    assert "Take a sample" in scores.skipped["silhouette"]


@pytest.mark.parametrize(
    ("measure", "visits_all_pairs"),
    [
        (partial(cl.silhouette, metric="cosine"), False),
        (partial(cl.cohesion, metric="cosine"), False),
        (partial(cl.separation, metric="cosine", linkage="average"), False),
        (partial(cl.separation, linkage="centroid"), False),
        (partial(cl.separation, linkage="average"), True),
        (partial(cl.separation, metric="cosine"), True),
        (partial(cl.dunn, metric="cosine"), True),
    ],
)
def test_options_decide_what_is_quadratic(monkeypatch, measure, visits_all_pairs):
    monkeypatch.setattr(evaluation, "MOST_COMPARISONS", 99**2)
    data, clusters = blobs(100, k=3)
    assert bool(cl.evaluate(clusters, data, measures=[measure]).skipped) == visits_all_pairs


def test_a_million_singletons_need_no_dense_table():
    labels = np.arange(10**6)
    scores, peak = traced(lambda: cl.evaluate(labels, classes=labels[::-1])["clusters"])
    assert scores[["accuracy", "nmi", "adjusted_rand", "entropy"]].tolist() == [1, 1, 1, 0]
    assert peak < 300 * MB


@pytest.mark.parametrize(
    "measure",
    [
        *(entry.function for entry in CATALOGUE.values() if not entry.is_external),
        partial(cl.silhouette, metric="cosine"),
    ],
    ids=lambda measure: getattr(measure, "__name__", "cosine"),
)
def test_sparse_data_stay_sparse_and_their_working_is_abridged(measure):
    data = sparse.eye_array(3000, 50_000, format="csr")  # 1,200 MB if it were dense
    score, peak = traced(lambda: measure(data, np.arange(3000) % 4))
    assert peak < 100 * MB
    working, peak = traced(lambda: str(cl.explain(score)))
    assert len(working.splitlines()) < 100 and peak < 20 * MB


@pytest.mark.parametrize("measure", [cl.accuracy, cl.f_measure, cl.entropy, cl.adjusted_rand])
def test_the_working_of_many_classes_is_abridged(measure):
    classes = np.arange(200_000)
    score = measure(classes // 2, classes // 3)
    working, peak = traced(lambda: cl.explain(score)._repr_html_())
    assert len(working) < 200_000 and peak < 20 * MB


@pytest.mark.parametrize("k", [2, 2500])
@pytest.mark.parametrize("measure", [cl.silhouette, cl.separation])
def test_pairs_are_visited_in_blocks(measure, k):
    data, clusters = blobs(6000, k)  # all the distances would take 288 MB
    assert traced(lambda: measure(data, clusters))[1] < 200 * MB


@pytest.mark.parametrize("k", [2, 7, 150, 290])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_small_blocks_give_the_peers_answers(monkeypatch, k, offset):
    monkeypatch.setattr(pairwise, "TILE", 70)
    monkeypatch.setattr(blocks, "CELLS", 30_000)
    data, clusters = blobs(300, k)
    data += offset
    distances, together = cdist(data, data), clusters[:, None] == clusters
    silhouette = metrics.silhouette_score(distances, clusters, metric="precomputed")
    assert cl.silhouette(data, clusters) == pytest.approx(silhouette, rel=1e-10)
    assert cl.cohesion(data, clusters) == pytest.approx(distances[together].sum(), rel=1e-10)
    assert cl.separation(data, clusters) == pytest.approx(distances[~together].min(), rel=1e-10)


def test_k_means_in_blocks_leaves_each_document_with_its_nearest_centroid(monkeypatch):
    monkeypatch.setattr(blocks, "CELLS", 100)
    data, _ = blobs(200, k=4)
    units = data / np.linalg.norm(data, axis=1, keepdims=True)
    clusters = cl.kmeans(units, 4)
    centroids = [units[clusters == cluster].mean(axis=0) for cluster in range(4)]
    assert cdist(units, centroids, "cosine").argmin(axis=1).tolist() == clusters.tolist()


@pytest.mark.parametrize("rare", ["a", "bb", "z"])
def test_one_rare_word_among_many_labels_is_not_lost(rare):
    classes = np.array(["b", rare] + ["b", "c"] * 49_999)
    shares = np.array([50_000, 1, 49_999]) / 100_000
    expected = -sum(share * log2(share) for share in shares)
    assert cl.entropy(classes, np.zeros(100_000, dtype=int)) == pytest.approx(expected, rel=1e-12)


def bars(monkeypatch, capsys, seconds_per_item):
    """What is drawn for ten items, on a clock that only they move."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setitem(progress.STYLE, "disable", False)  # whatever TQDM_DISABLE says
    for _ in progress.tracked(range(10), "Work"):
        clock.now += seconds_per_item
    return capsys.readouterr().err


def test_quick_work_shows_no_bar(monkeypatch, capsys):
    assert bars(monkeypatch, capsys, 0.1) == ""


def test_a_bar_tells_the_time_left_from_its_first_draw_and_is_wiped(monkeypatch, capsys):
    drawn = bars(monkeypatch, capsys, 1.05)
    assert re.findall(r"Work, (\S+) left: +(\d+)%", drawn)[:2] == [("00:08", "20"), ("00:07", "30")]
    assert re.search(r"\r +\r$", drawn)


@pytest.mark.parametrize("measure", [cl.mdl, cl.category_utility, cl.log_likelihood])
def test_slow_counting_of_nominal_values_shows_a_bar(measure, monkeypatch, capsys):
    seconds = count()
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    monkeypatch.setitem(progress.STYLE, "disable", False)
    measure(list("xxyy"), [0, 0, 1, 1])
    assert "Counting values" in capsys.readouterr().err


def test_the_users_threads_are_given_back():
    before = threadpool_info()
    cl.silhouette(*blobs(600, k=2))
    assert threadpool_info() == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_command_cleanly(tmp_path, monkeypatch):
    data, clusters = blobs(50_000, k=2, width=2)
    table = np.column_stack([data, clusters])
    np.savetxt(tmp_path / "big.csv", table, "%.5g", ",", header="x,y,c", comments="")
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    impatient = (
        "import signal, sys, courselib.cli, courselib.progress;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "courselib.progress.PATIENCE = 0; sys.exit(courselib.cli.main())"
    )
    command = [sys.executable, "-c", impatient, "evaluate", tmp_path / "big.csv", "--clusters", "c"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        drawn = b""
        while drawn.count(b"Distances") < 2 and (more := process.stderr.read1()):
            drawn += more
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out) == (130, b"")
    assert re.search(rb"\r +\rcourselib: interrupted\n$", err)
