"""Cases for review. Lesson 12 asks eleven, and lesson 15 the last three, which are on Part III.

Each experiment is run when it is first shown.
"""

import courselib as cl
from courselib.exercises.choice import Choice
from courselib.exercises.lessons import review_experiments as run

EXERCISES = [
    Choice(
        outcome="centroid similarity",
        experiment=lambda: ["On the web pages of lesson 9, six clusters each:", run.same_k()],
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
        experiment=lambda: [
            "Forty pages of two classes, dealt at random:",
            cl.show(run.purities(), digits=2),
        ],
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
        experiment=lambda: [
            "Two clusterings of 1,000 papers, 20 of them contracts:",
            run.searches(),
        ],
        replies={
            "accuracy": "Finding no contract at all has an accuracy of 0.98.",
            "precision": "Precision counts the false positives, which cost her only minutes. Does "
            "it notice a contract that was never found?",
        },
        hints=["Is a missed contract a false positive or a false negative?"],
        moral="Only recall prefers the clustering that she needs. Report precision beside it, "
        "since calling everything a contract has perfect recall. See lesson 6.",
    ),
    Choice(
        outcome="a",
        experiment=lambda: ["Against 25 classes of 20 documents each:", run.by_chance()],
        replies={
            "b": "The Rand index counts pairs, and needs no matching of clusters to classes.",
            "c": "The Rand index is a share of pairs, not of products. With 25 of each, how "
            "many pairs are apart in both classes and clusters, whatever you do?",
        },
        hints=["What does the Rand index make of a pair that is rightly apart?"],
        moral="Random clusters score the same. The adjusted Rand index allows for chance. "
        "See lesson 8.",
    ),
    Choice(
        outcome="adjusted rand",
        experiment=lambda: [
            "On the web pages of lesson 9, against their topics:",
            run.different_k(),
        ],
        replies={
            "entropy": "Cutting a cluster never makes entropy worse. Which run does that favour?",
            "nmi": "NMI charges something for extra clusters, but small ones are pure by chance.",
        },
        hints=["Which of the three gives random clusters the same score at every k?"],
        moral="Entropy and NMI both prefer a hundred random clusters to six that know something. "
        "Across different k, use a score adjusted for chance. See lessons 7 and 8.",
    ),
    Choice(
        outcome="c",
        experiment=lambda: ["Three hundred points, spread evenly over a square:", run.on_noise()],
        replies={
            "a": "The silhouette is an internal measure, and needs no classes.",
            "b": "No threshold separates real from unreal. The topics of lesson 9 score below "
            "0.1, and the numbers 0 to 99, cut in half, above 0.6.",
        },
        hints=["k-means puts near points together. Would it do so if there were no groups?"],
        moral="Beating shuffled labels shows only that k-means did its job. To ask whether there "
        "are groups, cluster reference data that have none, and compare. See lesson 11.",
    ),
    Choice(
        outcome="bic",
        experiment=lambda: ["A hundred made-up people, of two kinds:", run.by_k()],
        replies={
            "log-likelihood": "What does it make of a cluster for each person?",
            "accuracy": "Accuracy needs classes, and nobody has sorted these people.",
        },
        hints=["You need a score that uses no labels, and charges for each cluster."],
        moral="BIC is the log-likelihood with a price on every number that the model fits. "
        "Take its choice as a candidate, and read the clusters. See lessons 3 and 11.",
    ),
    Choice(
        outcome="b",
        experiment=lambda: ["On the departments:", run.backwards()],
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
        experiment=lambda: [
            "Two such clusterings, which differ in one page:",
            *run.one_page().summary(),
        ],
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
        experiment=lambda: ["These are the pages of lesson 9:", cl.show(run.sound(), digits=2)],
        replies={
            "a": "The adjusted Rand index is 0 by chance at every k.",
            "b": "A permutation test is too easy for an internal score, which k-means worked to "
            "raise. Did k-means ever see the topics?",
        },
        hints=["What exactly does the report claim, and what did it test?"],
        moral="It names the measure, k and the baseline, and claims only what it tested. "
        "Write yours like that. See lesson 9.",
    ),
    Choice(
        outcome="b",
        experiment=lambda: ["One class of 900 documents, and ten of 10:", run.small_classes()],
        replies={
            "a": "Random clusters have an adjusted Rand index near 0, whatever the sizes.",
            "c": "The index counts pairs. How many of them lie inside the small classes?",
        },
        hints=["Count the pairs in a class of 900, and in a class of 10."],
        moral="The large class has nearly all the pairs, so losing every small class costs almost "
        "nothing. Report AMI too, and look at the contingency table. See lesson 8.",
    ),
    Choice(
        outcome="dbcv",
        experiment=lambda: ["Two moons of 150 points each:", run.moons()],
        replies={
            "silhouette": "It wants each point near all the rest of its cluster. Are the two ends "
            "of a long band near each other?",
            "davies-bouldin": "It measures from centroids. Where is the centroid of a curved band?",
        },
        hints=["Which of the three does not expect a cluster to be round?"],
        moral="The other two prefer a straight cut through both bands. Decide what kind of cluster "
        "you want, and then pick a measure that shares that idea. See lesson 13.",
    ),
    Choice(
        outcome="a",
        experiment=lambda: [
            "Pure noise in 50 columns, clustered on its t-SNE map:",
            cl.show(run.on_a_map(), digits=1),
        ],
        replies={
            "b": "A silhouette can be computed in any number of columns, two included.",
            "c": "Which distances went into that silhouette: the documents' own, or the map's?",
        },
        hints=["What would t-SNE draw, if the documents were pure noise?"],
        moral="A score on the map judges the map, and t-SNE makes islands out of noise. Score the "
        "clusters in the data, beside a baseline. See lesson 14.",
    ),
    Choice(
        outcome="c",
        experiment=lambda: [
            "Two columns of noise, with the rows cut in two by the first:",
            cl.show(run.t_tests()),
        ],
        replies={
            "a": "More customers would only make that p-value smaller still.",
            "b": "The test supposes that the clusters were fixed before anyone saw the spending. "
            "Were they?",
        },
        hints=["How did k-means decide which customers go in which cluster?"],
        moral="Clusters always differ in the columns that made them. Test a column that the method "
        "never saw, or use a test that allows for the clustering. See lesson 15.",
    ),
]
