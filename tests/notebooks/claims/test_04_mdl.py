"""What lesson 4 claims, tried on its data."""

from itertools import combinations
from math import comb

import numpy as np
import pytest

import courselib as cl
from tests.support.lessons import moved, single_moves

d = cl.load_departments()


def bits(clusters):
    return cl.mdl(d.binary, clusters, n_labels=2)


def rules(*terms):
    return cl.hypothesis(d.binary, list(terms), classes=d.classes).clusters


H1, H2 = bits(rules("science", "research")), bits(rules("offers"))


def quoted():
    one, two = H1.working, H2.working
    yield f"its rules cost {two.hypothesis_bits:.0f} bits against {one.hypothesis_bits:.0f}"
    yield f"spends {one.hypothesis_bits - two.hypothesis_bits:.0f} more bits on rules"
    yield f"saves {two.data_bits - one.data_bits:.0f} on pages"
    yield f"wins, {H1:.3f} to {H2:.3f}"
    yield f"saves {one.baseline_bits - H1:.0f} bits; $H_2$ saves {one.baseline_bits - H2:.0f}"

    more = bits(rules("science", "research", "history")).working
    yield f"rules grow from {one.hypothesis_bits:.1f} to {more.hypothesis_bits:.1f} bits"
    yield f"pages shrink from {one.data_bits:.1f} to {more.data_bits:.1f}"
    best = min(bits(rules(*terms)) for n in range(7) for terms in combinations(d.binary, n))
    yield f"Add *students* too, for {best:.1f} bits"
    yield f"too, for {bits(rules('science', 'research', 'history', 'students')):.1f} bits"
    yield f"can you get below {np.ceil(best / 10) * 10:.0f} bits"
    yield f"Only {len(d.binary.drop_duplicates())} of the pages are different"

    spoilt = bits(moved(rules("science", "research"), History="R3"))
    yield f"from {one.pairs[2]} to all {spoilt.working.pairs[2]}"
    yield f"the total rises to {spoilt:.1f} bits"
    yield f"{bits(moved(d.classes, Economics='B')):.1f} bits against {bits(d.classes):.1f}"
    splits = cl.all_splits(d.binary, cl.mdl)
    yield f"{splits.rank(d.classes) - 1} splits beat A and B"
    yield f"the best takes {splits.scores.min():.1f} bits"
    yield f"= {comb(12, 6)}$ allows for impossible pages"
    yield f"the whole table in {d.binary.size} bits"


def test_economics_is_the_one_move_that_shortens_a_and_b():
    moves = single_moves(d.classes).items()
    assert [page for page, c in moves if bits(c) < bits(d.classes)] == ["Economics"]
    assert d.binary[d.classes == "A"].query("students == 0").index.tolist() == ["Economics"]


def test_the_science_pages_also_agree_on_history_and_students():
    values = d.binary.query("science == 1").nunique()
    assert values.index[values == 1].tolist() == ["history", "science", "students"]


def test_offers_and_hall_save_just_a_bit_a_page():
    for term in ("offers", "hall"):
        working = bits(d.binary[term]).working
        assert working.baseline_bits - working.data_bits == pytest.approx(20)


@pytest.mark.parametrize("seed", range(3))
def test_on_real_text_the_topics_beat_six_random_clusters_and_lose_to_forty(seed):
    web, random = cl.load_web_collection(), np.random.default_rng(seed)
    six, forty = (cl.mdl(web.counts > 0, random.integers(k, size=314)) for k in (6, 40))
    assert forty < cl.mdl(web.counts > 0, web.classes) < six
