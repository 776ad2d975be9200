"""The experiments behind the cases for review. Each shows the same thing with any seed."""

from typing import Any

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.small_data import from_counts
from courselib.explanations.comparison import Evaluation

web = cl.load_web_collection()
topics = np.asarray(web.classes)


def dealt(n: int, k: int, seed: int) -> np.ndarray:
    """n documents in k random clusters of even size."""
    return np.random.default_rng(seed).permutation(n) % k


def same_k(seed: int = 0) -> Evaluation:
    rivals = {"true topics": topics, "random clusters": dealt(len(topics), 6, seed)}
    measures = [cl.centroid_similarity, cl.cohesion]
    return cl.evaluate(rivals, cl.tfidf(web.counts), measures=measures, metric="cosine")


def purities(seed: int = 0) -> pd.Series:
    forty, seeds = ["A", "B"] * 20, range(200 * seed, 200 * seed + 200)
    means = {
        f"{k} random clusters": np.mean([cl.accuracy(forty, dealt(40, k, s)) for s in seeds])
        for k in (2, 20)
    }
    return pd.Series(means, name="mean purity")


def searches() -> Evaluation:
    return cl.evaluate(
        {
            "finds 10, no false positives": [1] * 10 + [0] * 990,
            "finds 19, 15 false positives": [0] + [1] * 34 + [0] * 965,
        },
        classes=["contract"] * 20 + ["other"] * 980,
        measures=[cl.accuracy, cl.precision, cl.recall],
        positive="contract",
    )


def by_chance(seed: int = 0) -> Evaluation:
    rivals = {"25 random clusters": dealt(500, 25, seed)}
    return cl.evaluate(rivals, classes=np.arange(500) % 25, measures=[cl.rand, cl.adjusted_rand])


def different_k(seed: int = 0) -> Evaluation:
    random = np.random.default_rng(seed)
    rough = np.where(random.random(len(topics)) < 0.6, random.permutation(topics), topics)
    rivals = {"6 rough clusters": rough, "100 random clusters": dealt(len(topics), 100, seed)}
    return cl.evaluate(rivals, classes=topics, measures=[cl.entropy, cl.nmi, cl.adjusted_rand])


def on_noise(seed: int = 0) -> Evaluation:
    random = np.random.default_rng(seed)
    noise = random.random((300, 2))
    quarters = 2 * (noise[:, 0] > 0.5) + (noise[:, 1] > 0.5)
    rivals = {"noise cut in four": quarters, "shuffled": random.permutation(quarters)}
    return cl.evaluate(rivals, noise, measures=[cl.silhouette])


def by_k(seed: int = 0) -> Evaluation:
    """Two kinds of people, who each give their kind's answer 85% of the time."""
    kinds, draws = np.arange(100) % 2, np.random.default_rng(seed).random((100, 8))
    survey = (draws < np.where(kinds, 0.85, 0.15)[:, None]).astype(int)
    rivals = {
        "k = 1": [0] * 100,
        "k = 2, the two kinds": kinds,
        "k = 4": 2 * kinds + survey[:, 0],
        "singletons": range(100),
    }
    return cl.evaluate(rivals, survey, measures=[cl.log_likelihood, cl.bic])


def backwards() -> Evaluation:
    classes = cl.load_departments().classes
    rivals = {"the classes themselves": classes, "one cluster": [1] * 20}
    return cl.evaluate(rivals, classes=classes, measures=[cl.entropy])


twenty, theirs = from_counts({"A": [8, 2], "B": [3, 7]})
ours = [*theirs[:8], 1, *theirs[9:]]  # one more A page in the A cluster


def one_page(seed: int = 0) -> Any:
    return cl.difference(twenty, ours, theirs, cl.accuracy, rounds=199, seed=seed)


def sound(seed: int = 0) -> pd.Series:
    found = cl.kmeans(cl.tfidf(web.counts), 6, restarts=20, seed=seed)
    random = np.random.default_rng(seed)
    shuffles = [cl.adjusted_rand(topics, random.permutation(found)) for _ in range(199)]
    scores = {"k-means": cl.adjusted_rand(topics, found), "best of 199 shuffles": max(shuffles)}
    return pd.Series(scores, name="adjusted Rand index")


def small_classes() -> Evaluation:
    classes = np.repeat(range(11), [900] + [10] * 10)
    rivals = {"small classes lumped": classes > 0}
    return cl.evaluate(rivals, classes=classes, measures=[cl.adjusted_rand, cl.ami])


def moons(seed: int = 0) -> Evaluation:
    from sklearn.datasets import make_moons

    points, moon = make_moons(300, noise=0.05, random_state=seed)
    rivals = {"the two moons": moon, "a straight cut": points[:, 0] > 0.5}
    return cl.evaluate(rivals, points, measures=[cl.silhouette, cl.davies_bouldin, cl.dbcv])


def on_a_map(seed: int = 0) -> pd.Series:
    from sklearn.cluster import KMeans
    from sklearn.manifold import TSNE

    noise = np.random.default_rng(seed).normal(size=(100, 50))
    drawn = TSNE(perplexity=2, random_state=seed).fit_transform(noise)
    islands = KMeans(15, n_init=3, random_state=seed).fit_predict(drawn)
    places = {"on the map": drawn, "in the data": noise}
    return pd.Series(
        {name: cl.silhouette(at, islands) for name, at in places.items()}, name="silhouette"
    )


def t_tests(seed: int = 0) -> pd.Series:
    """How often a t-test calls two halves of one normal distribution different."""
    from scipy.stats import ttest_ind

    found = {"the column that was cut": 0, "a column that played no part": 0}
    for columns in np.random.default_rng(seed).normal(size=(100, 2, 200)):
        high = columns[0] > columns[0].mean()
        for name, column in zip(found, columns, strict=True):
            found[name] += int(ttest_ind(column[high], column[~high]).pvalue < 0.05)
    return pd.Series(found, name="p below 0.05, in 100 tries")
