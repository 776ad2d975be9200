"""Help with marking a written answer: its rubric, the lines ticked, and answers to read twice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

from courselib.messages import name_some

LINE = re.compile(r"^\| *(\d+(?:\.\d+)?) *\| *(.+?) *\| *$", re.MULTILINE)  # | 1 | Says why |
WORD_LIMIT = re.compile(r"at most (\d+) words")
EARNED, MISSING = "Earned: ", "Missing: "
TOO_LONG = 1.5  # times the limit
PHRASE, ALIKE, FEWEST_PHRASES = 3, 0.6, 10  # words in a phrase; the share that two answers share


@dataclass
class Rubric:
    lines: list[tuple[float, str]] = field(default_factory=list)  # points, and what earns them
    most_words: int | None = None

    def __str__(self) -> str:
        return "\n".join(f"{n}. {text}" for n, (_, text) in enumerate(self.lines, start=1))

    def ticked(self, ticks: str, comment: str) -> tuple[float, str]:
        """The mark for the lines that `ticks` numbers, and a comment that keeps the marker's own.

        >>> Rubric([(1, "Quotes it"), (2, "Says why")]).ticked("2", "Nice.")
        (2, 'Missing: Quotes it\\nEarned: Says why\\nNice.')
        """
        if not self.lines:
            raise ValueError("this question has no rubric to tick; type its mark")
        numbers = set(map(int, re.findall(r"[0-9]", ticks)))
        if not re.fullmatch(r"[0-9 ,.;]+", ticks) or max(numbers, default=99) > len(self.lines):
            raise ValueError(
                f"tick_lines takes the numbers of the lines earned, from 1 to {len(self.lines)}, "
                f"as in 12, or 0 for none; not {ticks!r}"
            )
        numbered = list(enumerate(self.lines, start=1))
        said = [(EARNED if n in numbers else MISSING) + text for n, (_, text) in numbered]
        ours = {word + text for word in (EARNED, MISSING) for _, text in self.lines}
        own = [line for line in comment.splitlines() if line not in ours]
        return sum(points for n, (points, _) in numbered if n in numbers), "\n".join(said + own)

    def too_long(self, answer: str) -> str:
        words = len(answer.split())
        is_long = self.most_words and words > TOO_LONG * self.most_words
        return f"{words} words, where {self.most_words} were allowed" if is_long else ""


def read_rubric(question: str, points: float) -> Rubric:
    """A question's table of points, if it adds up and each line can be ticked with one digit."""
    lines = [(float(worth), re.sub(r"[$`\\]", "", text.replace(r"\mid", "|")))
             for worth, text in LINE.findall(question)]  # fmt: skip
    is_rubric = len(lines) <= 9 and round(sum(worth for worth, _ in lines) - points, 6) == 0
    limit = WORD_LIMIT.search(question)
    return Rubric(lines if is_rubric else [], int(limit[1]) if limit else None)


def likenesses(answers: Mapping[str, str], question: str) -> dict[str, str]:
    """For each student whose answer is nearly another's, a flag that says whose.

    Numbers are left out, since a copier puts in their own; so are the question's phrases.
    """
    given = _phrases(question)
    phrases = {student: _phrases(answer) - given for student, answer in answers.items()}
    others: dict[str, list[str]] = {student: [] for student in answers}
    for (one, its), (other, theirs) in combinations(phrases.items(), 2):
        shorter = min(len(its), len(theirs))
        if shorter >= FEWEST_PHRASES and len(its & theirs) >= ALIKE * shorter:
            others[one].append(other)
            others[other].append(one)
    return {one: f"nearly the same as {name_some(its)}" for one, its in others.items() if its}


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return {tuple(words[at : at + PHRASE]) for at in range(len(words) - PHRASE + 1)}
