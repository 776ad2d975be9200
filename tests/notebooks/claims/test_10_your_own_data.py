import pandas as pd
from sklearn.cluster import KMeans

import courselib as cl
from courselib.validation.finding import LEVEL

penguins = cl.prepare(cl.example_path("penguins.csv"), ignore=["year"])
island, sex = penguins.data["island"], penguins.data["sex"]


def k_means(k):
    return KMeans(k, n_init=10, random_state=0).fit_predict(penguins.vectors)


def quoted():
    yield f"At {LEVEL} or less"
    yield f"the adjusted Rand index is {cl.adjusted_rand(island, k_means(3)):.2f}"


def test_five_clusters_divide_the_gentoos_and_the_adelies_by_sex():
    five = k_means(5)
    species = pd.crosstab(five, penguins.classes).idxmax(axis=1)
    males = (sex == "male").groupby(five).mean()
    for name in ["Gentoo", "Adelie"]:
        fewer, more = sorted(males[species == name])
        assert fewer < 1 / 4 and more > 3 / 4


def test_only_the_adelies_live_on_more_than_one_island():
    homes = island.groupby(penguins.classes).agg(set)
    assert homes["Gentoo"] == {"Biscoe"} and homes["Chinstrap"] == {"Dream"}
    assert len(homes["Adelie"]) == 3
    assert cl.shuffle_test(island, k_means(3), cl.adjusted_rand, rounds=99).beats_luck


def test_the_courses_k_means_sees_only_directions_and_scikit_learns_sees_distances():
    blobs = [[1, 1.2], [1.2, 1], [10, 12], [12, 10]]
    assert cl.adjusted_rand([0, 1, 0, 1], cl.kmeans(blobs, 2)) == 1
    assert cl.adjusted_rand([0, 0, 1, 1], KMeans(2, random_state=0).fit_predict(blobs)) == 1
