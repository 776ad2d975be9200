"""`assess`, with no hints, on a copy of a public benchmark, beside three usual ways to cluster.

The folder holds NAME.data.gz and NAME.labels0.gz, labels1.gz..., as in Gagolewski's clustering
benchmark suite (SoftwareX 20:101270, 2022). Its data are for research only, and are not kept here.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import courselib as cl
from benchmarks.report import row, start_table

LEAST_ARI, LEAST_RIGHT_K = 0.75, 0.5
MOST_K, SAMPLE = 50, 2000  # the peers choose k on a sample, as `assess` does


def k_means_by_silhouette(data: np.ndarray) -> np.ndarray:
    some = _sample(data)
    fits = [KMeans(k, random_state=0).fit(some) for k in _ks(some)[1:]]
    return max(fits, key=lambda fit: silhouette_score(some, fit.labels_)).predict(data)


def mixture_by_bic(data: np.ndarray) -> np.ndarray:
    some = _sample(data)
    fits = [GaussianMixture(k, random_state=0, reg_covar=1e-6 * some.var()) for k in _ks(some)]
    return min(fits, key=lambda fit: fit.fit(some).bic(some)).predict(data)


PEERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "HDBSCAN": lambda data: HDBSCAN(15, copy=True).fit_predict(data),
    "k-means by silhouette": k_means_by_silhouette,
    "Mixture by BIC": mixture_by_bic,
}


def marks(references: list[np.ndarray], labels: np.ndarray) -> tuple[float, bool]:
    """The best adjusted Rand index over the references, less noise, and whether k is right."""
    ari = max(adjusted_rand_score(each[each > 0], labels[each > 0]) for each in references)
    return ari, len(set(labels) - {-1}) in {len(set(each) - {0}) for each in references}


def sets_in(folder: Path) -> list[tuple[str, np.ndarray, list[np.ndarray]]]:
    """Each set's name, data and reference labellings."""
    if not (paths := sorted(folder.rglob("*.data.gz"))):
        raise SystemExit(f"{folder} holds no NAME.data.gz.")
    found = []
    for path in paths:
        name = path.name.removesuffix(".data.gz")
        references = [np.loadtxt(each, int) for each in path.parent.glob(f"{name}.labels*.gz")]
        found.append((f"{path.parent.name}/{name}", np.loadtxt(path, ndmin=2), references))
    return found


def run_on(folder: Path) -> bool:
    sets, results = sets_in(folder), []
    start_table("Adjusted Rand index, with no hints", "Data", "assess", *PEERS, "Verdict")
    for name, data, references in sets:
        report = cl.assess(data)
        with threadpool_limits(1):
            found = [report.clusters.to_numpy(), *(peer(data) for peer in PEERS.values())]
        results.append([marks(references, labels) for labels in found])
        answer = str(report.sections["verdict"].parts[0])
        row(name, *(f"{ari:.2f}" for ari, _ in results[-1]), answer)
    aris, right_ks = np.mean(results, axis=0).T
    row("Mean", *(f"{ari:.3f}" for ari in aris), "")
    row("Right k", *(f"{share:.0%}" for share in right_ks), "")
    return aris[0] >= LEAST_ARI and right_ks[0] >= LEAST_RIGHT_K


def _sample(data: np.ndarray) -> np.ndarray:
    return data[np.random.default_rng(0).permutation(len(data))[:SAMPLE]]


def _ks(data: np.ndarray) -> range:
    return range(1, min(MOST_K, len(data) // 10) + 1)
