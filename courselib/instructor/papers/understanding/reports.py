"""What is wrong with a report? It makes four claims, and one of them does not hold.

Each claim is drawn sound or unsound, with what is wrong if it is unsound. Where they can, the two
have the same words and differ only in their numbers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from courselib.instructor.papers.question import Question, choice
from courselib.views.view import View


class ReportClaim(NamedTuple):
    sound: str
    unsound: str
    fault: str


@dataclass
class FaultyReport:
    topic: str
    claims: Callable[[Random], Iterator[ReportClaim]]

    def __call__(self, dice: Random) -> Question:
        claims = list(self.claims(dice))
        dice.shuffle(claims)
        wrong = dice.choice(claims)
        return choice(
            f"What is wrong with this report? {self.topic}",
            "These claims come from reports on clusterings. Which one does not hold?",
            [claim.unsound if claim is wrong else claim.sound for claim in claims],
            wrong.unsound,
            View(wrong.fault),
        )


def _by_numbers(text: str, sound: object, unsound: object, fault: str) -> ReportClaim:
    return ReportClaim(text.format(sound), text.format(unsound), fault)


def _either(start: str, sound: str, unsound: str, fault: str) -> ReportClaim:
    return ReportClaim(f"{start} {sound}", f"{start} {unsound}", fault)


def _accuracy(dice: Random) -> Iterator[ReportClaim]:
    score, k = dice.randint(72, 88), dice.randint(3, 6)
    yield _by_numbers(
        f"The largest class has {{}}% of the pages and our accuracy is {score}%, so the clusters "
        "do far better than one cluster for everything.",
        score - dice.randint(30, 40), score - 1,
        "One cluster for everything has the largest class's share as its accuracy.",
    )  # fmt: skip
    yield _by_numbers(
        f"Our {{}} clusters have a higher accuracy than our rival's {k}, a lead that cannot come "
        "from the number of clusters.",
        k, 10 * k, "Even random clusters gain accuracy as they grow in number.",
    )  # fmt: skip
    errors = dice.randint(5, 9)
    yield _by_numbers(
        f"The accuracy is {100 - errors}%, so the class with {{}}% of the pages must be the "
        "majority in some cluster.",
        errors + dice.randint(4, 9), errors - dice.randint(2, 3),
        f"That whole class could be among the {errors}% of errors.",
    )  # fmt: skip
    score = dice.randint(55, 70)
    yield _by_numbers(
        f"The accuracy is {score}% with majority labels, and {{}}% when clusters and classes are "
        "matched one to one.",
        score - dice.randint(4, 9), score + dice.randint(4, 9),
        "Majority labels are the best that there are, so matching one to one cannot beat them.",
    )  # fmt: skip


def _text(dice: Random) -> Iterator[ReportClaim]:
    yield _either(
        "So that long and short pages on one topic would be close, we used Euclidean distance on",
        "TF-IDF vectors of unit length.", "the raw counts of the terms.",
        "Between raw counts, distance grows with the difference in length.",
    )  # fmt: skip
    yield _either(
        f"The silhouette of the TF-IDF vectors is only 0.0{dice.randint(3, 8)},",
        "which is common even for true topics.", "which shows that the pages have no topics.",
        "In thousands of dimensions all distances are alike, so even true topics score near 0.",
    )  # fmt: skip
    low = dice.randint(40, 50)
    yield _by_numbers(
        f"Over ten seeds our adjusted Rand index ran from 0.{low} to 0.{low + 12}, and our "
        "rival's from {}, so we won whatever the seeds.",
        f"0.{low - 17} to 0.{low - 5}", f"0.{low - 3} to 0.{low + 9}",
        "The ranges overlap: the rival's best run beats our worst.",
    )  # fmt: skip
    yield _either(
        f"SSE is lower with {dice.randint(15, 30)} clusters than with {dice.randint(4, 7)},",
        "but that alone is no reason to prefer more.",
        "so the pages have the larger number of topics.",
        "More clusters can always reach a lower SSE.",
    )  # fmt: skip


def _table(dice: Random) -> Iterator[ReportClaim]:
    yield _either(
        f"Incomes vary by about {dice.randint(12, 30)},000 and ages by {dice.randint(9, 15)}. "
        "So that both would count in the distances, we",
        "divided each by its standard deviation.", "subtracted each one's mean.",
        "Subtracting a mean changes no distance, so income still decides them all.",
    )  # fmt: skip
    yield _either(
        f"The customers are numbered from 1 to {dice.randint(300, 900)} in no meaningful order, so",
        "that column was left out.", "that column, being numeric, was kept.",
        "An id measures nothing, and only adds noise to the distances.",
    )  # fmt: skip
    yield _either(
        f"The clusters match the {dice.randint(3, 6)} known classes, which is independent evidence "
        "for them, since the class column was",
        "hidden from the method.", "one of the method's inputs.",
        "A method that is given the classes can simply copy them.",
    )  # fmt: skip
    yield _either(
        f"{dice.randint(12, 40)} unknown ages are written as -999. Those rows",
        "were set aside before clustering.",
        "form a tight cluster, which is a new kind of customer.",
        "The cluster is made by the code for a missing value.",
    )  # fmt: skip


def _chance(dice: Random) -> Iterator[ReportClaim]:
    yield _by_numbers(
        "Of 999 shuffles, {} scored as well as our clusters, so the match with the classes is "
        "significant at the 5% level.",
        dice.randint(5, 35), dice.randint(70, 140),
        "The p-value is that number plus 1, over 1,000, which is above 0.05.",
    )  # fmt: skip
    tried = dice.randint(10, 20)
    yield _by_numbers(
        f"The best of {tried} attributes has p = {{}}, which is still significant at the 5% level "
        "after the Bonferroni correction.",
        f"0.00{dice.randint(1, 2)}", f"0.0{dice.randint(1, 3)}",
        f"The correction multiplies p by {tried}, which takes it above 0.05.",
    )  # fmt: skip
    yield _either(
        f"All {dice.randint(3, 5)} clusters come back when the rows are resampled, so",
        "they do not depend on a few rows.", "the data must hold separate groups.",
        "k-means also cuts data without groups in the same places each time.",
    )  # fmt: skip
    yield _either(
        f"A test on {dice.randint(30, 50)} rows gives p = 0.{dice.randint(20, 60)}, so we have",
        "no evidence of groups.", "shown that there are no groups.",
        "Failing to reject the null hypothesis does not prove it, least of all with few rows.",
    )  # fmt: skip


def _maps(dice: Random) -> Iterator[ReportClaim]:
    yield _either(
        f"One island on the t-SNE map is {dice.randint(2, 4)} times as wide as another,",
        "which need not be so in the vectors.", "so its pages are that much more varied.",
        "t-SNE does not keep the sizes of clusters.",
    )  # fmt: skip
    yield _either(
        f"With a perplexity of {dice.randint(2, 5)} the map breaks into small islands,",
        "as it can for data with no groups.", "each of which is a group in the data.",
        "At a low perplexity t-SNE makes islands even in noise.",
    )  # fmt: skip
    on_map, in_vectors = f"0.{dice.randint(55, 70)}", f"0.{dice.randint(11, 18)}"
    yield _by_numbers(
        f"The silhouette is {on_map} on the map and {in_vectors} in the vectors, so we report "
        "{} for how far apart the pages' clusters are.",
        in_vectors, on_map, "A score on the map is a score of the map, which exaggerates clusters.",
    )  # fmt: skip
    yield _either(
        "Embeddings give the better clusters of these pages, since theirs have the higher",
        "adjusted Rand index against the known topics, for every seed.",
        "silhouette, with each clustering scored in its own vectors.",
        "The same clusters score differently in different vectors, so those cannot be compared.",
    )  # fmt: skip


def _honesty(dice: Random) -> Iterator[ReportClaim]:
    yield _either(
        f"We clustered on age and income. A t-test gives p = 0.00{dice.randint(1, 4)} for the "
        "difference between the clusters in",
        "next year's spending, which is evidence that they differ in it.",
        "income, which is evidence that they are real groups.",
        "The clusters were made to differ in income, so that test passes even on noise.",
    )  # fmt: skip
    tried = dice.randint(30, 90)
    yield _either(
        f"We tried {tried} settings and kept the best. For a fair p-value, each reference set got",
        f"all {tried} settings too, and kept its best.", "the one setting that we had kept.",
        "The data had many tries and each reference set only one, so p is too small.",
    )  # fmt: skip
    yield _by_numbers(
        "HDBSCAN called {}% of the points noise. Its silhouette on the rest is higher than that "
        "of k-means on all, and the two scores cover nearly the same points.",
        dice.randint(1, 2), dice.randint(35, 55),
        "Leaving out the hard points flatters a score.",
    )  # fmt: skip
    yield _either(
        f"Of {dice.randint(4, 7)} measures, one puts our method first. So that readers can judge, "
        "we report",
        "all of them, with the one that we chose beforehand.", "that one, as the most suitable.",
        "A measure that is chosen after seeing the results can make any method win.",
    )  # fmt: skip


ON_ACCURACY = FaultyReport("Accuracy", _accuracy)
ON_TEXT = FaultyReport("Web pages", _text)
ON_A_TABLE = FaultyReport("Preparing a table", _table)
ON_CHANCE = FaultyReport("Significance", _chance)
ON_MAPS = FaultyReport("Embeddings and maps", _maps)
ON_HONESTY = FaultyReport("Honest reporting", _honesty)
