"""Does the clustering make the data shorter to send?"""

from math import comb, log2

from .common import Label, Row, columns, groups


def mdl(data: list[Row], clusters: list[Label]) -> float:
    """The bits that send a rule for each cluster, and then each document given its rule."""
    labels, attributes = len(set(clusters)), len(data[0])
    hypothesis_bits = data_bits = 0.0
    for members in groups(data, clusters):
        hypothesis_bits += log2(comb(value_pairs(data), value_pairs(members))) + log2(labels)
        data_bits += len(members) * log2(comb(value_pairs(members), attributes))
    return hypothesis_bits + data_bits


def value_pairs(rows: list[Row]) -> int:
    """How many different attribute-value pairs these documents have."""
    return sum(len(set(column)) for column in columns(rows))
