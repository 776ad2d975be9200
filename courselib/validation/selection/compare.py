"""`compare`: which of several methods does better, whatever the seed and the sample?"""

from collections.abc import Hashable, Iterable, Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from courselib.explanations.steps import Explanation, Step
from courselib.labels import NOISE, Labels, Partition, read_labels
from courselib.measures.catalogue import REPORTED, Measure, look_up
from courselib.messages import name_some, require_count
from courselib.noise import are_noise
from courselib.progress import tracked
from courselib.score import UndefinedError
from courselib.validation.finding import Finding, or_nan
from courselib.validation.methods import clusterer, needs_k, require_method, takes_texts
from courselib.validation.points import Points, read_points
from courselib.validation.sampling import among
from courselib.validation.thresholds import LEVEL
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

SHARE, FEWEST_ROWS, MOST_ROWS = 0.8, 5, 5000
Chosen = dict[str, tuple[Measure, dict[str, Any]]]


def compare(
    data: Any,
    methods: Mapping[Any, Any],
    *,
    classes: "Labels | None" = None,
    measures: Iterable[Any] | None = None,
    k: int | None = None,
    rounds: int = 20,
    seed: int = 0,
) -> "MethodScores":
    """Each method's `mean` score by each measure, with a 95% interval from `low` to `high`.

    `methods` maps names to scikit-learn clusterers, mixtures or Pipelines, or to functions of the
    data, or of (data, k). In each round all of them cluster the same random 80% of the rows, with
    a new seed. The interval is for the method's mean score on new samples of that size, from
    wherever the data came. The data may be raw texts, for Pipelines that start with a vectorizer.
    The measures are external if there are `classes`, and else internal.

    `k` goes to every method that takes one. Without it each keeps its own, and a function that
    needs one gets the number of classes. `.scores` has every round's scores, and `.winners` has
    for each measure the method that is shown better than all the others, or None.

    >>> methods = {"by size": lambda x: x[:, 0] > 50, "by parity": lambda x: x[:, 0] % 2}
    >>> compare([*range(20), *range(100, 120)], methods, measures=["silhouette"]).winners
    {'silhouette': 'by size'}
    """
    require_count("rounds", rounds)
    if rounds < 2:
        raise ValueError("An interval needs at least 2 rounds.")
    points, random = read_points(data), np.random.default_rng(seed)
    if len(points) < FEWEST_ROWS:
        raise UndefinedError(f"compare needs at least {FEWEST_ROWS} rows, not {len(points)}.")
    size = min(int(SHARE * len(points)), MOST_ROWS)
    if k is not None:
        require_count("k", k, most=size)
    actual = None if classes is None else points.groups(classes, "classes")
    ks, chosen = _k_for_each(methods, k, actual), _choose(measures, points, actual)

    runs, noise = [], pd.Series(0.0, _index(methods))
    for _ in tracked(range(rounds), "Comparing methods"):
        rows = np.sort(random.choice(len(points), size, replace=False))
        drawn, its_seed, run = points.take(rows), int(random.integers(2**31)), []
        its_classes = None if actual is None else among(actual, rows)
        for position, (name, method) in enumerate(methods.items()):
            with clusterer(method, its_seed) as cluster:
                labels = cluster(_input(method, drawn).copy(), ks[name])  # it may change them
            found = read_labels(labels, f"clusters of {name_some([name])}")
            noise.iloc[position] += found.sizes[are_noise(found.names)].sum() / size / rounds
            run += [_score(*measure, drawn, its_classes, found) for measure in chosen.values()]
        runs.append(run)

    pairs = pd.MultiIndex.from_product([_index(methods), chosen], names=["method", "measure"])
    scores = pd.DataFrame(runs, pd.RangeIndex(1, rounds + 1, name="round"), pairs)
    overlap = size / (len(points) - size)
    table = intervals(scores, overlap)
    for end in ("low", "high"):
        table[end] = [_possible(value, *chosen[its]) for (_, its), value in table[end].items()]
    result = MethodScores(table)
    entries = {name: entry for name, (entry, _) in chosen.items()}
    result.working = SimpleNamespace(scores=scores, overlap=overlap, size=size, entries=entries)
    result.notes = [
        *points.notes,
        f"Each of {rounds:,} rounds clustered {size:,} of the {len(points):,} rows, with a new "
        "seed. The intervals are 95% ones for the mean score on new data of that size.",
        *_cautions(scores, noise, entries),
    ]
    return result


def intervals(scores: pd.DataFrame, overlap: float) -> pd.DataFrame:
    """Each column's mean, give or take t standard errors.

    Rounds share most of their rows, so their scores agree more than new data would, and more
    rounds cannot make up for that. Hence `overlap`: the rows in a round over the rows left out.
    By Hoeffding's decomposition, the variance that it adds is never too small on average.
    """
    from scipy.stats import t

    mean, rounds = scores.mean(), scores.count()
    with np.errstate(invalid="ignore"):  # a score may be infinite
        error = scores.std() * np.sqrt(overlap + 1 / rounds)
    reach = t.ppf(1 - LEVEL / 2, rounds - 1) * error
    return pd.DataFrame({"mean": mean, "low": mean - reach, "high": mean + reach})


class MethodScores(Finding, pd.DataFrame):
    @property
    def scores(self) -> pd.DataFrame:
        return self.working.scores

    @property
    def winners(self) -> dict[str, Hashable]:
        standings = {name: self._standing(name) for name in self.working.entries}
        return {name: top[0] if len(top) == 1 else None for name, top in standings.items()}

    def summary(self) -> list[Block]:
        return [*map(self._verdict, self.working.entries), frame_grid(self, digits=3, most_rows=99)]

    def picture(self) -> "Picture":
        from courselib.plots.intervals import method_intervals

        return method_intervals(self, self.scores, self.working.entries)

    def _explain_(self) -> Explanation:
        name, entry = next(iter(self.working.entries.items()))
        scores, top = self._scores_by(name), self._standing(name)
        steps: list[Step] = [
            (
                f"Draw {self.working.size:,} rows, none of them twice. Let every method cluster "
                f"them, and score each. Do that {len(scores):,} times, each with a new seed.",
                frame_grid(scores, digits=3, most_rows=5),
            ),
            (
                "Take each method's mean, give or take t errors; t is about 2. The rounds share "
                "rows, so they agree more than new data would, and the error allows for that.",
                Math("error = sd × √([1 // rounds] + [rows drawn // rows left out])"),
                frame_grid(intervals(scores, self.working.overlap), digits=3),
            ),
        ]
        if top and scores.shape[1] > 1:
            steps += [(
                f"Do the same with the lead of {top[0]} over each other method, round by round. "
                "It is shown better where the whole interval is above 0.",
                frame_grid(self._leads(name, top[0]), digits=3),
                self._verdict(name),
            )]  # fmt: skip
        return Explanation("Best", " or ".join(map(str, top)) or "none", entry.title, steps)

    def _scores_by(self, measure: str) -> pd.DataFrame:
        return self.scores.xs(measure, axis=1, level="measure")

    def _merits(self, measure: str) -> pd.DataFrame:
        """The scores, turned so that higher is better."""
        sign = 1 if self.working.entries[measure].higher_is_better else -1
        return sign * self._scores_by(measure).dropna(axis=1, how="all")

    def _leads(self, measure: str, best: Hashable) -> pd.DataFrame:
        merits = self._merits(measure)
        leads = merits.drop(columns=[best]).rsub(merits[best], axis=0)
        return intervals(leads.round(12), self.working.overlap)

    def _standing(self, measure: str) -> list[Hashable]:
        """The method with the best mean, and then those that it is not shown to beat."""
        if (merits := self._merits(measure)).empty:
            return []
        leads = self._leads(measure, best := merits.mean().idxmax())
        return [best, *leads.index[~(leads["low"] > 0)]]

    def _verdict(self, measure: str) -> str:
        title, top = self.working.entries[measure].title, self._standing(measure)
        if not top:
            return f"{title}: no method has a score."
        if len(top) > 1:
            return f"{title}: no winner shown among {name_some(top)}."
        alone = self._merits(measure).shape[1] == 1
        return f"{title}: {name_some(top)} {'alone has a score' if alone else 'is best'}."


def _input(method: Any, points: Points) -> Any:
    if points.texts is not None and takes_texts(method, has_only_texts=points.kind == "text"):
        return points.texts
    return points.vectors


def _index(names: Iterable[Hashable]) -> pd.Index:
    return pd.Index(list(names), tupleize_cols=False)


def _k_for_each(methods: Any, k: int | None, classes: Partition | None) -> dict[Any, int | None]:
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError('methods must map names to methods, as in {"k-means": KMeans(3)}.')
    ks: dict[Any, int | None] = dict.fromkeys(methods, k)
    for name, method in methods.items():
        require_method(method)
        if k is None and needs_k(method):
            if classes is None:
                raise ValueError(f"{name_some([name])} needs a number of clusters: pass k=.")
            ks[name] = classes.k
    return ks


def _choose(measures: Any, points: Points, classes: Partition | None) -> Chosen:
    if measures is None:
        usual = REPORTED.get(points.kind, REPORTED["numbers"])
        measures = usual if classes is None else REPORTED["classes"]
    listed = [measures] if isinstance(measures, str) or callable(measures) else list(measures)
    chosen: Chosen = {}
    for entry, options in map(look_up, listed):
        if entry.is_external and classes is None:
            raise ValueError(f"{entry.name} compares clusters with classes: pass classes=.")
        metric = {"metric": points.metric} if entry.takes("metric") else {}
        chosen[entry.name] = entry.given(metric | options), metric | options
    if not chosen or len(chosen) < len(listed):
        raise ValueError("List at least one measure, and each only once.")
    return chosen


def _score(
    entry: Measure, options: dict[str, Any], points: Points, classes: Any, found: Partition
) -> float:
    by_columns = entry.needs == "nominal" or options.get("metric") == "gower"
    subject = classes if entry.is_external else points.table if by_columns else points.vectors
    return or_nan(entry.function, subject, found, **options)


def _possible(value: float, entry: Measure, options: dict[str, Any]) -> float:
    """The nearest value that the measure can have. Another model would have other bounds."""
    return value if "model" in options else float(np.clip(value, entry.low, entry.high))


def _cautions(scores: pd.DataFrame, noise: pd.Series, entries: dict[str, Measure]) -> list[str]:
    notes = [
        f"{name_some([name])} labelled {share:.1%} of the rows {NOISE}, for noise. A measure "
        "that knows nothing of noise takes those rows for one more cluster."
        for name, share in noise[noise > 0].items()
    ]
    for (name, measure), missing in scores.isna().sum().items():
        if missing:
            notes.append(
                f"{name_some([name])} had no {measure} in {missing:,} of the {len(scores):,} "
                "rounds, as when a method finds only one cluster. Those are left out."
            )
    if not all(entry.is_external for entry in entries.values()):
        notes.append(
            "An internal measure favours the methods that share its idea of a cluster: most "
            "favour round ones, as k-means does."
        )
    return notes
