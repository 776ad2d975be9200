import numpy as np
import pytest

from courselib import plots

POINTS = np.array([[0, 0], [1, 0], [5, 5], [6, 5], [9, 0]])


def drawn(axes):
    """Each marker's colour, by where it is."""
    return {
        tuple(place): tuple(dots.get_facecolor()[0])
        for dots in axes.collections
        for place in dots.get_offsets().tolist()
    }


def test_every_point_is_drawn_and_noise_is_grey():
    (axes,) = plots.gallery({"one": (POINTS, [7, 7, 3, 3, -1])}).figure.axes
    colours = drawn(axes)
    assert sorted(colours) == sorted(map(tuple, POINTS))
    assert colours[0, 0] == colours[1, 0] != colours[5, 5]
    assert len(set(colours[9, 0][:3])) == 1


def test_renumbering_changes_no_colour_and_a_word_keeps_its_own():
    numbered = {"a": (POINTS, [0, 0, 1, 1, 1]), "b": (POINTS, [1, 1, 0, 0, 0])}
    first, second = map(drawn, plots.gallery(numbered).figure.axes)
    assert first == second

    figure = plots.gallery({"a": (POINTS, list("xxyyy")), "b": (POINTS, list("yyxxx"))}).figure
    first, second = map(drawn, figure.axes)
    assert first[0, 0] == second[5, 5] != second[0, 0]
    assert [text.get_text() for text in figure.legends[0].texts] == ["x", "y"]


def test_the_description_does_not_depend_on_where_the_points_fell():
    first, second = (plots.gallery({"$map": (p, None)}, shows="Dots.") for p in (POINTS, -POINTS))
    assert first.description == second.description == "1 scatter plot: $map. Dots."


def test_points_that_coincide_are_drawn():
    assert plots.gallery({"one": (np.ones((3, 2)), None)})._repr_mimebundle_()[0]["image/png"]


@pytest.mark.parametrize(
    ("panels", "cause"),
    [
        ({}, "1 to 24"),
        (POINTS, "a dict"),
        ({"bare": POINTS}, "'bare' must be a pair"),
        ({"wide": (np.eye(3), None)}, "'wide' has 3 columns"),
        ({"short": (POINTS, [0, 1])}, "5"),
    ],
)
def test_a_refusal_names_its_cause(panels, cause):
    with pytest.raises(ValueError, match=cause):
        plots.gallery(panels)
