"""Every measure, with what it needs and how to read it.

`evaluate`, the scoreboards, the report, the practice problems and the reference page all read it.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf
from typing import Any, Literal, TypeVar

from courselib import formulas
from courselib.measures import (
    density,
    description_length,
    external,
    fast_forms,
    geometry,
    information,
    pairs,
    probabilistic,
    similarity,
)
from courselib.messages import name_some
from courselib.score import Score


@dataclass(frozen=True)
class Measure:
    function: Callable[..., Score]
    title: str
    needs: Literal["numbers", "nominal", "classes"]
    low: float  # bounds for any data, with the default options
    high: float
    higher_is_better: bool
    lesson: int
    step: str  # the heading under which that lesson defines it
    formula: str  # LaTeX
    sklearn: str = ""  # its name there, if it has one
    weka: str = ""
    note: str = ""  # where definitions differ
    compares_all: Literal["", "documents", "clusters"] = ""  # with each document: slow when large
    most_unasked: float = inf  # the rows beyond which `evaluate` waits to be asked for it by name
    adds_distances: bool = False  # rather than taking the least or the greatest
    made_of: Literal["", "cosines", "distances within", "distances between"] = ""  # if only these
    by_majority: bool = False  # it gives each cluster its majority class, unless told otherwise
    fast_form: Callable[..., fast_forms.Terms] | None = None
    blind: Callable[[Score], str] | None = None  # why, on these data, it ranks nothing
    convention: str = ""  # what a practice problem must state; {names} come from the working
    practice_width: int = 1  # the attributes that such a problem has

    def __post_init__(self) -> None:
        if self.name not in formulas.__all__:
            raise NotImplementedError(f"{self.name} has no plain form in courselib/formulas/.")

    @property
    def plain_form(self) -> Callable[..., float]:
        return getattr(formulas, self.name)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_external(self) -> bool:
        return self.needs == "classes"

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The options that follow the two arguments, each with its default."""
        _, _, *options = inspect.signature(self.function).parameters.values()
        return {option.name: option.default for option in options}

    def takes(self, option: str) -> bool:
        return option in self.defaults

    def given(self, options: Mapping[str, Any]) -> "Measure":
        """The entry as these options change it: what it needs, compares and matches.

        >>> CATALOGUE["bic"].needs, CATALOGUE["bic"].given({"model": "normal"}).needs
        ('nominal', 'numbers')
        """
        chosen = self.defaults | dict(options)
        if chosen.get("model") == "normal":
            return replace(self, needs="numbers")
        if chosen.get("matching") == "one-to-one":
            return replace(self, by_majority=False)
        # Centroids, and sums of cosines, spare a measure from visiting every pair of documents.
        linkage = chosen.get("linkage", "average" if self.adds_distances else None)
        if linkage == "centroid" or (linkage == "average" and chosen.get("metric") == "cosine"):
            return replace(self, compares_all="clusters")
        return self


HIGHER, LOWER = True, False
_NOMINAL_IN_NATS = "Treat the attributes as nominal, and use the natural logarithm."

_MEASURES = [
    Measure(
        similarity.sse, "Sum of squared errors", "numbers", 0, inf, LOWER,
        2, "The sum of squared errors",
        r"\sum_j \sum_{x \in D_j} \lVert x - c_j \rVert^2",
        sklearn="KMeans.inertia_", weka="Within cluster sum of squared errors",
        note="Weka's SimpleKMeans rescales every attribute to 0-1 first, unless told not to.",
        fast_form=fast_forms.sse, practice_width=2,
    ),
    Measure(
        similarity.centroid_similarity, "Centroid similarity", "numbers", -inf, inf, HIGHER,
        2, "Centroid similarity",
        r"\sum_j \sum_{d \in D_j} \cos(c_j, d)",
        note="For n documents of unit length it lies between 0 and n.",
        made_of="cosines", fast_form=fast_forms.centroid_similarity, practice_width=2,
    ),
    Measure(
        similarity.pairwise_similarity, "Pairwise similarity", "numbers", 0, inf, HIGHER,
        2, "Pairwise and intracluster similarity",
        r"\frac{1}{2} \sum_j \frac{1}{n_j} \sum_{d, e \in D_j} \cos(d, e)",
        note="At most n/2. The slides call it equivalent to centroid similarity; it is not.",
        made_of="cosines", fast_form=fast_forms.pairwise_similarity, practice_width=2,
    ),
    Measure(
        probabilistic.log_likelihood, "Log-likelihood", "nominal", -inf, 0, HIGHER,
        3, "Log-likelihood",
        r"\sum_d \ln \sum_j P(d \mid D_j) \, P(D_j)",
        sklearn="GaussianMixture.score", weka="Log likelihood (EM)",
        note="Both peers report the mean per document, for a mixture that they fit themselves. "
        'With model="normal" the value can be positive.',
        compares_all="clusters", convention=_NOMINAL_IN_NATS, practice_width=2,
    ),
    Measure(
        probabilistic.bic, "Bayesian information criterion", "nominal", 0, inf, LOWER,
        11, "BIC",
        r"-2 L + p \ln n",
        sklearn="GaussianMixture.bic",
        note="L is the log-likelihood, and p the number of parameters. scikit-learn's is "
        'model="normal" with diagonal covariances, for a mixture that it fits itself; it can be '
        "negative. R's mclust reverses the sign.",
        compares_all="clusters", convention=_NOMINAL_IN_NATS, practice_width=2,
    ),
    Measure(
        probabilistic.category_utility, "Category utility", "nominal", 0, inf, HIGHER,
        3, "Category utility",
        r"\frac{1}{k} \sum_j P(D_j) \sum_a \sum_v \left( P(a = v \mid D_j)^2 - P(a = v)^2 \right)",
        weka="Category utility (Cobweb)",
        note='The slides\' worked example is sum_over="documents". A missing value counts as a '
        "value of its own.",
        fast_form=fast_forms.category_utility,
        convention="Count each distinct value once.", practice_width=2,
    ),
    Measure(
        probabilistic.normal_category_utility, "Normal category utility", "numbers", -inf, inf,
        HIGHER,
        3, "Numbers again",
        r"\frac{1}{k} \sum_j P(D_j) \frac{1}{2\sqrt{\pi}} \sum_a "
        r"\left( \frac{1}{\sigma_{aj}} - \frac{1}{\sigma_a} \right)",
        weka="Category utility (Cobweb)",
        note="σ is the sample standard deviation, never below acuity. Weka's default acuity of 1 "
        "is kept. It is too coarse for standardised data or TF-IDF, where `evaluate` says so and "
        "marks no winner.",
        blind=probabilistic.blinded_by_acuity,
        convention="Use sample standard deviations, and an acuity of {acuity}.",
    ),
    Measure(
        description_length.mdl, "Description length", "nominal", 0, inf, LOWER,
        4, "From Bayes to bits",
        r"\sum_j \left( \log_2 \binom{T}{t_j} + \log_2 \ell + n_j \log_2 \binom{t_j}{r} \right)",
        note="Bits, for r attributes with T attribute-value pairs, t_j of them in cluster j, and "
        "ℓ labels. The slides always have n_labels=2; the default is one label per cluster.",
        fast_form=fast_forms.mdl,
        convention="Give it in bits. There are two labels.", practice_width=3,
    ),
    Measure(
        geometry.cohesion, "Cohesion", "numbers", 0, inf, LOWER,
        8, "Cohesion and separation",
        r"\sum_j \sum_{x, y \in D_j} \operatorname{dist}(x, y)",
        note="Pairs are ordered, so each distance counts twice.", convention="Use ordered pairs.",
        compares_all="documents", adds_distances=True, made_of="distances within",
    ),
    Measure(
        geometry.separation, "Separation", "numbers", 0, inf, HIGHER,
        8, "Cohesion and separation",
        r"\min_{j \ne l} \operatorname{dist}(D_j, D_l)",
        note="Single linkage unless told otherwise; the closest two clusters count.",
        compares_all="documents", made_of="distances between", convention="Use single linkage.",
    ),
    Measure(
        geometry.dunn, "Dunn index", "numbers", 0, inf, HIGHER,
        8, "Other measures",
        r"\frac{\min_{j \ne l} \operatorname{dist}(D_j, D_l)}{\max_j \operatorname{diam}(D_j)}",
        note="Two distances decide it, so one stray document can ruin it. Clusters with no width "
        "give infinity.",
        compares_all="documents",
    ),
    Measure(
        geometry.silhouette, "Silhouette", "numbers", -1, 1, HIGHER,
        8, "The silhouette",
        r"\frac{1}{n} \sum_x \frac{b(x) - a(x)}{\max(a(x), b(x))}",
        sklearn="silhouette_score", compares_all="documents", adds_distances=True,
    ),
    Measure(
        geometry.davies_bouldin, "Davies-Bouldin", "numbers", 0, inf, LOWER,
        8, "Two quicker relatives",
        r"\frac{1}{k} \sum_j \max_{l \ne j} \frac{s_j + s_l}{\lVert c_j - c_l \rVert}",
        sklearn="davies_bouldin_score",
        note="Coinciding centroids give infinity here; scikit-learn ignores that pair.",
        compares_all="clusters",
    ),
    Measure(
        geometry.calinski_harabasz, "Calinski-Harabasz", "numbers", 0, inf, HIGHER,
        8, "Two quicker relatives",
        r"\frac{B / (k - 1)}{W / (n - k)}",
        sklearn="calinski_harabasz_score",
        note="Clusters with no spread give infinity here, and 1 in scikit-learn.",
    ),
    Measure(
        density.dbcv, "DBCV", "numbers", -1, 1, HIGHER,
        13, "DBCV",
        r"\sum_j \frac{n_j}{n} \, \frac{\text{separation}_j - \text{sparseness}_j}"
        r"{\max(\text{separation}_j, \text{sparseness}_j)}",
        note="Density-based clustering validation, of Moulavi et al. (2014). Rows labelled −1, or "
        "alone in a cluster, score 0. Implementations differ, so say which you used. The "
        "authors' own code squares the distances: metric=\"sqeuclidean\" gives its values on their "
        "four data sets, 0.8576, 0.8103, 0.6328 and 0.8674. With ties=\"rows\" you get the hdbscan "
        "package's validity_index, which changes when the rows are shuffled. The default is that "
        "function's value for rows sorted densest first, which is higher by a median of 0.13 on "
        "37 public benchmark sets. A cluster may have 20,000 rows.",
        compares_all="documents", most_unasked=2_000,
        convention="There is one dimension. Of two links that tie, take the one to the denser "
        "point. In a cluster of two, the first is the inner point. With no link between inner "
        "points, the sparseness is the longest link.",
    ),
    Measure(
        external.accuracy, "Accuracy", "classes", 0, 1, HIGHER,
        5, "Give each cluster its majority class",
        r"\frac{1}{n} \sum_j \max_i n_{ij}",
        weka="Classes to clusters evaluation",
        note='Also called purity. Weka reports the error of matching="one-to-one". '
        "scikit-learn's accuracy_score compares labels as they are, and is not this.",
        by_majority=True,
    ),
    Measure(
        external.precision, "Precision", "classes", 0, 1, HIGHER,
        6, "Precision and recall",
        r"\frac{TP}{TP + FP}",
        sklearn="precision_score", by_majority=True,
        note="Each cluster first takes its majority class; scikit-learn leaves that to you.",
    ),
    Measure(
        external.recall, "Recall", "classes", 0, 1, HIGHER,
        6, "Precision and recall",
        r"\frac{TP}{TP + FN}",
        sklearn="recall_score", by_majority=True,
        note="Each cluster first takes its majority class; scikit-learn leaves that to you.",
    ),
    Measure(
        external.f_measure, "F-measure", "classes", 0, 1, HIGHER,
        6, "Any number of classes and clusters",
        r"\sum_i \frac{n_i}{n} \max_j \frac{2 \, P(i,j) \, R(i,j)}{P(i,j) + R(i,j)}",
        note="Each class takes its best cluster. Neither scikit-learn's f1_score nor pairwise_f.",
    ),
    Measure(
        external.entropy, "Entropy", "classes", 0, inf, LOWER,
        7, "The entropy of a clustering",
        r"-\sum_j \frac{n_j}{n} \sum_i p_{ij} \log_2 p_{ij}",
        note="At most log₂ m bits for m classes.", convention="Give it in bits.",
    ),
    Measure(
        information.homogeneity, "Homogeneity", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"1 - \frac{H(\text{classes} \mid \text{clusters})}{H(\text{classes})}",
        sklearn="homogeneity_score", note="Singletons score 1, so read it beside completeness.",
    ),
    Measure(
        information.completeness, "Completeness", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"1 - \frac{H(\text{clusters} \mid \text{classes})}{H(\text{clusters})}",
        sklearn="completeness_score", note="One cluster scores 1, so read it beside homogeneity.",
    ),
    Measure(
        information.nmi, "Normalised mutual information", "classes", 0, 1, HIGHER,
        7, "Mutual information",
        r"\frac{H(\text{classes}) - H(\text{classes} \mid \text{clusters})}"
        r"{\left( H(\text{classes}) + H(\text{clusters}) \right) / 2}",
        sklearn="normalized_mutual_info_score",
        note="Also the V-measure, the harmonic mean of homogeneity and completeness.",
    ),
    Measure(
        information.ami, "Adjusted mutual information", "classes", -inf, 1, HIGHER,
        8, "Adjusted mutual information",
        r"\frac{I - E[I]}{\left( H(\text{classes}) + H(\text{clusters}) \right) / 2 - E[I]}",
        sklearn="adjusted_mutual_info_score",
        note="I is the mutual information, NMI's numerator. Shuffled labels score 0 on average, "
        "whatever k is; a clustering that does worse is negative.",
        convention="Over all shuffles, the mutual information averages {expected:.4f} bits.",
    ),
    Measure(
        pairs.pairwise_precision, "Pairwise precision", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"\frac{TP}{TP + FP} \text{ over pairs}",
        note="scikit-learn's pair_confusion_matrix counts ordered pairs: twice pair_counts.",
    ),
    Measure(
        pairs.pairwise_recall, "Pairwise recall", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"\frac{TP}{TP + FN} \text{ over pairs}",
    ),
    Measure(
        pairs.pairwise_f, "Pairwise F", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"\frac{2\,TP}{2\,TP + FP + FN} \text{ over pairs}",
    ),
    Measure(
        pairs.fowlkes_mallows, "Fowlkes-Mallows", "classes", 0, 1, HIGHER,
        8, "Other measures",
        r"\frac{TP}{\sqrt{(TP + FP)(TP + FN)}} \text{ over pairs}",
        sklearn="fowlkes_mallows_score",
        note="Singletons on both sides are undefined here, and 0 in scikit-learn.",
    ),
    Measure(
        pairs.rand, "Rand index", "classes", 0, 1, HIGHER,
        8, "All 190 pairs of the departments",
        r"\frac{TP + TN}{\binom{n}{2}}", sklearn="rand_score",
    ),
    Measure(
        pairs.adjusted_rand, "Adjusted Rand index", "classes", -0.5, 1, HIGHER,
        8, "The adjusted Rand index",
        r"\frac{TP - E[TP]}{\frac{1}{2}\left( (TP + FP) + (TP + FN) \right) - E[TP]}",
        sklearn="adjusted_rand_score",
    ),
]  # fmt: skip

CATALOGUE = {measure.name: measure for measure in _MEASURES}

# The chapter's main measures: those of a board or an exam for which nobody has named any.
MAIN = ["sse", "centroid_similarity", "category_utility", "mdl", "accuracy", "f_measure", "entropy"]
# What `evaluate` shows first, when it was not told which measures to use.
FOREMOST = [
    "silhouette", "dbcv", "sse", "category_utility", "mdl",
    "adjusted_rand", "ami", "accuracy", "entropy", "precision", "recall",
]  # fmt: skip
# What a report shows for each kind of data, and against classes, the most telling first.
_FOR_NOMINAL = ["silhouette", "category_utility", "bic", "calinski_harabasz"]
REPORTED = {
    "numbers": ["silhouette", "calinski_harabasz", "davies_bouldin", "dunn"],
    "text": ["silhouette", "centroid_similarity", "calinski_harabasz", "davies_bouldin"],
    "shapes": ["silhouette", "dbcv"],  # one that favours round clusters, and one that does not
    "binary": _FOR_NOMINAL,
    "words": _FOR_NOMINAL,
    "classes": ["adjusted_rand", "ami", "accuracy"],
}


Part = TypeVar("Part")


class PerMeasure(dict[str, Part]):
    """A part that every measure must have, and that a higher layer supplies: its steps or slips.

    >>> steps = PerMeasure("steps")
    >>> @steps.of("sse")
    ... def add_the_squares(): ...
    >>> steps.require_all()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    NotImplementedError: No steps are declared for 'centroid_similarity', ...
    """

    def __init__(self, what: str) -> None:
        self.what = what

    def of(self, measure: str) -> Callable[[Part], Part]:
        name = look_up(measure)[0].name

        def declare(part: Part) -> Part:
            if name in self:
                raise ValueError(f"The {self.what} of {name} are declared twice.")
            self[name] = part
            return part

        return declare

    def require_all(self) -> None:
        if missing := [name for name in CATALOGUE if name not in self]:
            raise NotImplementedError(f"No {self.what} are declared for {name_some(missing)}.")


def look_up(measure: Any) -> tuple[Measure, dict[str, Any]]:
    """The entry for a measure's function or name, and any options fixed by `functools.partial`."""
    function, options = measure, {}
    if isinstance(measure, partial):
        function, options = measure.func, dict(measure.keywords)
    for entry in _MEASURES:
        if function is entry.function or (isinstance(function, str) and function == entry.name):
            return entry, options
    raise ValueError(
        f"{getattr(function, '__name__', function)!r} is not one of the course's measures: "
        f"{name_some(CATALOGUE, most=len(CATALOGUE))}."
    )
