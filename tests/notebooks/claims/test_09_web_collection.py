"""What lesson 9 claims, tried with ten seeds."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.metrics.pairwise import cosine_distances

import courselib as cl
from tests.support.lessons import SEEDS, each_seed

web = cl.load_web_collection()
topics, vectors, has_term = web.classes, cl.tfidf(web.counts), web.counts > 0
DISTANCES = cosine_distances(vectors)
MODULES = topics.index.str.split(":").str[0]
# These figures take many runs to compute, so a slow test checks them.
SWEPT = ["From 0.60 to 0.79 with 20 restarts", "0.67 against 0.64", "0.61 against 0.69"]


@cache
def clusters(seed, k=6, restarts=20, weighted=True):
    return cl.kmeans(vectors if weighted else web.counts, k, restarts=restarts, seed=seed)


def ari(labels):
    return adjusted_rand_score(topics, labels)


def silhouettes(labels, distances=DISTANCES):
    return pd.Series(silhouette_samples(distances, labels, metric="precomputed"))


def majority_of(labels):
    return pd.crosstab(labels, topics.to_numpy()).idxmax(axis=1)


def scrambled(seed):
    return cl.tfidf(np.random.default_rng(seed).permuted(web.counts.toarray(), axis=0))


def quoted():
    yield f"{len(topics)} real pages and {len(web.terms):,} terms"
    single = [ari(clusters(seed, restarts=1)) for seed in SEEDS]
    yield f"from {min(single):.2f} to {max(single):.2f} with one"
    same = topics.to_numpy()[:, None] == topics.to_numpy()
    within = DISTANCES[same & ~np.eye(len(topics), dtype=bool)].mean()
    yield f"{within:.2f} on average, against {DISTANCES[~same].mean():.2f}"
    yield f"cover {MODULES.nunique()} modules"
    yield f"{silhouettes(MODULES).mean():.2f} against {silhouettes(topics).mean():.2f}"
    yield from SWEPT


@pytest.mark.slow
def test_the_answers_over_ten_seeds():
    weighted, raw = ([ari(clusters(s, weighted=w)) for s in SEEDS] for w in (True, False))
    assert [
        f"From {min(weighted):.2f} to {max(weighted):.2f} with 20 restarts",
        f"{raw[0]:.2f} against {weighted[0]:.2f}",
        f"{np.mean(raw):.2f} against {np.mean(weighted):.2f}",
    ] == SWEPT


@pytest.mark.slow
def test_k_means_and_the_topics_are_close_and_either_may_lead():
    random, leads = np.random.default_rng(0), set()
    for found in map(clusters, SEEDS):
        shuffled = random.permutation(found)
        assert cl.rand(topics, shuffled) > 0.6 and abs(ari(shuffled)) < 0.02
        for data, measure in [
            (vectors, cl.sse),
            (vectors, cl.centroid_similarity),
            (has_term, cl.log_likelihood),
            (has_term, cl.category_utility),
            (has_term, cl.mdl),
        ]:
            truth, ours, nonsense = (measure(data, c) for c in (topics.to_numpy(), found, shuffled))
            assert abs(ours - truth) < abs(nonsense - truth) / 3, measure
        leads.add(cl.centroid_similarity(vectors, found) > cl.centroid_similarity(vectors, topics))
    assert leads == {True, False}


@each_seed
def test_cohesion_ranks_the_topics_below_nonsense_of_even_sizes(seed):
    nonsense = np.random.default_rng(seed).permutation(len(topics)) % 6
    truth, dealt = (cl.cohesion(vectors, c, metric="cosine") for c in (topics.to_numpy(), nonsense))
    assert truth > dealt


@each_seed
def test_idle_columns_shrink_the_silhouette_of_the_same_topics(seed):
    random, labels = np.random.default_rng(seed), np.arange(60) % 6
    pages = random.normal(0, 0.3, size=(60, 3516))
    pages[range(60), labels] += 2
    none, some, all_of_them = (
        silhouettes(labels, cosine_distances(pages[:, :columns])).mean()
        for columns in (6, 106, 3516)
    )
    assert none > 0.75 and 0.15 < some < 0.35 and all_of_them < 0.03


@pytest.mark.slow
@pytest.mark.parametrize("columns", [5, 10, 20, 50])
def test_lsa_lifts_the_topics_and_the_baseline_too(columns):
    lsa = TruncatedSVD(columns, random_state=1)
    real, made = lsa.fit_transform(vectors), lsa.fit_transform(scrambled(1))
    assert silhouettes(topics, cosine_distances(real)).mean() > 2 * silhouettes(topics).mean()
    assert silhouettes(cl.kmeans(made, 6), cosine_distances(made)).mean() > 0.04


@pytest.mark.slow
@each_seed
def test_on_scrambled_pages_k_means_beats_a_shuffle_and_gains_from_more_clusters(seed):
    pages = scrambled(seed)
    six, eighty = (cl.kmeans(pages, k, restarts=3, seed=seed) for k in (6, 80))
    shuffled = np.random.default_rng(seed).permutation(six)
    scores = [silhouettes(c, cosine_distances(pages)).mean() for c in (shuffled, six, eighty)]
    assert scores == sorted(scores)
    assert scores[1] < silhouettes(clusters(seed)).mean() / 3


@pytest.mark.slow
def test_with_restarts_and_a_finer_grid_the_scores_still_disagree_about_k():
    ks = [3, 4, 5, 6, 7, 8, 12, 20, 40, 60, 80, 120, 240]
    best = pd.DataFrame(
        [
            [
                max(ks, key=lambda k: score(clusters(seed, k, restarts=3)))
                for score in (
                    lambda c: silhouettes(c).mean(),
                    ari,
                    lambda c: cl.accuracy(topics, c),
                )
            ]
            for seed in SEEDS
        ],
        columns=["silhouette", "ari", "purity"],
    )
    assert best["silhouette"].between(40, 120).all() and best["purity"].min() >= 120
    assert best["ari"].between(4, 8).all() and 0 < sum(best["ari"] == 6) < len(SEEDS)


@pytest.mark.slow
def test_the_pages_on_ip_addresses_go_with_different_topics_for_different_seeds():
    on_ip = topics.index.str.startswith("ipaddress")
    homes = {home for c in map(clusters, SEEDS) for home in majority_of(c)[c[on_ip]]}
    assert homes == {"numeric", "debug", "internet"}


@pytest.mark.slow
def test_the_cluster_with_the_lowest_silhouette_is_usually_a_mixture():
    mixed = []
    for found in map(clusters, SEEDS):
        purity = pd.crosstab(found, topics.to_numpy(), normalize="index").max(axis=1)
        mixed.append(purity[silhouettes(found).groupby(found).mean().idxmin()] < 0.9)
    assert 8 <= sum(mixed) < 10


@pytest.mark.slow
@each_seed
def test_nine_clusters_part_the_editor_from_the_toolkit(seed):
    nine = clusters(seed, 9)
    words = cl.describe(web, nine)["marked by"][majority_of(nine) == "tk"]
    editor, toolkit = words.str.contains("idle"), words.str.contains("widget")
    assert (editor & ~toolkit).any() and (toolkit & ~editor).any()


@pytest.mark.slow
@each_seed
def test_much_of_a_saving_is_chance_and_length_saves_most_beyond_it(seed):
    random, binary = (
        np.random.default_rng(seed),
        pd.DataFrame(has_term.toarray(), columns=web.terms),
    )

    def saved(table, split):
        shuffled = np.mean([cl.mdl(table, random.permutation(split)) for _ in range(5)])
        return cl.mdl(table, [1] * len(split)) - shuffled, shuffled - cl.mdl(table, split)

    common = has_term[:, np.flatnonzero(binary.sum() >= 10)]
    parts = np.array([saved(common, binary[term]) for term in ("xml", "shell", "widgets", "menu")])
    chance = parts[:, 0] / parts.sum(axis=1)
    assert chance.min() > 0.1 and chance.max() > 1 / 3

    used = binary.sum(axis=1)
    splits = used > used.median(), binary["widget"], binary["xml"]
    length, *words = (saved(has_term, split)[1] for split in splits)
    assert length > max(words)
