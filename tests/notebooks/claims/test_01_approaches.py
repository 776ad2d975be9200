"""What lesson 1 claims, tried on its data."""

import re

import courselib as cl
from courselib.exercises import check
from courselib.widgets import ClusterBoard
from tests.support.lessons import LESSONS, lesson, moved, prose, single_moves

d = cl.load_departments()


def similarity(clusters):
    return cl.centroid_similarity(d.tfidf, clusters)


def quoted():
    chemistry = moved(d.classes, Chemistry="B")
    yield f"from {similarity(d.classes):.3f} to {similarity(chemistry):.3f}"
    yield f"the accuracy to {cl.accuracy(d.classes, chemistry):.2f}"
    yield f"rises to {similarity(moved(d.classes, Sociology='B')):.3f}"


def test_exactly_the_a_pages_have_science_or_research():
    assert ((d.binary["science"] | d.binary["research"]) == (d.classes == "A")).all()


def test_with_justice_misfiled_the_content_blames_theatre():
    filed = moved(d.classes, Justice="A")
    assert filed.index[cl.kmeans(d.tfidf, start=filed) != filed].tolist() == ["Theatre"]


def test_only_sociology_can_change_sides_and_raise_the_similarity():
    moves = single_moves(d.classes).items()
    assert [page for page, c in moves if similarity(c) > similarity(d.classes)] == ["Sociology"]


def test_neither_judge_minds_a_page_alone():
    for page in d.classes.index:
        alone = moved(d.classes, **{page: "alone"})
        assert similarity(alone) > similarity(d.classes) and cl.accuracy(d.classes, alone) == 1


def test_contents_favourite_moves_justice_and_theatre():
    favourite = cl.best_split(d.tfidf, cl.centroid_similarity)
    assert cl.rand(favourite, moved(d.classes, Justice="A", Theatre="A")) == 1


def test_exercise_4_can_be_done_on_the_board():
    board = ClusterBoard(d.tfidf, d.classes, d.classes, [cl.centroid_similarity, cl.accuracy])
    assert not check("1.4", board.clusters)
    for page, place in d.classes.groupby(d.classes).cumcount().items():
        board.move(page, f"pair {place}")
    assert check("1.4", board.clusters)


def test_the_map_has_every_other_lesson_in_order():
    mapped = re.findall(r"^\| \[\d+\. .*?\]\((.*?)\)", prose(lesson(1)), re.M)
    assert mapped == [path.name for path in LESSONS[1:]]
