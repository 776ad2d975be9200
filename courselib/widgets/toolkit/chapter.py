"""What the widgets offer by themselves when the data are the chapter's 20 pages."""

from functools import cache
from typing import Any

import numpy as np

from courselib.clustering.rules import hypothesis
from courselib.clustering.tree import agglomerate
from courselib.datasets.departments import load_departments
from courselib.table import Table

HYPOTHESES = {"H1": ("science", "research"), "H2": ("offers",)}

# Each page's first cluster. The slides give only where k-means ended; these starts lead there.
K_MEANS_STARTS = {
    "k = 2, ending as in the book": "11111121112212211222",
    "k = 2, a luckier start": "22222112212122111122",
    "k = 3, ending as in the book": "11232232321221131333",
    "k = 3, a luckier start": "23232313213312131331",
    "k = 4, ending as in the book": "43221441142243424142",
}

departments = cache(load_departments)  # never changed, and a board asks several times as it starts


def is_departments(table: Table) -> bool:
    """Whether this is the binary or the TF-IDF table, as loaded."""
    d = departments()
    return (
        d.binary.index.equals(table.documents)
        and d.binary.columns.equals(table.columns)
        and any(np.array_equal(table.values, frame) for frame in (d.binary, d.tfidf))
    )


def cut_name(nodes: tuple[int, ...]) -> str:
    return " + ".join(map(str, nodes))


def clusterings() -> dict[str, Any]:
    """Every clustering that the slides score, by name."""
    d = departments()
    tree = agglomerate(d.tfidf)
    return {
        "Classes A and B": d.classes,
        **{f"k-means, k = {name[1:]}": found for name, found in d.kmeans.items()},
        **{f"Split by {term}": has_term for term, has_term in d.binary.items()},
        "H1: science and research": hypothesis(
            d.binary, HYPOTHESES["H1"], classes=d.classes
        ).clusters,
        **{f"Tree cut {cut_name(nodes)}": tree.cut_at(nodes) for nodes in d.cuts},
    }
