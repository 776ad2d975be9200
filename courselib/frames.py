"""Taking the DataFrames and Series of other libraries, such as polars and pyarrow."""

from typing import Any

import numpy as np
import pandas as pd

FAMILIAR = {
    "builtins",
    "pathlib",
    "numpy",
    "scipy",
    "courselib",
}  # no need to import narwhals for these


def as_pandas(value: Any) -> Any:
    """Another library's DataFrame or Series as pandas' own, and anything else as it is."""
    library = type(value).__module__.partition(".")[0]
    if library in FAMILIAR or isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        return value
    import narwhals.stable.v2 as nw

    foreign = nw.from_native(value, allow_series=True, pass_through=True)
    if isinstance(foreign, nw.LazyFrame):
        foreign = foreign.collect()
    if isinstance(foreign, nw.DataFrame):
        return pd.DataFrame({column.name: _values(column) for column in foreign.iter_columns()})
    if isinstance(foreign, nw.Series):
        return pd.Series(_values(foreign), name=foreign.name or None)
    return value


def _values(column: Any) -> np.ndarray | pd.Series | pd.Categorical:
    """narwhals has a `to_pandas`, but for polars it needs pyarrow."""
    import narwhals.stable.v2 as nw

    if column.dtype.is_numeric() or column.dtype in (nw.Datetime, nw.Date, nw.Duration):
        return column.to_numpy()
    if nw.is_ordered_categorical(column):
        return pd.Categorical(column.to_list(), column.cat.get_categories().to_list(), ordered=True)
    return pd.Series(column.to_list(), dtype="category" if column.dtype == nw.Categorical else None)
