"""Probabilistic criteria: does knowing the cluster make the documents predictable?"""

from collections.abc import Iterator
from numbers import Real

import numpy as np

from courselib.algebra.blocks import KEPT, blocks
from courselib.algebra.centroids import Centred
from courselib.algebra.vectors import corner, dense, squared_lengths
from courselib.labels import Labels, Partition
from courselib.messages import name_some, require_choice
from courselib.progress import tracked
from courselib.score import Score, UndefinedError
from courselib.table import Data, Table, read_clustered

Bands = Iterator[tuple[slice, np.ndarray]]
CLEAR_OF_ACUITY = 1.2  # some σ must be this many acuities, for a cluster to have room to narrow


def log_likelihood(data: Data, clusters: Labels, *, model: str = "nominal") -> Score:
    """Σ_d ln Σ_j P(d | D_j) P(D_j). At most 0 for nominal data; higher is better.

    Attributes are independent within a cluster, and every probability is its maximum-likelihood
    estimate. `model="normal"` fits a normal density to each numeric attribute, and the result
    may then be positive. Working: `per_document`.

    In plain Python: `cl.formulas.log_likelihood??`

    >>> round(log_likelihood(["heads", "tails"], [0, 0]), 3)  # ln ¼
    -1.386
    """
    from scipy.special import logsumexp

    require_choice("model", model, ["nominal", "normal"])
    table, groups = read_clustered(data, clusters)
    weights = groups.sizes / len(groups)
    log_probabilities = _nominal_model if model == "nominal" else _normal_model
    per_document, kept = np.full(len(table), -np.inf), []
    for band, given_cluster in log_probabilities(table, groups):
        joint = given_cluster + np.log(weights[band, None])
        per_document = np.logaddexp(per_document, logsumexp(joint, axis=0))
        kept.append(given_cluster[:, :KEPT].copy())
    if model == "nominal":
        per_document = per_document.clip(max=0)
    return Score(
        per_document.sum(), "log_likelihood", model=model, clusters=groups.snapshot(table.index),
        weights=weights, given_cluster=corner(np.vstack(kept)), per_document=per_document,
    )  # fmt: skip


def bic(data: Data, clusters: Labels, model: str = "nominal") -> Score:
    """The Bayesian information criterion, -2 L + p ln n. Above 0 for nominal data; lower is better.

    L is the `log_likelihood`, and p counts the numbers fitted to reach it: k - 1 cluster weights,
    and in each cluster a probability for all but one value of each attribute or, with
    `model="normal"`, a mean and a variance. Working: `log_likelihood`, `parameters`.

    In plain Python: `cl.formulas.bic??`

    >>> round(bic(["heads", "tails"], [0, 0]), 3)  # -2 ln ¼ + 1 × ln 2
    3.466
    """
    table, groups = read_clustered(data, clusters)
    fit = float(log_likelihood(table, groups, model=model))
    attributes = len(table.columns)
    each = table.nominal.n_pairs - attributes if model == "nominal" else 2 * attributes
    parameters = groups.k - 1 + groups.k * each
    return Score(
        -2 * fit + parameters * np.log(len(table)), "bic", model=model,
        clusters=groups.census(), log_likelihood=fit, each=each, parameters=parameters,
    )  # fmt: skip


def category_utility(data: Data, clusters: Labels, *, sum_over: str = "values") -> Score:
    """(1 / k) Σ_j P(D_j) Σ_a Σ_v (P(a = v | D_j)² - P(a = v)²). From 0 up; higher is better.

    `sum_over="documents"` lets v run over every document's value, repeats included, which is
    how the slides reach 3.336. Working: `per_cluster`.

    In plain Python: `cl.formulas.category_utility??`

    >>> category_utility(["x", "x", "y", "y"], [0, 0, 1, 1])
    0.25
    """
    require_choice("sum_over", sum_over, ["values", "documents"])
    table, groups = read_clustered(data, clusters)
    frequencies, counts = table.nominal.frequencies, table.nominal.count(groups.members)
    repeats = frequencies if sum_over == "documents" else np.ones_like(frequencies)
    weights = groups.sizes / len(groups)  # P(D_j)
    within = counts.sum_of_squares(repeats) / counts.sizes**2  # Σ P(a = v | D_j)²
    overall = frequencies**2 @ repeats / len(groups) ** 2  # Σ P(a = v)²
    per_cluster = weights * (within - overall)
    utility = per_cluster.sum() / groups.k
    return Score(
        max(utility, 0) if sum_over == "values" else utility, "category_utility",
        sum_over=sum_over, clusters=groups.census(),
        counts=table.nominal.excerpt(counts), all_pairs=table.nominal.n_pairs,
        weights=weights, within=within, overall=overall, per_cluster=per_cluster,
    )  # fmt: skip


def normal_category_utility(data: Data, clusters: Labels, *, acuity: float = 1.0) -> Score:
    """(1 / k) Σ_j P(D_j) (1 / 2√π) Σ_a (1 / σ_aj - 1 / σ_a). Unbounded; higher is better.

    σ is the sample standard deviation, but never less than `acuity`: the smallest difference
    that matters, in the data's units. The default is Weka's, and is too coarse for standardised
    data or TF-IDF: no cluster can then count as narrower than the whole. Working: `per_cluster`.

    In plain Python: `cl.formulas.normal_category_utility??`

    >>> round(normal_category_utility([0, 0, 4, 4], [0, 0, 1, 1], acuity=1), 6)
    0.079972
    """
    if not isinstance(acuity, Real) or not 0 < acuity < np.inf:
        raise ValueError(f"acuity must be a positive number, not {acuity!r}.")
    table, groups = read_clustered(data, clusters)
    whole = Centred.as_one_cluster(table.vectors)
    within, deviations, _ = _peakedness(Centred(table.vectors, groups), acuity)
    (overall,), (overall_deviations,), widest = _peakedness(whole, acuity)
    weights = groups.sizes / len(groups)
    per_cluster = weights * (within - overall)
    return Score(
        per_cluster.mean(), "normal_category_utility", acuity=acuity, clusters=groups.census(),
        attributes=table.columns, deviations=deviations, overall_deviations=overall_deviations,
        widest=widest, weights=weights, within=within, overall=overall, per_cluster=per_cluster,
    )  # fmt: skip


def blinded_by_acuity(score: Score) -> str:
    """Why a normal category utility cannot tell good clusters from bad, if it cannot."""
    if score.working.widest >= CLEAR_OF_ACUITY * score.working.acuity:
        return ""
    return (
        f"The data vary by less than its acuity of {score.working.acuity:g}, or little more, so "
        "no cluster can count as narrow. Call it with a smaller acuity, such as "
        f"{score.working.acuity / 100:g}."
    )


def _nominal_model(table: Table, groups: Partition) -> Bands:
    """ln P(d | D_j) = Σ_a ln P(a = d's value | D_j), as clusters × documents."""
    nominal = table.nominal
    counts = nominal.count(groups.members)
    width = len(table) + len(nominal.frequencies)
    for band in tracked(blocks(groups.k, 2 * width), "Log-likelihood"):
        shares = counts.table(band) / groups.sizes[band, None]
        logs = nominal.sum_per_document(np.log(np.where(shares > 0, shares, 1)))
        unseen_values = nominal.sum_per_document((shares == 0).astype(float))
        yield band, np.where(unseen_values > 0, -np.inf, logs)


def _normal_model(table: Table, groups: Partition) -> Bands:
    """ln P(d | D_j) = -½ Σ_a (z² + ln 2πσ²), a cluster at a time."""
    centred = Centred(table.vectors, groups)
    variances = centred.variances()
    for cluster in tracked(range(groups.k), "Log-likelihood"):
        band = slice(cluster, cluster + 1)
        mean, variance = dense(centred.centroids[band]), dense(variances[band])[0]
        if not variance.all():
            raise UndefinedError(
                f"Columns {name_some(table.columns[variance == 0])} do not vary within cluster "
                f"{name_some(groups.names[band])}, so the normal density there is infinite. "
                "Leave them out, or use normal_category_utility, which has an acuity."
            )
        z_squared = np.concatenate([
            squared_lengths((dense(table.vectors[rows]) - mean) / np.sqrt(variance))
            for rows in blocks(len(table), len(variance))
        ])  # fmt: skip
        yield band, -(z_squared[None] + np.log(2 * np.pi * variance).sum()) / 2


def _peakedness(centred: Centred, acuity: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Σ_a 1 / (2√π σ_a) for each cluster, the first clusters' σ, and the largest σ of all."""
    sizes, variances = centred.clusters.sizes, centred.variances()
    to_sample = sizes / np.maximum(sizes - 1, 1)
    sums, kept, widest = [], [], acuity
    for band in tracked(blocks(*variances.shape), "Standard deviations"):
        deviations = np.sqrt(dense(variances[band]) * to_sample[band, None]).clip(min=acuity)
        sums.append((1 / deviations).sum(axis=1) / (2 * np.sqrt(np.pi)))
        kept.append(deviations[:, :KEPT].copy())
        widest = max(widest, deviations.max())
    return np.concatenate(sums), corner(np.vstack(kept)), widest
