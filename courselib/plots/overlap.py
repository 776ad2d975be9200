"""Pictures of how clusters and classes overlap."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from courselib.contingency import contingency
from courselib.labels import Labels, read_labels
from courselib.plots.names import captions, short
from courselib.plots.picture import Picture, canvas, fit_ticks, listed
from courselib.views.palette import NAVY, PALE, colour

MOST_GROUPS, MOST_PAIRED = 50, 200
KINDS_OF_PAIR = {
    "TN: neither": PALE,
    "FN: same class only": colour(4),
    "FP: same cluster only": colour(5),
    "TP: same class and cluster": NAVY,
}


def class_mix(classes: Labels, clusters: "Labels | pd.DataFrame") -> Picture:
    """A bar for each cluster, divided by class; a panel for each column of a DataFrame.

    >>> class_mix(list("AAB"), [0, 1, 1])  # doctest: +NORMALIZE_WHITESPACE
    Figure: A bar for each cluster, divided by class.
    Here cluster 0 has 1 A; cluster 1 has 1 A, 1 B.
    """
    clusterings = dict(clusters.items()) if isinstance(clusters, pd.DataFrame) else {"": clusters}
    tables = {name: contingency(classes, labels) for name, labels in clusterings.items()}
    if not tables:
        raise ValueError("class_mix needs at least one clustering.")
    if any(max(len(t.classes), len(t.clusters)) > MOST_GROUPS for t in tables.values()):
        raise ValueError(f"class_mix draws up to {MOST_GROUPS} classes and clusters.")
    widths = [len(table.clusters) for table in tables.values()]
    classes_shown = captions(next(iter(tables.values())).classes)
    inches, legend = min(10, 3.5 + 1.1 * sum(widths)), 6 + max(map(len, classes_shown))
    inches = min(10, inches + max(0, legend - 20) / 9)
    room = (9 * inches - legend - 6) / sum(widths)  # for each bar, in letters
    with canvas(inches, max(4, 0.8 + 0.29 * len(classes_shown))) as figure:
        row = figure.subplots(1, len(tables), sharey=True, width_ratios=widths, squeeze=False)[0]
        titles = captions(tables, 24 if len(tables) < 4 else 72 // len(tables))
        for axes, title, table in zip(row, titles, tables.values(), strict=True):
            _stack(axes, table.to_frame())
            k = len(table.clusters)
            fit_ticks(axes, np.arange(k), table.clusters, room * k)
            axes.set(title=title, xlabel="cluster")
        row[0].set_ylabel("documents")
        row[0].yaxis.get_major_locator().set_params(integer=True)
        figure.legend(row[0].containers, classes_shown, title="class", loc="outside right upper")
    return Picture(
        figure,
        "A bar for each cluster, divided by class. "
        + listed((_mixes(name, table.to_frame()) for name, table in tables.items()), " "),
    )


def pair_grid(classes: Labels, clusters: Labels) -> Picture:
    """Every pair of documents as a square, coloured by what the two have in common.

    >>> pair_grid(list("AAAB"), [0, 0, 0, 0])  # doctest: +ELLIPSIS
    Figure: A triangle ... 3 are FP: same cluster only; 3 are TP: same class and cluster.
    """
    actual = read_labels(classes, "classes")
    found = read_labels(clusters).aligned_to(actual.index, len(actual), "classes")
    n = len(actual)
    if not 2 <= n <= MOST_PAIRED:
        raise ValueError(f"pair_grid draws from 2 to {MOST_PAIRED} documents; these are {n:,}.")
    order = np.lexsort([found.codes, actual.codes])
    same_class, same_cluster = (np.equal.outer(*[p.codes[order]] * 2) for p in (actual, found))
    kinds = np.ma.masked_where(~np.tri(n, k=-1, dtype=bool), same_class + 2 * same_cluster)
    names = np.array(captions(actual.documents))[order]
    with canvas(8.5, 5.6) as figure:
        axes, shades = figure.subplots(), ListedColormap(list(KINDS_OF_PAIR.values()))
        axes.pcolormesh(kinds[1:, :-1], cmap=shades, vmin=0, vmax=3, edgecolors="white", lw=0.6)
        middles = np.arange(n - 1) + 0.5
        axes.set_xticks(middles, names[:-1], rotation=55, ha="right", rotation_mode="anchor")
        axes.set_yticks(middles, names[1:])
        axes.tick_params(length=0, labelsize=11)
        axes.spines[:].set_visible(False)
        axes.invert_yaxis()
        key = [Patch(color=shade, label=kind) for kind, shade in KINDS_OF_PAIR.items()]
        axes.legend(handles=key[::-1], loc="upper right")
    counts = zip(KINDS_OF_PAIR, np.bincount(kinds.compressed(), minlength=4), strict=True)
    tally = listed(f"{count:,} are {kind}" for kind, count in counts)
    return Picture(figure, f"A triangle with a square for each pair of {n} documents. {tally}.")


def _mixes(title: object, counts: pd.DataFrame) -> str:
    mixes = listed(
        f"cluster {short(cluster)} has "
        + listed((f"{count:,} {short(name)}" for name, count in column.items() if count), ", ")
        for cluster, column in counts.items()
    )
    return f"{f'For {short(title)},' if title != '' else 'Here'} {mixes}."


def _stack(axes: Axes, counts: pd.DataFrame) -> None:
    columns, bottom = np.arange(counts.shape[1]), np.zeros(counts.shape[1])
    readable = counts.sum().max() / 18  # thinner slices have no room for their count
    for position, row in enumerate(counts.to_numpy()):
        drawn = axes.bar(columns, row, bottom=bottom, color=colour(position))
        texts = [str(count) if count >= readable else "" for count in row]
        ink = "black" if position else "white"
        axes.bar_label(drawn, texts, label_type="center", color=ink, size=12)
        bottom = bottom + row
