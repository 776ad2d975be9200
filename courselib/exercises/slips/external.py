"""Slips with the measures that match clusters with classes."""

from math import log, log10
from typing import Any

from courselib.exercises.slips.common import (
    BASE_TEN,
    IS_PRECISION,
    IS_RECALL,
    NATURAL_LOG,
    NO_TWO,
    PLAIN_MEAN,
    SLIPS,
    UNWEIGHTED,
    Slips,
    share,
)
from courselib.measures.external import bits
from courselib.score import Score


@SLIPS.of("accuracy")
def accuracy(score: Score, w: Any) -> Slips:
    from scipy.optimize import linear_sum_assignment

    counts, n = w.table.to_frame().to_numpy(), w.table.n
    return {
        "That is the error. Accuracy is the share that is right.": 1 - score,
        "That is the number of documents that are right. Divide it by n.": score * n,
        "That takes each class's largest count. It is each cluster that takes a label.": (
            counts.max(axis=1).sum() / n
        ),
        "That matches one to one. With majority labels, two clusters may share a class.": (
            counts[linear_sum_assignment(counts, maximize=True)].sum() / n
        ),
        "That reads the diagonal. A cluster's number says nothing about its class.": (
            counts.trace() / n
        ),
        UNWEIGHTED: (w.correct / w.table.cluster_sizes).mean(),
    }


@SLIPS.of("precision")
def precision(score: Score, w: Any) -> Slips:
    return {IS_RECALL: share(w.tp, w.fn)} | _rate(w, counted=w.fp, ignored=w.fn)


@SLIPS.of("recall")
def recall(score: Score, w: Any) -> Slips:
    return {IS_PRECISION: share(w.tp, w.fp)} | _rate(w, counted=w.fn, ignored=w.fp)


def _rate(w: Any, counted: int, ignored: int) -> Slips:
    return {
        "That takes the wrong side as positive.": share(w.tn, ignored),
        "That is the accuracy. Leave the true negatives out.": share(w.tp + w.tn, w.fp + w.fn),
        "That counts the mistakes. Put TP on top.": share(counted, w.tp),
    }


@SLIPS.of("f_measure")
def f_measure(score: Score, w: Any) -> Slips:
    table = w.table
    f, precisions, recalls = (
        table.to_frame(cells).to_numpy() for cells in (w.f, w.precisions, w.recalls)
    )
    shares = table.class_sizes / table.n
    return {
        "That counts every class alike. Weight each by its share of the documents.": (
            w.per_class.mean()
        ),
        "That finds the best class for each cluster. Find the best cluster for each class.": (
            table.cluster_sizes @ f.max(axis=0) / table.n
        ),
        PLAIN_MEAN: shares @ (precisions + recalls).max(axis=1) / 2,
        NO_TWO: score / 2,
        "That adds F over all the clusters. Each class takes only its best.": shares
        @ f.sum(axis=1),
    }


@SLIPS.of("entropy")
def entropy(score: Score, w: Any) -> Slips:
    table = w.table
    of_clusters = bits(table.counts / table.class_sizes[table.rows])
    return {
        NATURAL_LOG: score * log(2),
        BASE_TEN: score * log10(2),
        UNWEIGHTED: w.per_cluster.mean(),
        "That adds the clusters' entropies. Weight each by its share of the documents.": (
            w.per_cluster.sum()
        ),
        "That is how each class spreads over the clusters. Take shares within each cluster.": (
            table.class_sizes[table.rows] @ of_clusters / table.n
        ),
    }


@SLIPS.of("homogeneity")
def homogeneity(score: Score, w: Any) -> Slips:
    return _share_of_doubt(score, w, "completeness", w.of_clusters)


@SLIPS.of("completeness")
def completeness(score: Score, w: Any) -> Slips:
    return _share_of_doubt(score, w, "homogeneity", w.of_classes)


def _share_of_doubt(score: Score, w: Any, other: str, other_entropy: float) -> Slips:
    return {
        "That is the mutual information. It has still to be divided.": w.information,
        "That is the share of the doubt that remains. Take it from 1.": 1 - score,
        f"That is the {other}. Divide by the other entropy.": w.information / other_entropy,
    }


@SLIPS.of("nmi")
def nmi(score: Score, w: Any) -> Slips:
    return {
        "That is the mutual information. Divide it by the mean of the entropies.": w.information,
        "That divides by the sum of the two entropies. Take their mean.": score / 2,
        "That divides by the entropy of the classes alone.": w.information / w.of_classes,
    }


@SLIPS.of("ami")
def ami(score: Score, w: Any) -> Slips:
    mean = (w.of_classes + w.of_clusters) / 2
    return {
        "That is the NMI, with no allowance for chance.": w.information / mean,
        "That subtracts E(I) above the line only. Subtract it below too.": (
            (w.information - w.expected) / mean
        ),
    }
