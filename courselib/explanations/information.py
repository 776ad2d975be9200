"""The steps of the measures of mutual information. `w` is a score's working."""

from collections.abc import Iterator
from typing import Any

from courselib.explanations.external import COUNT
from courselib.explanations.steps import STEPS, Step, counts
from courselib.score import format_number
from courselib.views.formula import Math


@STEPS.of("homogeneity")
def homogeneity(w: Any, value: str) -> Iterator[Step]:
    yield from _information(w)
    if w.of_classes == 0:
        yield ("A single class gives 0 / 0; no cluster can be mixed, so the score is 1.",)
        return
    yield (
        "What share of the doubt about the class do the clusters remove?",
        Math(f"[I // H(classes)] = [{_bits(w.information)} // {_bits(w.of_classes)}] = {value}"),
    )


@STEPS.of("completeness")
def completeness(w: Any, value: str) -> Iterator[Step]:
    yield from _information(w)
    if w.of_clusters == 0:
        yield ("A single cluster gives 0 / 0; no class is divided, so the score is 1.",)
        return
    yield (
        "I is also what the classes tell about the clusters. What share of that doubt is it?",
        Math(f"[I // H(clusters)] = [{_bits(w.information)} // {_bits(w.of_clusters)}] = {value}"),
    )


@STEPS.of("nmi")
def nmi(w: Any, value: str) -> Iterator[Step]:
    yield from _information(w)
    if w.of_classes == w.of_clusters == 0:
        yield ("One class against one cluster gives 0 / 0; they agree fully, so the score is 1.",)
        return
    yield (
        "Divide by the mean of the two entropies.",
        Math(f"NMI = [{_bits(w.information)} // {_mean(w)}] = {value}"),
    )


@STEPS.of("ami")
def ami(w: Any, value: str) -> Iterator[Step]:
    yield from _information(w)
    if w.identical:
        yield ("The clusters are the classes under other names, so the score is 1.",)
        return
    information, expected = _bits(w.information), _bits(w.expected)
    yield (
        "Even shuffled labels share some information. Average I over every shuffle.",
        Math(f"E(I) = {expected} bits"),
    )
    yield (
        "How far has the clustering come from that towards the mean of the two entropies?",
        Math(f"AMI = [{information} − {expected} // {_mean(w)} − {expected}] = {value}"),
    )


def _information(w: Any) -> Iterator[Step]:
    classes, clusters = _bits(w.of_classes), _bits(w.of_clusters)
    yield COUNT, counts(w.table)
    yield (
        "Take the entropy of the row totals, and of the column totals.",
        Math(f"H(classes) = {classes} bits, H(clusters) = {clusters} bits"),
    )
    yield (
        "The clustering's entropy is the doubt about the class that remains. "
        "The rest is the mutual information.",
        Math(
            "I = H(classes) − H(classes | clusters) = "
            f"{classes} − {_bits(w.remaining)} = {_bits(w.information)}"
        ),
    )


def _mean(w: Any) -> str:
    return f"({_bits(w.of_classes)} + {_bits(w.of_clusters)}) / 2"


def _bits(bits: float) -> str:
    return format_number(bits, 4, scale=1)
