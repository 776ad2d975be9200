from functools import cache

import numpy as np
import pandas as pd

import courselib as cl

web = cl.load_web_collection()
topics, vectors = web.classes, cl.tfidf(web.counts)


@cache
def clusters(k=6, weighted=True):
    return cl.kmeans(vectors if weighted else web.counts, k, restarts=20)


def quoted():
    yield f"{len(topics)} real pages and {len(web.terms):,} terms"
    single = [
        cl.adjusted_rand(topics, cl.kmeans(vectors, 6, restarts=1, seed=s)) for s in range(10)
    ]
    yield f"From {min(single):.2f} to {max(single):.2f}"
    raw, weighted = (cl.adjusted_rand(topics, clusters(6, w)) for w in (False, True))
    yield f"it is {raw:.2f}, against {weighted:.2f}"


def test_k_means_beats_a_shuffle_even_on_pages_with_no_topics():
    random = np.random.default_rng(1)
    scrambled = cl.tfidf(random.permuted(web.counts.toarray(), axis=0))
    found = cl.kmeans(scrambled, 6, restarts=1)
    shuffled = [cl.calinski_harabasz(scrambled, random.permutation(found)) for _ in range(10)]
    assert max(shuffled) < cl.calinski_harabasz(scrambled, found)
    assert cl.calinski_harabasz(scrambled, found) < cl.calinski_harabasz(vectors, clusters()) / 2


def test_the_two_mixed_clusters_have_the_flattest_silhouettes():
    each = cl.silhouette(vectors, clusters(), metric="cosine").working.per_document
    purity = pd.crosstab(clusters(), topics.to_numpy(), normalize="index").max(axis=1)
    flattest = pd.Series(each).groupby(clusters()).mean().nsmallest(2)
    assert set(flattest.index) == set(purity.index[purity < 0.9])


def test_nine_clusters_give_archiving_one_and_debug_two_but_ip_addresses_none():
    majority = pd.crosstab(clusters(9), topics.to_numpy()).idxmax(axis=1)
    assert majority.value_counts()[["archiving", "debug"]].tolist() == [1, 2]
    assert set(majority[clusters(9)[topics.index.str.startswith("ipaddress")]]) == {"numeric"}
    assert any(said.startswith("complex") for said in cl.describe(web, clusters(9))["marked by"])


def test_general_words_creep_in_without_the_weights():
    def words(data, labels):
        return set(", ".join(cl.describe(data, labels, terms=web.terms)["marked by"]).split(", "))

    crept_in = words(web.counts, clusters(6, False)) - words(vectors, clusters())
    assert {"return", "data", "line", "function"} <= crept_in
