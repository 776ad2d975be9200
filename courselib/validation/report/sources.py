"""Whatever `assess` is given, as a `prepare` result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from courselib.files.documents import Collection
from courselib.files.preparation import Prepared, prepare
from courselib.frames import as_pandas
from courselib.labels import read_labels
from courselib.messages import name_some
from courselib.table import read_data
from courselib.validation.points import read_whole


def prepared_from(
    source: Any, roles: dict[str, Any], options: dict[str, Any], metric: str | None
) -> Prepared:
    """`roles` has the clusters and the classes, each as names of columns or as labels."""
    source, roles = as_pandas(source), {role: _plain(value) for role, value in roles.items()}
    columns = {role: value for role, value in roles.items() if _names_columns(value)}
    apart = {
        role: dict(value.items()) if isinstance(value, pd.DataFrame | Mapping) else {role: value}
        for role, value in roles.items()
        if value is not None and role not in columns
    }
    # Unless the user says whether to standardise, `assess` will decide.
    unscaled: dict[str, Any] = {"standardise": False, **options}
    if isinstance(source, np.ndarray) and source.ndim == 1 and source.dtype.kind in "UO":
        source = source.tolist()
    is_matrix = isinstance(source, list | tuple) and not all(isinstance(r, str) for r in source)
    if metric == "precomputed" and (is_matrix or _is_square_of_numbers(source)):
        source = _from_matrix(source, "The distances between {:,} rows.")
    elif is_matrix or isinstance(source, np.ndarray):
        source = pd.DataFrame(read_data(source).values).add_prefix("column ")
        unscaled["keep"] = list(source)  # it has no headings to tell row numbers by
    if isinstance(source, pd.DataFrame):
        # Labels join the table, and so lose the rows that it loses.
        table = source.set_axis(source.columns.to_flat_index(), axis=1).copy()
        for role, labellings in apart.items():
            for name, labels in labellings.items():
                table[name] = _lined_up(labels, role, source.index)
            columns[role] = list(labellings)
        return replace(prepare(table, **columns, **unscaled), rows=source)

    if isinstance(source, Collection) or sparse.issparse(source):
        source = _from_matrix(source, "{:,} documents, as vectors of {:,} terms.")
    if not isinstance(source, Prepared):
        source = prepare(source, **columns, **unscaled)
    elif columns or options:
        raise ValueError(
            f"These data are prepared: give {name_some(columns | options)} to prepare."
        )
    for role, labellings in apart.items():
        index = read_whole(source).index
        rows = source.names if index is None else index
        table = pd.DataFrame({n: _lined_up(of, role, rows) for n, of in labellings.items()}, rows)
        given = {"classes": table.iloc[:, 0]} if role == "classes" else {"clusterings": table}
        source = replace(source, **given, notes=[*source.notes, f"The {role} were given apart."])
    return source


def _names_columns(value: Any) -> bool:
    """A list of labels repeats some; a list of columns does not."""
    if isinstance(value, list | tuple):
        return all(isinstance(name, str) for name in value) and len(set(value)) == len(value)
    return isinstance(value, str | int)


def _lined_up(labels: Any, role: str, rows: pd.Index) -> pd.Index:
    groups = read_labels(labels, role).aligned_to(rows, len(rows), "data")
    return groups.names[groups.codes]


def _from_matrix(source: Any, note: str) -> Prepared:
    """A collection is weighted by TF-IDF; a bare matrix is taken as it is."""
    table, classes = read_whole(source), getattr(source, "classes", None)
    notes = [note.format(len(table), len(table.columns))]
    if sparse.issparse(values := table.values):
        return Prepared(values, values, classes, None, table.documents, table.columns, notes)
    return Prepared(table, table, None, None, table.documents, None, notes)


def _is_square_of_numbers(source: Any) -> bool:
    """A file of distances, or a table with a column of names, has still to be prepared."""
    if isinstance(source, pd.DataFrame):
        return source.shape == (len(source), len(source)) == source.select_dtypes("number").shape
    return isinstance(source, np.ndarray) or sparse.issparse(source)


def _plain(labels: Any) -> Any:
    """Only pandas names its rows, so another library's labels go by their position."""
    if (converted := as_pandas(labels)) is labels:
        return labels
    if isinstance(converted, pd.DataFrame):
        return {name: column.to_numpy() for name, column in converted.items()}
    return converted.to_numpy()
