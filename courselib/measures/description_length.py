"""Minimum description length: does the clustering make the data shorter to send?"""

import numpy as np
from numpy.typing import ArrayLike

from courselib.labels import Labels
from courselib.messages import require_count
from courselib.score import Score
from courselib.table import Data, read_clustered


def mdl(data: Data, clusters: Labels, *, n_labels: int | None = None) -> Score:
    """L(H) + L(D | H), in bits. From 0 up; lower is better.

    Each cluster is a rule that names its t_j attribute-value pairs out of the T in the data,
    and one of `n_labels` labels (by default, one per cluster): log₂ C(T, t_j) + log₂ n_labels.
    Each of its documents then picks one pair per attribute: log₂ C(t_j, attributes).

    Working: `pairs`, `rule_bits` and `document_bits` per cluster; their totals
    `hypothesis_bits` and `data_bits`; and `baseline_bits`, L(D) with no rules at all.

    In plain Python: `cl.formulas.mdl??`

    >>> mdl(["x", "x", "y", "y"], [0, 0, 1, 1])  # two rules of 1 + 1 bits; documents are free
    4.0
    """
    table, groups = read_clustered(data, clusters)
    n_labels = groups.k if n_labels is None else n_labels
    require_count("n_labels", n_labels)
    attributes, all_pairs = len(table.columns), table.nominal.n_pairs
    pairs = table.nominal.count(groups.members).distinct()
    rule_bits = bits_to_choose(all_pairs, pairs) + np.log2(n_labels)
    document_bits = groups.sizes * bits_to_choose(pairs, attributes)
    hypothesis_bits, data_bits = rule_bits.sum(), document_bits.sum()
    return Score(
        hypothesis_bits + data_bits, "mdl", clusters=groups.census(), n_labels=n_labels,
        n_attributes=attributes, all_pairs=all_pairs, pairs=pairs, rule_bits=rule_bits,
        document_bits=document_bits, hypothesis_bits=hypothesis_bits, data_bits=data_bits,
        baseline_bits=len(table) * bits_to_choose(all_pairs, attributes),
    )  # fmt: skip


def bits_to_choose(n: ArrayLike, r: ArrayLike) -> np.ndarray:
    """log₂ C(n, r), through log-gamma because C(40000, 20000) overflows a float."""
    from scipy.special import gammaln

    n, r = np.asarray(n), np.asarray(r)
    return (gammaln(n + 1) - gammaln(r + 1) - gammaln(n - r + 1)) / np.log(2)
