import numpy as np
import pytest
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from courselib.widgets import MethodPicker
from tests.support.widget_driver import act, actions, page, press, text

random = np.random.default_rng(0)
SHAPES = {
    "pair": random.normal(size=(40, 2)) + np.repeat([[0, 0], [9, 0]], 20, axis=0),
    "<b>square": random.random((30, 2)),
}
METHODS = {
    "k-means": KMeans(2, n_init=1),
    "by height": lambda points: np.where(points[:, 0] < 0, -1, points[:, 1] > 0.5),
    "all in one": lambda points: np.zeros(len(points)),
}


@pytest.fixture
def picker():
    return MethodPicker(SHAPES, METHODS)


def test_the_scores_are_those_of_the_clusters_on_show(picker):
    points, labels = picker.points.to_numpy(), picker.clusters.to_numpy()
    halves = [points[labels == j] for j in (0, 1)]
    heights = sum(0.5 * norm(x.mean(0), x.std(0)).pdf(points).prod(axis=1) for x in halves)
    scores = picker.scores.loc["k-means"]
    assert scores["silhouette"] == pytest.approx(silhouette_score(points, labels))
    assert scores["BIC"] == pytest.approx(-2 * np.log(heights).sum() + 9 * np.log(40))
    starred = [cell.get_text() for cell in page(picker).select("tbody tr")[0].select(".cl-better")]
    assert [float(cell[2:]) for cell in starred] == pytest.approx(scores.tolist(), abs=0.5)


def test_the_controls_choose_the_data_the_method_and_k(picker):
    act(picker, "k", 5)
    assert picker.clusters.nunique() == 5
    press(picker, "by height")
    noise = sum(SHAPES["pair"][:, 0] < 0)
    assert len(page(picker).select(".cl-ring")) == noise and f"{noise} points noise" in text(picker)
    assert "takes no k" in text(picker)
    press(picker, "<b>square")
    assert np.array_equal(picker.points, SHAPES["<b>square"])


def test_an_undefined_score_is_a_dash_and_never_the_best(picker):
    assert picker.scores.loc["all in one"].isna().tolist() == [True, False, True]
    assert "A dash" in text(picker)
    assert "by silhouette, none" in repr(MethodPicker(SHAPES, {"one": METHODS["all in one"]}))


def test_methods_that_agree_are_not_ranked():
    same = {"first": KMeans(2, n_init=1), "second": KMeans(2, n_init=2)}
    assert "No measure prefers" in repr(MethodPicker(SHAPES, same))


def test_every_control_works_and_the_data_are_left_alone(picker):
    before = SHAPES["pair"].copy()
    for action in actions(picker):
        act(picker, *action)
        assert len(page(picker).select("circle")) == len(picker.points)
    assert np.array_equal(before, SHAPES["pair"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"shapes": SHAPES["pair"]}, "shapes must be a dict"),
        ({"methods": {}}, "methods must be a dict"),
        ({"methods": {"class": KMeans}}, "scikit-learn clusterer"),
        ({"shapes": {"cube": np.eye(9)}}, "'cube' has 9 rows and 9 columns"),
        ({"shapes": {"many": np.ones((1001, 2))}}, "up to 1,000 points"),
        ({"start": "moons"}, "start must be one of"),
        ({"k": 1}, "from 2 to 8"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        MethodPicker(**{"shapes": SHAPES, "methods": METHODS} | arguments)
