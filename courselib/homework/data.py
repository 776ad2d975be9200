"""Each student's own data, decided by the course's seed, the topic and their id.

Course folders store no data: they draw it again whenever they grade. So nothing here may ever
change what it draws, and a test pins it. For different data, add a topic.

Each topic draws tables until one is fit to set: no ties, nothing degenerate, and clusterings P
and Q that make the point of the written question. The margins are awkward numbers so that no
score lands on one, where rounding would decide.
"""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import courselib as cl
from courselib.homework.telling import MISSES, is_telling

T = TypeVar("T")
Columns = dict[str, Sequence[Any]]
Generator = Callable[[np.random.RandomState], Any]  # an instructor's own topic
MOST_DRAWS = 10_000


class Dice:
    """Random choices from SHA-256: neither NumPy nor `random` promises the same ones for ever."""

    def __init__(self, *key: str) -> None:
        self._state = "\n".join(key).encode("utf-8", "surrogatepass")

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        self._state = hashlib.sha256(self._state).digest()
        return low + int.from_bytes(self._state, "big") % (high - low + 1)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.between(0, len(left) - 1)) for _ in items]


def plain_id(student: str) -> str:
    """An id without the differences that typing or a file system makes."""
    return unicodedata.normalize("NFC", student.strip()).lower()


def draw_table(topic: str | Generator, student: str, seed: str) -> pd.DataFrame:
    """Documents d1, d2, ... with their attributes or classes, and any clusterings P and Q."""
    if callable(topic):
        table = _generate(topic, student, seed)
        if not table.equals(_generate(topic, student, seed)):
            raise ValueError("The generator gives other data each time. Use only its argument.")
        return table
    if topic not in TOPICS:
        raise ValueError(f"There is no topic {topic!r}; choose from {', '.join(TOPICS)}.")
    dice = Dice(str(seed), topic, plain_id(student))
    while (columns := TOPICS[topic](dice)) is None:
        pass
    return _as_table(columns)


def _generate(generator: Generator, student: str, seed: str) -> pd.DataFrame:
    # RandomState is the one generator whose numbers NumPy promises to keep in later versions.
    random = np.random.RandomState(Dice(str(seed), plain_id(student)).between(0, 2**32 - 1))
    for _ in range(MOST_DRAWS):
        if (columns := generator(random)) is not None:
            return _as_table(columns)
    raise ValueError(f"The generator returned None {MOST_DRAWS:,} times; it must return a table.")


def _as_table(columns: Any) -> pd.DataFrame:
    table = columns.copy() if isinstance(columns, pd.DataFrame) else pd.DataFrame(columns)
    if isinstance(table.index, pd.RangeIndex):
        table.index = pd.Index([f"d{i + 1}" for i in range(len(table))])
    return table


def _similarity(dice: Dice) -> Columns | None:
    """Six documents' term counts. P groups them by subject and Q by length.

    The cosine criteria prefer P, and SSE prefers Q.
    """
    p, q = zip(*dice.shuffled([(1, 1), (1, 1), (1, 2), (2, 1), (2, 2), (2, 2)]), strict=True)
    rows = []
    for subject, size in zip(p, q, strict=True):
        main = dice.between(2, 4) if size == 1 else dice.between(6, 9)
        other, shared = dice.between(0, main // 2), dice.between(size - 1, main - 1)
        rows.append((main, other, shared) if subject == 1 else (other, main, shared))
    directions = {tuple(Fraction(count, sum(row)) for count in row) for row in rows}
    fit = (
        len(directions) == len(rows)
        and all(sum(a * b for a, b in zip(rows[0], row, strict=True)) > 0 for row in rows)
        and cl.sse(rows, p) - cl.sse(rows, q) > 2.0137
        and cl.centroid_similarity(rows, p) - cl.centroid_similarity(rows, q) > 0.1037
        and cl.pairwise_similarity(rows, p) - cl.pairwise_similarity(rows, q) > 0.1037
    )
    return _columns(["orbit", "enzyme", "model"], rows, P=p, Q=q) if fit else None


def _probabilistic(dice: Dice) -> Columns | None:
    """Eleven pages with three nominal attributes and a count. Q splits P's larger cluster.

    The split raises the sum in category utility, but not by enough to pay for a third cluster.
    """
    values = [["html", "pdf"], ["short", "medium", "long"], ["no", "yes"]]
    q = dice.shuffled(dice.pick(["11112222333", "11111222333", "11122223333", "11112223333"]))
    p = [min(int(cluster), 2) for cluster in q]
    typical = [dice.shuffled(choices)[:2] for choices in values]
    rows = [
        tuple(
            usual[cluster - 1] if dice.between(1, 100) <= 45 else dice.pick(choices)
            for usual, choices in zip(typical, values, strict=True)
        )
        for cluster in p
    ]
    links = [dice.between(1, 8) if cluster == 1 else dice.between(9, 19) for cluster in p]
    seen = _pairs(rows, p)
    fit = (
        len({(a, v) for _, a, v in seen}) == 7
        and all((j, a, v) in seen for j in (1, 2) for a, v in enumerate(rows[0]))
        and all(max(group) - min(group) >= 3 for group in _groups(links, p))  # σ is not tiny
        and (of_p := cl.category_utility(rows, p)) - (of_q := cl.category_utility(rows, q)) > 0.0137
        and 3 * of_q - 2 * of_p > 0.0537
    )
    names = ["format", "length", "images"]
    return _columns(names, rows, links=links, P=p, Q=list(map(int, q))) if fit else None


def _mdl(dice: Dice) -> Columns | None:
    """12 to 15 pages with six nominal attributes. P compresses them; Q moves one page.

    The page brings new values to its new cluster, so Q takes more bits than P.
    """
    values = {
        "images": ["no", "yes"],
        "format": ["html", "pdf", "text"],
        "language": ["de", "en", "fr"],
        "length": ["short", "medium", "long"],
        "links": ["none", "few", "many"],
        "tables": ["no", "yes"],
    }
    p = dice.shuffled([1, 2, 3] * 3 + [dice.between(1, 3) for _ in range(dice.between(3, 6))])
    varying = [dice.shuffled(list(values))[: dice.between(1, 4)] for _ in range(3)]
    allowed = [
        [dice.shuffled(choices)[: 2 if a in loose else 1] for a, choices in values.items()]
        for loose in varying
    ]
    rows = [tuple(map(dice.pick, allowed[cluster - 1])) for cluster in p]
    q, moved = list(p), dice.between(0, len(p) - 1)
    q[moved] = (p[moved] + dice.between(0, 1)) % 3 + 1
    columns = list(zip(*rows, strict=True))
    fit = (
        all(len(set(group)) > 1 for group in [*columns, *_groups(rows, p)])
        and _pairs(rows, q) - _pairs(rows, p)
        and not _pairs(rows, p) - _pairs(rows, q)
        and cl.mdl(rows, [0] * len(rows)) - (of_p := cl.mdl(rows, p)) > 6.0137
        and cl.mdl(rows, q) - of_p > 3.0137
        and abs(cl.mdl(rows, columns[0]) - cl.mdl(rows, columns[1])) > 0.5137
    )
    return _columns(list(values), rows, P=p, Q=q) if fit else None


def _classes(dice: Dice) -> Columns | None:
    """18 to 22 documents of classes A, B and C. Q splits one of P's three clusters.

    The F-measure prefers P, and entropy prefers Q.
    """
    documents = [
        (label, cluster)
        for cluster, majority in enumerate(dice.shuffled("ABC"), start=1)
        for label in "ABC"
        for _ in range(dice.between(3, 7) if label == majority else dice.between(0, 2))
    ]
    if not 18 <= len(documents) <= 22:
        return None
    classes, p = zip(*dice.shuffled(documents), strict=True)
    split = dice.between(1, 3)
    q = [4 if cluster == split and dice.between(0, 1) else cluster for cluster in p]
    home = Counter(j for i, j in documents if i == "A").most_common(1)[0][0]
    hits = documents.count(("A", home))
    fit = (
        min(q.count(split), q.count(4)) >= 2
        and len({hits, classes.count("A"), p.count(home)}) == 3  # precision ≠ recall, neither 1
        and _no_ties(classes, p)
        and _no_ties(classes, q)
        and cl.f_measure(classes, p) - cl.f_measure(classes, q) > 0.02137
        and cl.entropy(classes, p) - cl.entropy(classes, q) > 0.03137
    )
    return {"class": classes, "P": p, "Q": q} if fit else None


def _structure(dice: Dice) -> pd.DataFrame:
    """150 pages with four measurements and a section: in 2 to 4 groups, or in one long cloud.

    The groups are at least 7 standard deviations apart, and the cloud is bell-shaped, so that no
    student's verdict hangs on a seed. Whole numbers keep the data the same on every machine.
    """

    def bell() -> int:  # its standard deviation is 10.5
        return sum(dice.between(-10, 10) for _ in range(3))

    k = dice.pick([1, 1, 1, 2, 3, 4])
    corners: list[str] = []  # of a cube in four dimensions; a cloud stretches towards its one
    while not corners or not (k == 1 or _are_spread(corners)):
        corners = [f"{dice.between(0, 15):04b}" for _ in range(k)]
    rows, sections = [], []
    for _ in range(150):
        reach = 2 * bell() if k == 1 else 30
        row = [(reach if side == "1" else -reach) + bell() for side in dice.pick(corners)]
        appeal = [value + 3 * bell() for value in row[:3]]
        sections.append(["guides", "news", "shop"][appeal.index(max(appeal))])
        words, links, visits, seconds = (100 + value for value in row)
        rows.append(
            (10 * words + dice.between(0, 9), links // 2, 3 * visits + dice.between(0, 2), seconds)
        )
    table = pd.DataFrame(
        _columns(["words", "links", "visits", "seconds"], rows, **{"class": sections})
    )
    table.attrs["for_marker"] = f"{k} clusters" if k > 1 else "no clusters"
    return table


def _stripes(dice: Dice) -> Columns | None:
    """80 pages in two long stripes, with two more columns of noise. P is the stripes; Q cuts them.

    The silhouette prefers Q, and BIC and DBCV prefer P.
    """

    def bell(reach: int) -> int:
        return sum(dice.between(-reach, reach) for _ in range(2))

    places = dice.shuffled([(stripe, place) for stripe in (1, 2) for place in range(40)])
    rows = [
        (
            20 + 4 * place + dice.between(0, 3),
            (30 if stripe == 1 else 70) + bell(2),
            50 + bell(20),
            30 + bell(12),
        )
        for stripe, place in places
    ]
    _, _, views, clicks = zip(*rows, strict=True)
    p, q = [stripe for stripe, _ in places], [1 + place // 20 for _, place in places]
    together = sum(v * c for v, c in zip(views, clicks, strict=True))
    fit = len(rows) * together >= sum(views) * sum(clicks)  # so one cut can part both noises
    return _columns(["length", "level", "views", "clicks"], rows, P=p, Q=q) if fit else None


def _telling(topic: str, dice: Dice) -> Columns | pd.DataFrame | None:
    columns = TOPICS[topic](dice)
    return columns if columns is not None and is_telling(topic, _as_table(columns)) else None


def _are_spread(corners: Sequence[str]) -> bool:
    """Does every column part some groups, and every two groups differ in two or more columns?"""
    return all(len(set(sides)) == 2 for sides in zip(*corners, strict=True)) and all(
        sum(a != b for a, b in zip(*pair, strict=True)) >= 2 for pair in combinations(corners, 2)
    )


def _no_ties(classes: Sequence[str], clusters: Sequence[int]) -> bool:
    """Has each cluster one majority class, and each class one cluster with the best F?"""
    counts = Counter(zip(classes, clusters, strict=True))
    majorities = [[counts[i, j] for i in set(classes)] for j in set(clusters)]
    matches = [
        [Fraction(counts[i, j], classes.count(i) + clusters.count(j)) for j in set(clusters)]
        for i in set(classes)
    ]
    rivals: list[list[Any]] = [*majorities, *matches]
    return all(scores.count(max(scores)) == 1 for scores in rivals)


def _pairs(rows: Sequence[Sequence[str]], clusters: Sequence[int]) -> set[tuple[int, int, str]]:
    """Each cluster, attribute and value that occur together."""
    return {(j, a, v) for j, row in zip(clusters, rows, strict=True) for a, v in enumerate(row)}


def _groups(items: Sequence[T], clusters: Sequence[int]) -> list[list[T]]:
    return [
        [item for item, cluster in zip(items, clusters, strict=True) if cluster == j]
        for j in set(clusters)
    ]


def _columns(names: Sequence[str], rows: Sequence[Sequence[Any]], **more: Any) -> Columns:
    return dict(zip(names, zip(*rows, strict=True), strict=True)) | more


TOPICS: dict[str, Callable[[Dice], Columns | pd.DataFrame | None]] = {
    "similarity": _similarity,
    "probabilistic": _probabilistic,
    "mdl": _mdl,
    "classes": _classes,
    "structure": _structure,
    "stripes": _stripes,
}
TOPICS |= {f"{topic}-2": partial(_telling, topic) for topic in MISSES}
