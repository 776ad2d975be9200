"""The steps of the chapter's internal measures. `w` is a score's working."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from courselib.explanations.steps import STEPS, Step, added, by_attribute, by_cluster, members
from courselib.score import format_number
from courselib.views.formula import Math
from courselib.views.grid import MOST_COLUMNS, MOST_ROWS, Grid


@STEPS.of("sse")
def sse(w: Any, value: str) -> Iterator[Step]:
    if w.form == "centroid":
        yield _centroids(w)
        yield (
            "Take each document's squared distance from its centroid, and add them by cluster.",
            by_cluster(
                w.clusters,
                (Math("‖x − c_{j}‖²"), members(w.clusters, w.terms)),
                ("sum", w.per_cluster),
            ),
        )
        formula = "Σ_{j} Σ_{x} ‖x − c_{j}‖²"
    else:
        yield (
            "Add the squared distances over each cluster's ordered pairs; divide by 2 × its size.",
            by_cluster(
                w.clusters, (Math("Σ ‖x − y‖²"), w.terms), (Math("÷ 2n_{j}"), w.per_cluster)
            ),
        )
        formula = "Σ_{j} [1 // 2n_{j}] Σ_{x,y} ‖x − y‖²"
    yield "Add up the clusters.", Math(f"{formula} = {added(w.per_cluster)} = {value}")


@STEPS.of("centroid_similarity")
def centroid_similarity(w: Any, value: str) -> Iterator[Step]:
    yield _centroids(w)
    yield (
        "Take each document's cosine with its centroid, and add them by cluster.",
        by_cluster(
            w.clusters,
            (Math("cos(c_{j}, d)"), members(w.clusters, w.per_document)),
            ("sum", w.per_cluster),
        ),
    )
    yield (
        "Add up the clusters.",
        Math(f"Σ_{{j}} Σ_{{d}} cos(c_{{j}}, d) = {added(w.per_cluster)} = {value}"),
    )


@STEPS.of("pairwise_similarity")
def pairwise_similarity(w: Any, value: str) -> Iterator[Step]:
    yield (
        "Add the cosines over each cluster's ordered pairs, self-pairs included. "
        "Their mean is the intracluster similarity.",
        by_cluster(
            w.clusters,
            (Math("Σ cos(d, e)"), w.pair_sums),
            (Math("÷ n_{j}² = sim(D_{j})"), w.intracluster),
        ),
    )
    terms = added(w.clusters.sizes, w.intracluster, pattern="{} × {}")
    yield (
        "Weight each by its cluster's size, add, and halve.",
        Math(f"½ Σ_{{j}} n_{{j}} sim(D_{{j}}) = ½ ({terms}) = {value}"),
    )


@STEPS.of("log_likelihood")
def log_likelihood(w: Any, value: str) -> Iterator[Step]:
    yield (
        "A cluster's probability is its share of the documents.",
        by_cluster(w.clusters, (Math("P(D_{j})"), w.weights)),
    )
    factor = (
        "the share of the cluster that has the document's value"
        if w.model == "nominal"
        else "the normal density with the cluster's mean and variance"
    )
    shown = zip(w.clusters.names[: MOST_COLUMNS - 1], w.given_cluster, strict=False)
    given = [(f"ln P(d | {name})", logs) for name, logs in shown]
    yield (
        f"For P(d | cluster), multiply over the attributes {factor}. Then mix the clusters.",
        Math("P(d) = Σ_{j} P(d | D_{j}) P(D_{j})"),
        Grid(
            "document",
            w.clusters.documents,
            [*given, ("ln P(d)", w.per_document)],
            shape=(len(w.clusters), w.clusters.k + 1),
        ),
    )
    yield "Add up the documents.", Math(f"Σ_{{d}} ln P(d) = {added(w.per_document)} = {value}")


@STEPS.of("bic")
def bic(w: Any, value: str) -> Iterator[Step]:
    k, fit = w.clusters.k, format_number(w.log_likelihood, 4)
    yield (
        "Find the log-likelihood of the data under these clusters.",
        by_cluster(w.clusters),
        Math(f"L = {fit}"),
    )
    fitted = (
        "a probability for all but one value of each attribute"
        if w.model == "nominal"
        else "a mean and a variance for each attribute"
    )
    yield (
        f"Count the parameters: the weights of all clusters but one, and in each cluster {fitted}.",
        Math(f"p = {k - 1} + {k} × {w.each} = {w.parameters}"),
    )
    yield (
        "Charge ln n for each parameter, so that a further cluster has to earn its place.",
        Math(f"−2 L + p ln n = −2 × ({fit}) + {w.parameters} × ln {len(w.clusters)} = {value}"),
    )


@STEPS.of("category_utility")
def category_utility(w: Any, value: str) -> Iterator[Step]:
    over_documents, first = w.sum_over == "documents", slice(MOST_COLUMNS - 2)
    frequencies, *in_clusters = w.counts.to_numpy(int).T
    columns = [("times counted", frequencies)] if over_documents else []
    columns.append(("P(a = v)", _fractions(frequencies, len(w.clusters))))
    clusters = w.clusters.names[first], in_clusters[first], w.clusters.sizes[first]
    for name, counts, size in zip(*clusters, strict=True):
        columns.append((f"P(a = v | {name})", _fractions(counts, size)))
    yield (
        "Find how common each value is, overall and in each cluster, and add up the squares"
        + (", once for every document that has the value." if over_documents else "."),
        Grid(
            "a = v",
            w.counts.index,
            columns,
            footer=["Σ P²", *[""] * over_documents, w.overall, *w.within[first]],
            shape=(w.all_pairs, w.clusters.k + 1 + over_documents),
        ),
    )
    yield from _gains(w, value, "Σ P(a = v | D_{j})²", "Σ P(a = v)²")


@STEPS.of("normal_category_utility")
def normal_category_utility(w: Any, value: str) -> Iterator[Step]:
    yield (
        f"Find each attribute's sample standard deviation σ, but never less than {w.acuity:g}.",
        by_attribute(w, w.deviations, footer=["all", *w.overall_deviations[:MOST_COLUMNS]]),
    )
    yield from _gains(w, value, "Σ_{a} [1 // 2√π σ_{aj}]", "Σ_{a} [1 // 2√π σ_{a}]")


@STEPS.of("mdl")
def mdl(w: Any, value: str) -> Iterator[Step]:
    attributes, label = w.n_attributes, f"log₂ {w.n_labels}"
    hypothesis, data = format_number(w.hypothesis_bits, 5), format_number(w.data_bits, 5)
    pairs, sizes = w.pairs[:MOST_ROWS], w.clusters.sizes[:MOST_ROWS]
    yield (
        f"The data have {w.all_pairs:,} attribute-value pairs. Each cluster's rule says which of "
        f"them its documents use, and gives one label out of {w.n_labels:,}.",
        by_cluster(
            w.clusters,
            ("pairs", w.pairs),
            ("L(rule)", [f"log₂ C({w.all_pairs}, {p}) + {label}" for p in pairs]),
            ("bits", w.rule_bits),
            digits=5,
            footer=["L(H)", "", "", "", w.hypothesis_bits],
        ),
    )
    choices = [f"{n} × log₂ C({p}, {attributes})" for n, p in zip(sizes, pairs, strict=True)]
    yield (
        f"Each document picks {attributes:,} of its rule's pairs, one for each attribute.",
        by_cluster(
            w.clusters,
            ("L(documents | rule)", choices),
            ("bits", w.document_bits),
            digits=5,
            footer=["L(D | H)", "", "", w.data_bits],
        ),
    )
    yield (
        "Add the two parts of the message.",
        Math(f"L(H) + L(D | H) = {hypothesis} + {data} = {value} bits"),
        f"With no rules, the documents take L(D) = {format_number(w.baseline_bits, 5)} bits.",
    )


def _centroids(w: Any) -> Step:
    action = "Average each cluster's documents to get its centroid."
    return action, by_attribute(w, w.centroids)


def _fractions(counts: np.ndarray, size: int) -> Any:
    return [f"{count:.0f}/{size}" for count in counts]


def _gains(w: Any, value: str, within: str, overall: str) -> Iterator[Step]:
    yield (
        "Weight each cluster's gain over the whole collection by its probability.",
        Math(f"CU(D_{{j}}) = P(D_{{j}}) ({within} − {overall})"),
        by_cluster(
            w.clusters,
            (Math("P(D_{j})"), w.weights),
            ("in the cluster", w.within),
            ("overall", [w.overall] * min(w.clusters.k, MOST_ROWS)),
            (Math("CU(D_{j})"), w.per_cluster),
            digits=6,
        ),
    )
    terms = added(w.per_cluster, digits=6)
    yield (
        "Add them, and divide by the number of clusters.",
        Math(f"[1 // k] Σ_{{j}} CU(D_{{j}}) = [{terms} // {w.clusters.k}] = {value}"),
    )
