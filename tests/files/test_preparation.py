"""`prepare`, which lesson 10 starts from."""

import pytest
from pytest import approx
from sklearn.preprocessing import scale

import courselib as cl

PENGUINS = cl.example_path("penguins.csv")


def test_numbers_are_standardised_and_every_decision_is_reported():
    mine, raw = (cl.prepare(PENGUINS, ignore="Year", standardise=way) for way in (True, False))
    assert mine.vectors.to_numpy() == approx(scale(raw.vectors))
    assert mine.classes.value_counts().to_dict() == {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}
    assert "Left out 2 of 344 rows" in repr(mine) and "year" not in mine.data


def test_names_and_labels_are_not_attributes_and_bits_stay_bits():
    mine = cl.prepare(cl.example_path("departments_binary.csv"))
    assert cl.category_utility(mine.data, mine.classes) == approx(0.333662, abs=1e-6)
    assert "Set aside as row numbers: 'no'" in repr(mine)


def test_a_row_without_its_label_is_left_out():
    mine = cl.prepare(PENGUINS, classes="sex", clusters="island", missing="NA")
    assert len(mine.data) == len(mine.classes) == len(mine.clusters) == 333


def test_bad_requests_are_explained(tmp_path):
    with pytest.raises(ValueError, match="'species', 'island'"):
        cl.prepare(PENGUINS, classes="speceis")
    with pytest.raises(ValueError, match="is a folder"):
        cl.prepare(tmp_path, classes="topic")
    (tmp_path / "labels.csv").write_text("class,cluster\na,1\nb,2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="no attributes"):
        cl.prepare(tmp_path / "labels.csv")
