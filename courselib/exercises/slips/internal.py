"""Slips with the chapter's criterion functions."""

from math import log, log10, pi, sqrt
from typing import Any

import numpy as np

import courselib as cl
from courselib.exercises.slips.common import (
    BASE_TEN,
    NATURAL_LOG,
    NO_DIVISION,
    SLIPS,
    UNWEIGHTED,
    Slips,
)
from courselib.measures.description_length import bits_to_choose
from courselib.score import Score


@SLIPS.of("sse")
def sse(score: Score, w: Any) -> Slips:
    n, sizes = len(w.clusters), w.clusters.sizes
    return {
        "That adds the distances. Square each one first.": np.sqrt(w.terms).sum(),
        "That is the mean squared error. SSE is the sum: do not divide by n.": score / n,
        "That averages within each cluster. SSE only adds.": (w.per_cluster / sizes).sum(),
        "That measures from the centroid of all the points. Each cluster has its own.": (
            cl.sse(w.data, [0] * n)
        ),
        "That is twice the SSE. The pairwise form meets each pair twice, so halve it.": 2 * score,
        "That is half the SSE. The half belongs only to a sum over ordered pairs.": score / 2,
    }


@SLIPS.of("centroid_similarity")
def centroid_similarity(score: Score, w: Any) -> Slips:
    dots = (w.data.vectors * w.centroids[w.clusters.codes]).sum()
    return {
        "That adds dot products. A cosine also divides by both lengths.": dots,
        "That is the mean cosine. The criterion is their sum.": score / len(w.clusters),
        "That averages within each cluster. Add every document's cosine.": (
            (w.per_cluster / w.clusters.sizes).sum()
        ),
    }


@SLIPS.of("pairwise_similarity")
def pairwise_similarity(score: Score, w: Any) -> Slips:
    return {
        "That leaves out the half in front of the sum.": 2 * score,
        "That leaves out each document's cosine with itself.": score - w.clusters.k / 2,
        "That does not divide each cluster's sum by its size.": w.pair_sums.sum() / 2,
        "That divides each cluster's sum by its size twice.": w.intracluster.sum() / 2,
    }


@SLIPS.of("log_likelihood")
def log_likelihood(score: Score, w: Any) -> Slips:
    n = len(w.clusters)
    own = w.given_cluster[w.clusters.codes, np.arange(n)] + np.log(w.weights[w.clusters.codes])
    return {
        "That uses base 2. The log-likelihood here takes the natural logarithm.": score / log(2),
        "That uses base 10. The log-likelihood here takes the natural logarithm.": score / log(10),
        "That is the mean per document. Add the logarithms, and do not divide.": score / n,
        "That uses only each document's own cluster. Add over all the clusters.": own.sum(),
        "That leaves out the weights, each cluster's share of the documents.": (
            np.logaddexp.reduce(w.given_cluster).sum()
        ),
    }


@SLIPS.of("bic")
def bic(score: Score, w: Any) -> Slips:
    n, misfit = len(w.clusters), -2 * w.log_likelihood
    return {
        "That is −2 L alone. Add ln n for each parameter.": misfit,
        "That takes −L. The criterion doubles it.": score - misfit / 2,
        "That leaves out the clusters' weights, which are k − 1 more parameters.": (
            score - (w.clusters.k - 1) * log(n)
        ),
        "That counts k weights. They add up to 1, so the last is not free.": score + log(n),
        "That charges 2 for each parameter, as Akaike's criterion does. BIC charges ln n.": (
            misfit + 2 * w.parameters
        ),
    }


@SLIPS.of("category_utility")
def category_utility(score: Score, w: Any) -> Slips:
    counts = w.counts.to_numpy()
    gains = (counts[:, 1:] / w.clusters.sizes) ** 2 - (counts[:, :1] / len(w.clusters)) ** 2
    per_pair = gains @ w.weights / w.clusters.k
    slips = {
        NO_DIVISION: score * w.clusters.k,
        UNWEIGHTED: (w.within - w.overall).mean() / w.clusters.k,
        "That leaves out each cluster's weight, its share of the documents.": (
            (w.within - w.overall).mean()
        ),
        "That does not subtract what you would guess right without the clusters.": (
            (w.weights * w.within).mean()
        ),
        "That counts a value once per document, as the slide's 3.336 does. Count it once.": (
            counts[:, 0] @ per_pair
        ),
    }
    if (ones := w.counts.index.str.endswith(" = 1")).any():
        slips["That counts only the value 1. A 0 is a value too."] = per_pair[ones].sum()
    return slips


@SLIPS.of("normal_category_utility")
def normal_category_utility(score: Score, w: Any) -> Slips:
    return {
        NO_DIVISION: score * w.clusters.k,
        "That leaves out the factor 1 / (2√π).": score * 2 * sqrt(pi),
        "That does not subtract 1 / σ for the whole collection.": (w.weights * w.within).mean(),
    }


@SLIPS.of("mdl")
def mdl(score: Score, w: Any) -> Slips:
    k, label_bits = w.clusters.k, np.log2(w.n_labels)
    unlabelled = score - k * label_bits
    slips = {
        "That forgets the label. Every rule also pays log₂ ℓ bits for it.": unlabelled,
        "That pays for one label. Every rule has its own.": unlabelled + label_bits,
        NATURAL_LOG: score * log(2),
        BASE_TEN: score * log10(2),
        "That is L(H) alone. Add the bits for the documents.": w.hypothesis_bits,
        "That is L(D | H) alone. Add the bits for the rules.": w.data_bits,
        "That sends one document per cluster. Multiply by the cluster's size.": (
            w.hypothesis_bits + (w.document_bits / w.clusters.sizes).sum()
        ),
        "That lets a document choose among all the pairs. Its rule has narrowed them down.": (
            w.hypothesis_bits + len(w.clusters) * bits_to_choose(w.all_pairs, w.n_attributes)
        ),
    }
    if w.n_labels == 2:  # the label's bit is then often written as a plain 1
        slips["That takes natural logarithms, and adds the labels' bits. Use base 2."] = (
            unlabelled * log(2) + k
        )
    else:
        slips["That pays one bit for a label. With ℓ labels it costs log₂ ℓ."] = unlabelled + k
    return slips
