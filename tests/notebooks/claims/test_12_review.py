"""The review agrees with the catalogue and the errata, and its experiments show what it says."""

import re

import pytest
from pytest import approx

import courselib as cl
from courselib.exercises.lessons import review
from courselib.exercises.lessons import review_experiments as run
from courselib.measures.catalogue import CATALOGUE
from tests.support.lessons import (
    LESSONS,
    anchors,
    code_cells,
    each_seed,
    lesson,
    moved,
    output_text,
    prose,
    read,
)

d, TEXT = cl.load_departments(), prose(lesson(12))
PART_THREE = prose(lesson(15)).partition("## Review of Part III")[2]
GLOSSARY = (LESSONS[0].parents[1] / "docs" / "glossary.md").read_text(encoding="utf-8")
ERRATA = (LESSONS[0].parents[1] / "docs" / "errata.md").read_text(encoding="utf-8")


def quoted():
    slides = cl.category_utility(d.binary, d.classes, sum_over="documents")
    yield f"A and B is {f'{slides:.6f}'[:5]} | {cl.category_utility(d.binary, d.classes):.4f}"
    few, many = run.purities()
    yield f"raised the purity from {few:.2f} to {many:.2f}"
    yield f"a Rand index of {run.by_chance().loc['rand'].item():.2f}"
    yield f"a silhouette of {run.on_noise().iloc[0, 0]:.1f}"
    ours, theirs = (cl.accuracy(run.twenty, c) for c in (run.ours, run.theirs))
    yield f"an accuracy of {ours:.2f} and theirs {theirs:.2f}"
    yield f"an adjusted Rand index of {run.sound()['k-means']:.2f}"
    yield f"an adjusted Rand index of {run.small_classes().iloc[0, 0]:.2f}"


@pytest.mark.parametrize("measure", CATALOGUE.values(), ids=CATALOGUE)
def test_each_measure_is_on_the_page_with_its_direction(measure):
    (first_column,) = re.findall(rf"^\| [^|]*\[{measure.title}\][^|]*", TEXT + PART_THREE, re.M)
    assert first_column.strip().endswith("↑" if measure.higher_is_better else "↓")


def test_the_errata_page_the_review_and_the_lessons_list_the_same_corrections():
    link = r"\| \[\d\]\((?:\.\./notebooks/)?(.*?)#(.*?)\) \|"
    assert re.findall(link, ERRATA) == re.findall(link, TEXT)
    for path in set(LESSONS) - {lesson(12)}:
        headings = [anchor for name, anchor in re.findall(link, TEXT) if name == path.name]
        assert set(headings) <= set(anchors(path))
        assert prose(path).count("differ here** ([errata]") == len(headings)
        assert prose(path).count("slides differ here") == len(headings)


def test_the_review_leads_to_later_lessons_only_at_its_end():
    assert re.findall(r"(\S*) ?\[[^]]*\]\(1[345]_", TEXT) == ["Next:"]


def test_the_glossary_page_has_the_terms_of_both_reviews():
    def rows(text):
        return re.findall(
            r"^\| \[.*", text.partition("| Term | Meaning |")[2].split("\n\n")[0], re.M
        )

    taught = rows(TEXT) + rows(PART_THREE.replace("](#", f"]({lesson(15).name}#"))
    assert sorted(rows(GLOSSARY.replace("../notebooks/", ""))) == sorted(taught) != []


def test_a_geography_of_zeros_gives_the_figure_in_the_errata():
    zeroed = d.binary.copy()
    zeroed.loc["Geography"] = 0
    rules = cl.hypothesis(zeroed, ["science", "research"]).clusters
    assert f"MDL(H1) is {cl.mdl(zeroed, rules, n_labels=2):.3f}" in ERRATA


def test_pairwise_and_centroid_similarity_can_rank_differently():
    one = moved(d.classes, Economics="B")
    other = moved(one, Justice="A")
    assert cl.centroid_similarity(d.tfidf, other) > cl.centroid_similarity(d.tfidf, one)
    assert cl.pairwise_similarity(d.tfidf, other) < cl.pairwise_similarity(d.tfidf, one)


def preferring(sensible, table):
    """The measures by which that clustering is the best."""
    return [
        name
        for name, scores in table.iterrows()
        if (scores.idxmax() if CATALOGUE[name].higher_is_better else scores.idxmin()) == sensible
    ]


def test_only_recall_prefers_the_search_that_the_lawyer_needs():
    assert preferring("finds 19, 15 false positives", run.searches()) == ["recall"]


@each_seed
def test_only_the_measure_to_choose_prefers_the_sensible_clustering(seed):
    assert preferring("true topics", run.same_k(seed)) == ["centroid_similarity"]
    assert preferring("6 rough clusters", run.different_k(seed)) == ["adjusted_rand"]
    assert preferring("k = 2, the two kinds", run.by_k(seed)) == ["bic"]
    assert preferring("the two moons", run.moons(seed)) == ["dbcv"]


@pytest.mark.slow
@each_seed
def test_chance_explains_the_flawed_reports_and_not_the_sound_one(seed):
    assert run.purities(seed).tolist() == approx([0.56, 0.74], abs=0.02)
    assert run.by_chance(seed).iloc[:, 0].tolist() == approx([0.93, 0], abs=0.01)
    assert run.on_noise(seed).loc["silhouette"].tolist() == approx([0.4, 0], abs=0.08)
    lead = run.one_page(seed)
    assert lead.low <= 0 <= lead.high
    found, by_luck = run.sound(seed)
    assert by_luck < 0.1 and found > 0.55
    on_the_map, in_the_data = run.on_a_map(seed)
    assert on_the_map > 0.4 and abs(in_the_data) < 0.05
    cut, unseen = run.t_tests(seed)
    assert cut == 100 and unseen <= 12


def test_each_case_links_to_the_lessons_that_its_moral_names():
    cells = [*read(lesson(12)).cells, *read(lesson(15)).cells]
    cases = [cell.source for cell in cells if cell.id.startswith("case-")]
    for case, exercise in zip(cases, review.EXERCISES, strict=True):
        linked = {int(number) for number in re.findall(r"\]\((\d+)_\w+\.ipynb", case)}
        named = re.findall(r"\d+", exercise.moral.partition("See lesson")[2])
        assert linked and linked == set(map(int, named)), case


def test_each_practice_problem_offers_its_own_hint():
    cells = [cell for cell in code_cells(read(lesson(12))) if "practice(" in cell.source]
    names = [cell.source.partition(" = ")[0] for cell in cells]
    assert len(set(names)) == len(cells)
    for name, cell in zip(names, cells, strict=True):
        assert f"hint({name})" in output_text(cell)


@pytest.mark.parametrize(
    ("trick", "names"),
    [
        ([0, *range(19)],
         "sse centroid_similarity pairwise_similarity cohesion davies_bouldin log_likelihood "
         "accuracy entropy homogeneity nmi"),
        ([1] * 20, "f_measure completeness pairwise_recall pairwise_f fowlkes_mallows"),
    ],
    ids=["nearly all singletons", "one big cluster"],
)  # fmt: skip
def test_a_trick_beats_a_real_split_on_the_measures_that_it_is_said_to_fool(trick, names):
    for measure in map(CATALOGUE.get, names.split()):
        given = {"numbers": d.tfidf, "nominal": d.binary, "classes": d.classes}[measure.needs]
        lead = measure.function(given, trick) - measure.function(given, d.binary["hall"])
        assert (lead > 0) == measure.higher_is_better, measure.name
