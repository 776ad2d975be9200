"""`prepare`: from a user's table or folder to something that can be clustered and scored."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from courselib.files import read_table
from courselib.files.documents import read_documents, tfidf
from courselib.files.notices import find_name
from courselib.files.roles import non_attributes
from courselib.messages import name_some

USUAL_NAMES = {
    "classes": ["class", "classes", "label", "topic", "category", "species", "target"],
    "clusters": ["cluster", "clusters"],
}


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    data: Any  # every attribute, for `evaluate`
    vectors: Any  # numbers only, for a clustering method
    classes: pd.Series | None
    clusters: pd.Series | None
    notes: list[str]  # each decision that was taken for the user

    def __repr__(self) -> str:
        return "\n".join(self.notes)


def prepare(
    path: str | os.PathLike[str],
    *,
    classes: str | None = None,
    clusters: str | None = None,
    ignore: Iterable[str] = (),
    standardise: bool = True,
    **reading: Any,
) -> Prepared:
    """Read a folder of documents as TF-IDF, or a table with `read_table(path, **reading)`.

    `classes` and `clusters` name a table's columns of labels; by default, columns with the usual
    names are taken. Rows that lack a label or a number are left out. Unless `standardise` is
    false, numbers other than 0/1 get mean 0 and standard deviation 1.

    >>> from courselib import example_path
    >>> prepare(example_path("penguins.csv"), ignore=["year"]).vectors.shape
    (342, 4)
    """
    ignore = [ignore] if isinstance(ignore, str) else list(ignore)
    if Path(path).expanduser().is_dir():
        if classes or clusters or ignore:
            raise ValueError(f"{path} is a folder, so it has no columns to name or to ignore.")
        return _prepare_documents(path, **reading)

    table, notes = read_table(path, **reading), list[str]()
    table = table.drop(columns=[find_name(name, list(table)) for name in ignore])
    labels = {
        role: _take_labels(table, role, name, notes)
        for role, name in {"classes": classes, "clusters": clusters}.items()
    }
    aside = non_attributes(table)
    notes += [f"Set aside as {role}: {name!r}." for name, role in aside.items()]
    data = table.drop(columns=list(aside))
    if data.empty:
        raise ValueError(f"{path} has no attributes to cluster by. {' '.join(notes)}")

    given = {role: column for role, column in labels.items() if column is not None}
    needed = pd.concat([data.select_dtypes("number"), *given.values()], axis=1)
    complete = needed.notna().all(axis=1)
    if not complete.all():
        gaps = name_some(needed.columns[needed.isna().any()])
        if not complete.any():
            raise ValueError(f"Every row of {path} lacks a value in one of {gaps}; ignore some.")
        notes.append(f"Left out {(~complete).sum():,} of {len(data):,} rows, for gaps in {gaps}.")
    data, vectors = _as_vectors(data[complete], standardise, notes)
    kept = {role: column[complete] for role, column in given.items()}
    notes.insert(0, f"{len(data):,} rows.")
    return Prepared(data, vectors, kept.get("classes"), kept.get("clusters"), notes)


def _prepare_documents(folder: str | os.PathLike[str], **reading: Any) -> Prepared:
    collection = read_documents(folder, **reading)
    vectors, topics = tfidf(collection.counts), collection.classes
    notes = [
        f"{vectors.shape[0]:,} documents, as TF-IDF vectors of {vectors.shape[1]:,} terms.",
        "No classes." if topics is None else f"Classes: {topics.nunique():,}, from the subfolders.",
    ]
    return Prepared(vectors, vectors, topics, None, notes)


def _take_labels(table: pd.DataFrame, role: str, name: str | None, notes: list[str]) -> Any:
    """Remove a column of labels from the table and return it, or None if there is none."""
    if name is None:
        by_folded_name = {column.casefold(): column for column in table}
        name = next((by_folded_name[n] for n in USUAL_NAMES[role] if n in by_folded_name), None)
    if name is None:
        notes.append(f"No column of {role}.")
        return None
    column = table.pop(find_name(name, list(table)))
    notes.append(f"{role.capitalize()}: {column.nunique():,}, from {column.name!r}.")
    return column


def _as_vectors(
    data: pd.DataFrame, standardise: bool, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    numbers = data.select_dtypes("number").astype(float)
    words = data.columns.difference(numbers.columns, sort=False)
    if numbers.columns.empty:
        notes.append(f"Clustering by {name_some(words, 20)}, with a 0/1 column for each value.")
        return data, pd.get_dummies(data, dtype=float)
    notes.append(f"Clustering by {name_some(numbers.columns, 20)}.")
    measured = numbers.loc[:, ~numbers.isin([0, 1]).all() & (numbers.nunique() > 1)]
    if standardise and not measured.empty:
        numbers[measured.columns] = (measured - measured.mean()) / measured.std(ddof=0)
        notes.append("Numbers other than 0/1 are standardised.")
    if len(words):
        notes.append(f"Only the nominal measures will see {name_some(words, 20)}.")
    return numbers.join(data[words]), numbers
