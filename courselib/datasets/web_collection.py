"""The web collection: real pages on six topics."""

import pandas as pd
from scipy.sparse import csr_array

from courselib.datasets.bundle import DATA
from courselib.files.documents import Collection


def load_web_collection() -> Collection:
    """Sections of Python's library reference as term counts, with their chapters as topics.

    >>> load_web_collection().classes.unique().tolist()
    ['numeric', 'markup', 'internet', 'tk', 'debug', 'archiving']
    """
    from scipy.io import mmread

    with (DATA / "web_counts.mtx").open("rb") as file:
        counts = csr_array(mmread(file, spmatrix=False))
    terms = (DATA / "web_terms.txt").read_text(encoding="utf-8").split()
    pages = pd.read_csv(DATA / "web_pages.csv", index_col="document", encoding="utf-8")
    return Collection(counts, pd.Index(terms, name="term"), pages)
