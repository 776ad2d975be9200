"""`valleys`: is each cluster parted from its neighbours, or a slice of something larger?"""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from courselib.explanations.steps import Explanation, Step
from courselib.labels import NOISE, Labels, Partition
from courselib.messages import name_some, plural
from courselib.noise import are_noise
from courselib.score import UndefinedError
from courselib.validation.clusterable import read_points
from courselib.validation.codes import without_noise
from courselib.validation.finding import Finding
from courselib.validation.ground import ground_of
from courselib.validation.islands import in_words
from courselib.validation.joining import join
from courselib.validation.links import USUAL_LINKS, Links
from courselib.views.formula import Math
from courselib.views.view import Block, frame_grid

if TYPE_CHECKING:
    from courselib.plots.picture import Picture

PARTED = 1.55  # a depth that a slice of even a thin line seldom reaches
FEW_ROWS, ROWS_PER_CLUSTER, MOST_CLUSTERS, MOST_NAMED = 15, 100, 100, 12
COUNTS = "links per row", "widest", "leaving", "unit"


def valleys(data: Any, clusters: Labels, *, metric: str | None = None, seed: int = 0) -> "Valleys":
    """For each cluster: its `nearest` neighbour, the `depth` of its valley, and if it is `parted`.

    Each row is linked to its nearest others. A cluster is parted if far fewer links leave it than
    cross it at its widest, whatever its shape, or if it is an island far from the rest. Clusters
    with no valley between them are slices of one `group`. The label -1 is noise. `metric` is
    "euclidean", "cosine" or "gower".

    >>> values = [*range(40), *range(100, 180)]
    >>> valleys(values, ["a"] * 40 + ["b"] * 40 + ["c"] * 40)["parted"].to_dict()
    {'a': True, 'b': False, 'c': False}
    """
    points = read_points(data, metric)
    groups = points.groups(clusters)
    is_real = ~are_noise(groups.names)
    if not can_be_parted(groups):
        raise UndefinedError("A valley needs at least two clusters, apart from noise.")
    if is_real.sum() > MOST_CLUSTERS:
        raise ValueError(f"valleys takes up to {MOST_CLUSTERS} clusters, not {is_real.sum():,}.")
    ground = ground_of(points, seed, groups, least=ROWS_PER_CLUSTER * groups.k)
    codes = np.where(is_real[groups.codes], groups.codes, NOISE)[ground.rows]
    tables = {look.links: _judged(look.links, codes, groups) for look in ground.looks}
    links = max(tables, key=lambda each: tables[each]["group"].max())
    table = tables[links][is_real].rename_axis("cluster")

    result = Valleys(table[["nearest", "depth", "parted", "group"]])
    result.notes = points.notes + ground.notes
    if not is_real.all():
        noise = plural(int(groups.sizes[~is_real].sum()), "row")
        result.notes.append(f"Noise, which counts with the nearest cluster: {noise}.")
    if links is not ground.looks[0].links:
        result.notes.append("The valleys show best in the first two principal components.")
    result.working = SimpleNamespace(
        counts=table[[*COUNTS, "depth"]],
        links=links, codes=codes, names=groups.names, points=points, rows=ground.rows,
    )  # fmt: skip
    return result


def can_be_parted(groups: Partition) -> bool:
    return int((~are_noise(groups.names)).sum()) > 1


def _judged(links: Links, codes: np.ndarray, groups: Partition) -> pd.DataFrame:
    """Group 0 holds the clusters that are too small to judge, which count as noise does."""
    judged = [
        code
        for code in range(groups.k)
        if (codes == code).sum() >= FEW_ROWS or links.valley(codes == code).depth > PARTED
    ]
    filled = without_noise(links.places, np.where(np.isin(codes, judged), codes, NOISE))
    joined, joins = join(links, filled, PARTED)
    rows, numbers = [], dict[int, int]()
    for code in range(groups.k):
        row = {"nearest": _nearest(links, codes, code, groups.names), "parted": False, "group": 0}
        if code in judged:
            members = filled == code
            # A slice is known by the valley that failed when it was first joined.
            failed = [each.slice for each in joins if (each.slice | each.neighbour)[members].any()]
            row["group"] = numbers.setdefault(joined[members][0], len(numbers) + 1)
            if len(judged) > 1:
                valley = links.valley(failed[0] if failed else members)
                row |= {"links per row": valley.per_row, "widest": valley.widest}
                row |= {"leaving": valley.leaving, "unit": valley.unit}
                row |= {"depth": valley.depth, "parted": not failed}
        rows.append(row)
    columns = ["nearest", "depth", "parted", "group", *COUNTS]
    return pd.DataFrame(rows, groups.names, columns).astype({"depth": float})


def _nearest(links: Links, codes: np.ndarray, code: int, names: pd.Index) -> Any:
    """The cluster that most of its links lead to or, if none leaves it, that comes closest."""
    from sklearn.metrics import pairwise_distances_argmin_min

    members, others = codes == code, (codes != code) & (codes != NOISE)
    if not (members.any() and others.any()):  # it held only copies of other rows
        return None
    ends = links.ends[members, :USUAL_LINKS]
    if others[ends].any():
        return names[np.bincount(codes[ends[others[ends]]]).argmax()]
    nearest, distances = pairwise_distances_argmin_min(links.places[members], links.places[others])
    return names[codes[others][nearest[distances.argmin()]]]


def in_a_list(names: pd.Index) -> str:
    """
    >>> in_a_list(pd.Index([0, 2, 5]))
    '0, 2 and 5'
    """
    if not 1 < len(names) <= MOST_NAMED:
        return name_some(names, MOST_NAMED)
    return f"{name_some(names[:-1], MOST_NAMED)} and {name_some(names[-1:])}"


class Valleys(Finding, pd.DataFrame):
    @property
    def separate(self) -> int:
        """How many groups there are, once the slices are joined."""
        return max(1, int(self["group"].max()))

    def sentences(self) -> list[str]:
        """The slices and the small clusters, each named once."""
        judged = self[self["group"] > 0]
        sets = [each.index for _, each in judged.groupby("group") if len(each) > 1]
        said = []
        if judged["parted"].all() and len(judged) > 1:
            rest = "" if len(judged) == len(self) else " that can be judged"
            said.append(f"Every cluster{rest} is parted from its neighbours.")
        elif sets and self.separate == 1:
            said.append(
                "No gap parts any of the clusters: they overlap, or are slices of one group."
            )
        elif sets:
            said.append(
                f"No gap parts clusters {'; nor '.join(map(in_a_list, sets))}: "
                f"{'they overlap, or are' if len(sets) == 1 else 'each set overlaps, or is'} "
                f"slices of one group.{' The rest are parted.' * int(judged['parted'].any())}"
            )
        if len(small := self.index[self["group"] == 0]):
            said.append(f"Too small to judge: cluster{'s' * (len(small) > 1)} {in_a_list(small)}.")
        return said

    def summary(self) -> list[Block]:
        shown = pd.DataFrame(self).replace({"group": {0: None}})
        shown["nearest"] = shown["nearest"].map(str)
        shown["parted"] = np.where(self["parted"], "yes", "no")
        return [frame_grid(shown, digits=2, most_rows=MOST_CLUSTERS), " ".join(self.sentences())]

    def picture(self) -> "Picture":
        from courselib.plots.links import cut_links

        working = self.working
        links = working.links.of(np.arange(len(working.codes)), USUAL_LINKS)
        table = working.points.take(working.rows).drawn
        return cut_links(table, working.codes, working.names, links, self["depth"], PARTED)

    def _explain_(self) -> Explanation:
        steps: list[Step] = [
            (
                "Link each row to its m nearest. Line a cluster up from end to end, and count the "
                "links across it where it is widest. Then count the links that leave it.",
            ),
            (
                "Divide both counts by a unit, which is m unless the cluster is broad, and compare "
                "them. Keep the m that shows most.",
                Math("depth = [widest - leaving // √(widest + leaving)]"),
                frame_grid(self.working.counts, digits=2, most_rows=MOST_CLUSTERS),
            ),
            (
                f"Above {PARTED}, a cluster is parted. Any other joins its neighbour, both are "
                "given the valley that failed, and the two are measured again as one.",
                " ".join(self.sentences()),
            ),
        ]
        if (leap := self.working.links.islands.leap) and (self["depth"] == leap).any():
            steps.insert(-1, (in_words(leap),))
        return Explanation("Separate groups", f"{self.separate:,}", "", steps)
