"""Recognising the label that marks rows as belonging to no cluster."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from courselib.labels import NOISE


def are_noise(names: pd.Index, label: Hashable = NOISE) -> np.ndarray:
    """Which names are this label, however a file spelt the number.

    >>> are_noise(pd.Index([-1, "-1.0", 1, "noise"])).tolist()
    [True, True, False, False]
    """
    number = pd.to_numeric(str(label), errors="coerce")
    if names.dtype.kind in "iuf" and not np.isnan(number):
        return np.asarray(names == number, dtype=bool)
    spellings = [] if np.isnan(number) else [number, f"{number:g}", str(float(number))]
    return names.isin([label, *spellings])
