"""Lesson 14: embeddings, and what a map keeps."""

from functools import partial
from random import Random

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import courselib as cl
from courselib.exercises.calculation import Calculation
from courselib.exercises.cases import SIZES, Case
from courselib.exercises.challenge import Challenge, Goal
from courselib.exercises.choice import Choice, direction
from courselib.exercises.function import Function
from courselib.exercises.slips import Worked
from courselib.views.view import View, frame_grid


def my_agreement(vectors: np.ndarray, classes: np.ndarray) -> float:
    lengths = np.sqrt((vectors**2).sum(axis=1))
    agreeing = 0
    for page in range(len(vectors)):
        cosines = vectors @ vectors[page] / (lengths * lengths[page])
        cosines[page] = -2  # below any cosine, so that a page is never its own neighbour
        agreeing += classes[cosines.argmax()] == classes[page]
    return agreeing / len(vectors)


def nearest(distances: np.ndarray) -> np.ndarray:
    """For each row, the other row that is least far."""
    return np.where(np.eye(len(distances)), np.inf, distances).argmin(axis=1)


def agreement(vectors: np.ndarray, classes: np.ndarray) -> Worked:
    def share(distances: np.ndarray) -> float:
        return float(np.mean(classes[nearest(distances)] == classes))

    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines, neighbours = units @ units.T, nearest(-units @ units.T)
    table = pd.DataFrame({"class": classes, "nearest": neighbours, "its": classes[neighbours]})
    slips = {
        "Every page is its own nearest neighbour there. Leave the page itself out.": 1.0,
        "That uses the dot product. Divide it by both lengths.": share(-vectors @ vectors.T),
        "That takes the lowest cosine. The nearest page has the highest.": share(cosines),
        "That uses Euclidean distance, in which a row's length counts. Use the cosine.": share(
            np.linalg.norm(vectors[:, None] - vectors, axis=2)
        ),
        "That is the number of pages. Divide by how many there are.": (
            share(-cosines) * len(classes)
        ),
    }
    return Worked(share(-cosines), cl.show(table.rename(columns={"its": "its class"})), slips)


def vector_and_class_cases() -> list[Case]:
    dice = Random(0)
    return [
        {
            "vectors": np.array([[dice.uniform(-3, 9) for _ in "xyz"] for _ in range(n)]).round(2),
            "classes": np.array(dice.choices("AB", k=n)),
        }
        for n in SIZES
    ]


topics = cl.load_web_collection().pages["topic"]
embeddings = pd.read_csv(cl.example_path("web_embeddings.csv"), index_col="document") / 1000
silhouette = partial(cl.silhouette, metric="cosine")
before, after = silhouette(embeddings, topics), silhouette(-embeddings.iloc[:, ::-1], topics)

pages = np.array(list("abcde"))
places = {"in the data": np.array([0, 1, 3, 7, 12]), "on the map": np.array([0, 2, 7, 8, 11])}
found = pd.DataFrame({name: pages[nearest(abs(x[:, None] - x))] for name, x in places.items()})
found = found.set_index(pd.Index(pages, name="nearest to"))
kept = int(sum(found["in the data"] == found["on the map"]))

rows = np.random.default_rng(0).normal(size=(100, 50))

EXERCISES = [
    Choice(
        outcome=direction(before, after),
        experiment=[cl.show(pd.Series({"before": before, "after": after}, name="silhouette"))],
        replies={
            "falls": "Both pages of each pair have changed sign. What is (−a) × (−b)?",
            "rises": "Does a sum of products depend on the order in which you add them?",
        },
        hints=[
            "The silhouette sees only the cosines between pages.",
            "A cosine multiplies two rows column by column, and adds up the products.",
        ],
        moral="Only the angles between embeddings matter, so a column has no meaning of its own. "
        "For the same reason, never mix vectors from two different models in one table.",
    ),
    Calculation(
        worked=Worked(
            kept / len(pages),
            View(f"{kept} of the {len(pages)} pages keep theirs.", frame_grid(found)),
            {
                "That is the share that lost their neighbour.": 1 - kept / len(pages),
                "That is the number of pages. Divide by how many there are.": kept,
                "The order is kept, but not every nearest neighbour. Look at c's two sides.": 1,
            },
        ),
        hints=[
            "For each page, name the nearest other page in the data. Then do so on the map.",
            "Being nearest need not be mutual: e's nearest page is d, but d's is c.",
        ],
        moral="The map shows c and d as a tight pair, far from b. In the data, c is nearer to b. "
        "A map can keep most neighbours and still suggest the wrong groups.",
    ),
    Function(
        measure=agreement,
        model=my_agreement,
        cases=vector_and_class_cases(),
        hints=[
            "vectors @ vectors[page] gives one page's dot product with every page.",
            "Divide by the lengths. Then set the page's cosine with itself to something low.",
            "cosines.argmax() is the position of the largest. Compare the two pages' classes.",
        ],
        moral="This check needs no k and no seed. But it looks only next door: on our pages, "
        "TF-IDF passes it nearly as well as the embeddings do.",
    ),
    Challenge(
        documents=pd.RangeIndex(len(rows)),
        goals=[
            Goal("silhouette on the map", partial(cl.silhouette, rows[:, :2]), "above", 0.3),
            Goal("silhouette in the data", partial(cl.silhouette, rows), "below", 0.02),
        ],
        example=KMeans(4, n_init=10, random_state=0).fit_predict(rows[:, :2]).tolist(),
        idea="Cluster the map, and not the data.",
        recipe="import numpy as np\nfrom sklearn.cluster import KMeans\n\n"
        "rows = np.random.default_rng(0).normal(size=(100, 50))\n"
        "KMeans(4, n_init=10, random_state=0).fit_predict(rows[:, :2])",
        hints=[
            "The map is rows[:, :2]. Only those two columns count in its silhouette.",
            "Give the map to KMeans, and ask for a few clusters.",
        ],
        moral="It takes no t-SNE. Any flat scatter can be sliced for a silhouette near a third, "
        "and any map hides the columns in which the slices overlap.",
    ),
]
