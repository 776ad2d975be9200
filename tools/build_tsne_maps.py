"""Write data/tsne_maps.csv, the maps behind the widget PerplexitySlider.

Usage: python -m tools.build_tsne_maps
"""

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.preprocessing import scale

import courselib as cl
from courselib.datasets.bundle import DATA

PERPLEXITIES = [2, 3, 5, 10, 15, 20, 30, 50, 75, 100]


def mapped(name: str, points: np.ndarray, labels: object) -> pd.DataFrame:
    """The points themselves, if they can be drawn, and each map in whole numbers up to 99,999."""
    table = pd.DataFrame({"data": [name] * len(points), "label": labels})
    table[["x", "y"]] = points.round(3) if points.shape[1] == 2 else np.nan
    for perplexity in PERPLEXITIES:
        flat = TSNE(perplexity=perplexity, random_state=0).fit_transform(points)
        flat = 99_999 * (flat - flat.min(axis=0)) / np.ptp(flat, axis=0).max()
        table[[f"x{perplexity}", f"y{perplexity}"]] = flat.round().astype(int)
    return table


if __name__ == "__main__":
    random = np.random.default_rng(0)  # the same draws as in lesson 14
    square = random.random((200, 2))
    a, b, c = (scale(random.normal(size=(50, 2))) for _ in range(3))
    three = np.vstack([a, 5 * b + np.array([25, 0]), c + np.array([125, 0])])
    pages = pd.read_csv(DATA / "web_embeddings.csv", index_col="document").to_numpy() / 1000
    tables = [
        mapped("square", square, ""),
        mapped("three groups", three, np.repeat(["A", "B", "C"], 50)),
        mapped("pages", pages, cl.load_web_collection().classes.to_numpy()),
    ]
    pd.concat(tables).to_csv(DATA / "tsne_maps.csv", index=False, lineterminator="\n")
