"""Lesson 12: ten cases, each shown by an experiment."""

from functools import partial

import numpy as np
import pandas as pd

import courselib as cl
from courselib.exercises.choice import Choice
from courselib.exercises.small_data import from_counts

d, web = cl.load_departments(), cl.load_web_collection()
topics, random = np.asarray(web.classes), np.random.default_rng(0)


def dealt(n: int, k: int) -> np.ndarray:
    """n documents in k random clusters of even size."""
    return random.permutation(n) % k


vectors = cl.tfidf(web.counts)
same_k = cl.evaluate(
    {"true topics": topics, "random clusters": dealt(len(topics), 6)},
    vectors,
    measures=[cl.centroid_similarity, partial(cl.cohesion, metric="cosine")],
)

forty = ["A", "B"] * 20
purities = pd.Series(
    {
        f"{k} random clusters": np.mean([cl.accuracy(forty, dealt(40, k)) for _ in range(50)])
        for k in (2, 20)
    },
    name="mean purity",
)

papers = ["contract"] * 20 + ["other"] * 980
searches = cl.evaluate(
    {
        "finds 10, no false alarms": [1] * 10 + [0] * 990,
        "finds 19, 15 false alarms": [0] + [1] * 34 + [0] * 965,
    },
    classes=papers,
    measures=[cl.accuracy, cl.precision, cl.recall],
    positive="contract",
)

by_luck = cl.evaluate(
    {"25 random clusters": dealt(500, 25)},
    classes=np.arange(500) % 25,
    measures=[cl.rand, cl.adjusted_rand],
)

rough = np.where(random.random(len(topics)) < 0.6, random.permutation(topics), topics)
different_k = cl.evaluate(
    {"6 rough clusters": rough, "100 random clusters": dealt(len(topics), 100)},
    classes=topics,
    measures=[cl.entropy, cl.nmi, cl.adjusted_rand],
)

noise = random.random((300, 2))
quarters = 2 * (noise[:, 0] > 0.5) + (noise[:, 1] > 0.5)
on_noise = cl.evaluate(
    {"noise cut in four": quarters, "shuffled": random.permutation(quarters)},
    noise,
    measures=[cl.silhouette],
)

kinds = np.arange(100) % 2  # two kinds of people, who each give their kind's answer 85% of the time
survey = (random.random((100, 8)) < np.where(kinds, 0.85, 0.15)[:, None]).astype(int)
by_k = cl.evaluate(
    {
        "k = 1": [0] * 100,
        "k = 2, the two kinds": kinds,
        "k = 4": 2 * kinds + survey[:, 0],
        "singletons": range(100),
    },
    survey,
    measures=[cl.log_likelihood, cl.bic],
)

backwards = cl.evaluate(
    {"the classes themselves": d.classes, "one cluster": [1] * 20},
    classes=d.classes,
    measures=[cl.entropy],
)

twenty, theirs = from_counts({"A": [8, 2], "B": [3, 7]})
ours = [*theirs[:8], 1, *theirs[9:]]  # one more A page in the A cluster
one_page = cl.difference(twenty, ours, theirs, cl.accuracy, rounds=199)

found = cl.kmeans(vectors, 6, restarts=20)
shuffles = [cl.adjusted_rand(topics, random.permutation(found)) for _ in range(199)]
sound = pd.Series(
    {"k-means": cl.adjusted_rand(topics, found), "best of 199 shuffles": max(shuffles)},
    name="adjusted Rand index",
)

EXERCISES = [
    Choice(
        outcome="centroid similarity",
        experiment=["On the web pages of lesson 9, six clusters each:", same_k],
        replies={
            "entropy": "Entropy compares clusters with classes. Has anyone labelled the articles?",
            "cohesion": "Cohesion is a sum over the pairs in each cluster. Which run has more "
            "pairs, whatever is in its clusters?",
        },
        hints=["Which of the three needs labels?", "Which of the others depends on the sizes?"],
        moral="With no labels and the same k, centroid similarity is a fair judge. Cohesion "
        "favours clusters of even size, even random ones. See lessons 2 and 8.",
    ),
    Choice(
        outcome="b",
        experiment=["Forty pages of two classes, dealt at random:", cl.show(purities, digits=2)],
        replies={
            "a": "Purity is the share of pages that have their cluster's class. More is better.",
            "c": "What would twenty clusters of two pages score, if a coin had chosen the pairs?",
        },
        hints=["What happens to purity when a cluster is cut in two?"],
        moral="Purity rises with k by itself, and nonsense earns the whole of this gain. Compare "
        "at the same k, or use the adjusted Rand index. See lesson 5.",
    ),
    Choice(
        outcome="recall",
        experiment=["Two clusterings of 1,000 papers, 20 of them contracts:", searches],
        replies={
            "accuracy": "Finding no contract at all has an accuracy of 0.98.",
            "precision": "Precision counts the false alarms, which cost her only minutes. Does it "
            "notice a contract that was never found?",
        },
        hints=["Is a missed contract a false positive or a false negative?"],
        moral="Only recall prefers the clustering that she needs. Report precision beside it, "
        "since calling everything a contract has perfect recall. See lesson 6.",
    ),
    Choice(
        outcome="a",
        experiment=["Against 25 classes of 20 documents each:", by_luck],
        replies={
            "b": "The Rand index counts pairs, and needs no matching of clusters to classes.",
            "c": "The Rand index is a share of pairs, not of products. With 25 groups, how many "
            "pairs are apart in both groupings, whatever you do?",
        },
        hints=["What does the Rand index make of a pair that is rightly apart?"],
        moral="Random clusters score the same. The adjusted Rand index takes that luck away. "
        "See lesson 8.",
    ),
    Choice(
        outcome="adjusted rand",
        experiment=["On the web pages of lesson 9, against their topics:", different_k],
        replies={
            "entropy": "Cutting a cluster never makes entropy worse. Which run does that favour?",
            "nmi": "NMI charges something for extra clusters, but small ones are pure by luck.",
        },
        hints=["Which of the three gives random clusters the same score at every k?"],
        moral="Entropy and NMI both prefer a hundred random clusters to six that know something. "
        "Across different k, use a score adjusted for chance. See lessons 7 and 8.",
    ),
    Choice(
        outcome="c",
        experiment=["Three hundred points, spread evenly over a square:", on_noise],
        replies={
            "a": "The silhouette is an internal measure, and needs no classes.",
            "b": "No threshold separates real from unreal. The topics of lesson 9 score below "
            "0.1, and the numbers 0 to 99, cut in half, above 0.6.",
        },
        hints=["k-means puts near points together. Would it do so if there were no groups?"],
        moral="Beating shuffled labels shows only that k-means did its job. To ask whether there "
        "are groups, cluster data that have none, and compare. See lesson 11.",
    ),
    Choice(
        outcome="bic",
        experiment=["A hundred made-up people, of two kinds:", by_k],
        replies={
            "log-likelihood": "Which clustering learns the sample by heart?",
            "accuracy": "Accuracy needs classes, and nobody has sorted these people.",
        },
        hints=["You need a score that uses no labels, and charges for each cluster."],
        moral="BIC is the log-likelihood with a price on every number that the model fits. "
        "Take its choice as a candidate, and read the clusters. See lessons 3 and 11.",
    ),
    Choice(
        outcome="b",
        experiment=["On the departments:", backwards],
        replies={
            "a": "With the same pages, classes and k, the two entropies can be compared.",
            "c": "What is the entropy of a cluster that holds just one class?",
        },
        hints=["Entropy is the surprise at a page's class. Do you want much of it?"],
        moral="Lower is better, so the old method is ahead. Check a measure's direction before "
        "you read its value. See lesson 7.",
    ),
    Choice(
        outcome="a",
        experiment=["Two such clusterings, which differ in one page:", *one_page.summary()],
        replies={
            "b": "Both have two clusters, so neither gains from having more.",
            "c": "How many pages is 0.05 of twenty? Would another twenty pages give the same?",
        },
        hints=["Turn both accuracies into numbers of pages."],
        moral="The lead is one page, and another sample could easily lose it. Report an interval "
        "for a difference, or get more pages. See lessons 6 and 11.",
    ),
    Choice(
        outcome="c",
        experiment=["These are the pages of lesson 9:", cl.show(sound, digits=2)],
        replies={
            "a": "The adjusted Rand index is 0 by chance at every k.",
            "b": "Shuffling is too easy a test for an internal score, which k-means worked to "
            "raise. Did k-means ever see the topics?",
        },
        hints=["What exactly does the report claim, and what did it test?"],
        moral="It names the measure, k and the baseline, and claims only what it tested. "
        "Write yours like that.",
    ),
]
