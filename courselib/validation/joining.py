"""Join each cluster with no valley round it to its neighbour, until only separate groups remain."""

from typing import NamedTuple

import numpy as np

from courselib.validation.codes import renumbered
from courselib.validation.links import USUAL_LINKS, Links

LEAKY = 0.4  # a cluster that sends more of its links outside than this need not be measured
VOTES = 3


class Join(NamedTuple):
    """Two masks of rows: a slice, and what it was joined to."""

    slice: np.ndarray
    neighbour: np.ndarray


def join(links: Links, codes: np.ndarray, bar: float) -> tuple[np.ndarray, list[Join]]:
    """Each row's group, once every group has a valley deeper than `bar` or only one is left.

    The most closely linked pairs go first, so that a group is whole before it is judged.
    """
    codes, joins = renumbered(codes), []
    between, sizes = links.between(codes), np.bincount(codes).astype(float)
    exists, is_doubtful = np.ones((2, len(sizes)), dtype=bool)
    while exists.sum() > 1 and is_doubtful.any():
        pairs = np.outer(is_doubtful, exists) & ~np.eye(len(sizes), dtype=bool)
        closeness = np.where(pairs, between / np.sqrt(np.outer(sizes, sizes)), -1)
        one, other = np.unravel_index(closeness.argmax(), closeness.shape)
        members, is_doubtful[one] = codes == one, False
        leaks = 1 - members[links.ends[members, :USUAL_LINKS]].mean() > LEAKY
        if (leaks and not links.is_island(members)) or links.valley(members).depth <= bar:
            joins.append(Join(members, codes == other))
            codes[members], exists[one], is_doubtful[other] = other, False, True
            between[other] += between[one]
            between[:, other] += between[:, one]
            sizes[other] += sizes[one]
    return renumbered(codes), joins


def shallowest(links: Links, codes: np.ndarray) -> float:
    """The depth of the least clear cluster's valley. One cluster alone has none."""
    if codes.max() == 0:
        return 0.0
    return min(links.valley(codes == code).depth for code in range(codes.max() + 1))


def tidied(links: Links, codes: np.ndarray) -> np.ndarray:
    """Move each row to the cluster that most of its links lead to, so the border cuts fewer."""
    k, rows = codes.max() + 1, np.arange(len(codes))
    voters = links.ends[:, :USUAL_LINKS]
    may_vote = links.islands.codes[voters] == links.islands.codes[:, None]
    for _ in range(VOTES):
        ballots = rows[:, None] * k + codes[voters]
        votes = np.bincount(ballots[may_vote], minlength=len(rows) * k).reshape(-1, k) * 1.0
        votes[rows, codes] += 1.5  # its own vote, which also settles a tie
        codes = votes.argmax(axis=1)
    return renumbered(codes)
