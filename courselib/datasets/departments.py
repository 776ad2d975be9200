"""The chapter's 20 department pages."""

from dataclasses import dataclass

import pandas as pd

from courselib.datasets.bundle import DATA

# The nine cuts of the agglomerative tree that the slides score, by node number.
TREE_CUTS = [
    (2, 14),
    (3, 9, 14),
    (2, 15, 17),
    (4, 8, 9, 14),
    (3, 9, 15, 17),
    (4, 8, 9, 15, 17),
    (3, 10, 12, 15, 17),
    (4, 8, 10, 12, 14),
    (4, 8, 10, 12, 15, 17),
]


@dataclass(frozen=True, eq=False, repr=False)
class Departments:
    """Every table is indexed by the documents' names."""

    binary: pd.DataFrame  # 1 where a page has a term
    tfidf: pd.DataFrame  # the terms' weights; rows have unit length
    classes: pd.Series  # A or B
    numbers: pd.Series  # 1 to 20, as the slides refer to the pages
    kmeans: pd.DataFrame  # the slides' k-means results, in columns k2, k3 and k4
    cuts: list[tuple[int, ...]]  # for Tree.cut_at

    def __repr__(self) -> str:
        return "<Departments: binary, tfidf, classes, numbers, kmeans, cuts>"


def load_departments() -> Departments:
    """Twenty university department pages, described by six terms.

    >>> load_departments().binary.shape
    (20, 6)
    """
    binary, tfidf, kmeans = (
        pd.read_csv(DATA / f"departments_{name}.csv", index_col="document", encoding="utf-8")
        for name in ("binary", "tfidf", "kmeans")
    )
    classes, numbers = binary.pop("class"), binary.pop("no")
    return Departments(binary, tfidf[binary.columns], classes, numbers, kmeans, list(TREE_CUTS))
