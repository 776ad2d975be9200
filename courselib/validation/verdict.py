"""The report's first section: the answer in plain words, and then what it rests on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from courselib.messages import name_some, plural
from courselib.validation.proposal import MOST_PROPOSED, Proposal
from courselib.validation.scrutiny import Scrutiny
from courselib.validation.structure import GapTest
from courselib.validation.valleys import in_a_list
from courselib.validation.viewpoints import Viewpoint

NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def verdict(view: Viewpoint, found: list[Scrutiny], made: Proposal | None) -> Iterator[str]:
    """`made` holds the clusters of the report, unless the user gave them."""
    yield _answer(view, shown_apart(view, found))
    for one in found:
        yield " ".join(_on_given(view, one) if made is None else _on_made(view, one, made))
        if (shuffles := one.against_classes) is not None:
            yield (
                f"They agree with the classes {'' if shuffles.beats_luck else 'no '}more than luck "
                f"would. Their adjusted Rand index, {shuffles.observed:z.2f} where 1 is perfect, "
                f"was reached in {shuffles.tally('shuffles')}."
            )


def shown_apart(view: Viewpoint, found: list[Scrutiny]) -> int:
    """How many separate groups the user's clusters show, if that is more than the search found."""
    most = max((one.valleys.separate for one in found if one.valleys is not None), default=1)
    proposal = view.proposal
    is_more = most > proposal.separate and (most >= proposal.k or not proposal.found)
    return most if is_more else 0


def overlapping(proposal: Proposal) -> list[pd.Index]:
    """The sets of clusters that share a group."""
    by_group = pd.Series(proposal.clusters).groupby(proposal.groups).unique()
    return [pd.Index(np.sort(clusters)) for clusters in by_group if len(clusters) > 1]


def _answer(view: Viewpoint, shown: int) -> str:
    proposal, k = view.proposal, view.proposal.k
    if shown:
        return f"{_spelt(shown).capitalize()} groups, clearly apart."
    if not proposal.found:
        if view.test.beats_luck and not isinstance(view.test, GapTest):
            what = "terms" if view.points.kind == "text" else "values"
            return f"No sign of separate groups, although some {what} go together."
        return "No sign of separate groups."
    if proposal.has_more:
        return f"More than {MOST_PROPOSED} groups, clearly apart."
    touching = sum(map(len, overlapping(proposal)))
    if not touching:
        return f"{_spelt(k).capitalize()} groups, clearly apart."
    if touching == k:
        return f"Probably {_spelt(k)} groups, which overlap."
    say = _spelt if k < len(NUMBERS) else str  # all in words, or all in figures
    return (
        f"Probably {say(k)} groups: {say(k - touching)} clearly apart, and "
        f"{say(touching)} that overlap."
    )


def _on_made(view: Viewpoint, one: Scrutiny, made: Proposal) -> Iterator[str]:
    if made.found:
        if sets := overlapping(made):
            first, *others = map(in_a_list, sets)
            yield f"Clusters {first} overlap, so a row near their border could belong to either."
            if others:
                yield f"So do {'; '.join(others)}."
        else:
            yield "Few rows lie between any of them and its neighbours, by any path."
    elif one.valleys is not None:
        yield from [*made.reasons, *one.valleys.sentences()]
    else:
        yield from made.reasons
        yield "Any method cuts any data into clusters, so these may be slices and not kinds."
    if not view.proposal.found:
        yield from (note for note in view.test.notes if note.startswith("With only"))


def _on_given(view: Viewpoint, one: Scrutiny) -> Iterator[str]:
    yield f"Your clustering {name_some([one.name])} has {plural(one.groups.k, 'cluster')}."
    if one.left_out:
        n = one.left_out + len(one.groups)
        yield (
            f"It calls {one.left_out:,} of {n:,} rows noise. They are not scored, which flatters "
            f"it: its coverage is {len(one.groups) / n:.0%}."
        )
    if one.valleys is not None:
        yield from one.valleys.sentences()
    separate = 1 if one.valleys is None else one.valleys.separate
    if view.proposal.separate > separate:
        yield "It misses a gap that the data have. To see those groups, ask again without it."


def _spelt(count: int) -> str:
    return NUMBERS[count] if count < len(NUMBERS) else f"{count:,}"
