"""DendrogramCutter against SciPy, and PerplexitySlider against scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from scipy.stats import pearsonr
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

from courselib.widgets import DendrogramCutter, PerplexitySlider
from tests.support.widget_driver import act, page, press, text

random = np.random.default_rng(0)
CLASSES = np.repeat(["a", "b", "c"], 20)
POINTS = random.normal(size=(60, 2)) + np.repeat([[0, 0], [3, 0], [0, 5]], 20, axis=0)


@pytest.mark.parametrize("name", ["Ward", "complete", "average", "single"])
def test_each_cut_is_scipys(name):
    cutter = DendrogramCutter(POINTS, CLASSES)
    press(cutter, name)
    for k in range(2, 7):
        act(cutter, "k", k)
        theirs = fcluster(linkage(POINTS, name.lower()), k, "maxclust")
        assert adjusted_rand_score(theirs, cutter.clusters) == 1
        assert f"{adjusted_rand_score(CLASSES, theirs):.2f}" in text(cutter)
        shown = [[int(c.text) for c in row.select("td")] for row in page(cutter).select("tbody tr")]
        assert shown == pd.crosstab(CLASSES, cutter.clusters).to_numpy().tolist()


def test_dragging_to_where_a_cut_is_drawn_makes_that_cut():
    for k in range(2, 7):
        line = page(DendrogramCutter(POINTS, k=k)).select_one(".cl-guide")["points"]
        cutter = DendrogramCutter(POINTS)
        act(cutter, "slide", 200, float(line.rpartition(",")[2]))
        assert cutter.clusters.nunique() == k


def test_the_sliders_readings_are_those_of_the_map_on_show():
    square = np.random.default_rng(0).random((200, 2))  # as in the lesson
    slider, seen = PerplexitySlider(), []
    for position in (0, 4, 99):
        act(slider, "perplexity", position)
        flat = slider.map.to_numpy()
        near = (NearestNeighbors(n_neighbors=10).fit(x).kneighbors()[1] for x in (square, flat))
        kept = np.mean([len(set(a) & set(b)) for a, b in zip(*near, strict=True)])
        perplexity, neighbours, _, correlation = re.findall(r"\d+(?:\.\d+)?", repr(slider))
        assert float(neighbours) == pytest.approx(kept, abs=0.07)
        assert float(correlation) == pytest.approx(
            pearsonr(pdist(square), pdist(flat))[0], abs=0.006
        )
        seen.append(perplexity)
    assert seen == ["2", "15", "100"]
    press(slider, "pages")
    assert len(page(slider).select("circle")) == 314 and "384 columns" in text(slider)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: DendrogramCutter([1]), "One point"),
        (lambda: DendrogramCutter(range(2001)), "up to 2,000 points"),
        (lambda: DendrogramCutter(POINTS, range(60)), "up to 8 classes"),
        (lambda: DendrogramCutter(POINTS, linkage="median"), "linkage must be one of"),
        (lambda: DendrogramCutter(POINTS, k=7), "from 2 to 6"),
        (lambda: PerplexitySlider("moons"), "start must be one of"),
        (lambda: PerplexitySlider(POINTS), "start must be one of"),
        (lambda: PerplexitySlider(perplexity=7), "perplexities 2, 3, 5"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
