"""The web collection: real pages on six topics."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from courselib.datasets.bundle import DATA
from courselib.files.documents import Collection


def load_web_collection() -> Collection:
    """Sections of Python's library reference as term counts, with their chapters as topics.

    >>> load_web_collection().classes.unique().tolist()
    ['numeric', 'markup', 'internet', 'tk', 'debug', 'archiving']
    """
    # Matrix Market is a table of row, column and count, below a line that gives the shape.
    # SciPy's own reader needs threads, which a browser lacks.
    entries = np.loadtxt(DATA / "web_counts.mtx", np.int32, comments="%")
    rows, columns, values = entries[1:].T
    counts = csr_array((values.astype(np.int64), (rows - 1, columns - 1)), tuple(entries[0, :2]))
    terms = (DATA / "web_terms.txt").read_text(encoding="utf-8").split()
    pages = pd.read_csv(DATA / "web_pages.csv", index_col="document", encoding="utf-8")
    return Collection(counts, pd.Index(terms, name="term"), pages)
