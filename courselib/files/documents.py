"""A folder of documents, to term counts and on to TF-IDF vectors."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from courselib.files.encoding import decode_quietly, report_guess
from courselib.files.limits import check_bytes
from courselib.files.notices import warn
from courselib.files.terms import count_terms, visible_text
from courselib.messages import name_some, plural
from courselib.progress import tracked
from courselib.table import read_data

MARKDOWN_LINK = re.compile(r"(?<=\])\([^\s()]*\)")
READERS = {
    ".txt": str,
    ".md": lambda text: MARKDOWN_LINK.sub("", text),
    ".html": visible_text,
    ".htm": visible_text,
}


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Documents as bags of words: `counts[i, j]` is how often `terms[j]` occurs in document i.

    `pages` has a row per document, in the same order, with its `topic` and `url`.
    """

    counts: csr_array
    terms: pd.Index
    pages: pd.DataFrame

    @property
    def classes(self) -> pd.Series | None:
        """Each document's topic, or None if the documents have no topics."""
        topics = self.pages["topic"]
        return None if topics.isna().all() else topics

    def __repr__(self) -> str:
        topics = self.pages["topic"].nunique()
        return f"<{len(self.pages):,} documents, {len(self.terms):,} terms, {topics} topics>"


def read_documents(folder: str | os.PathLike[str], *, encoding: str | None = None) -> Collection:
    """Count the words of every .txt, .md, .html and .htm file in `folder` and below it.

    A document is named by its path inside `folder`, and its topic is the subfolder of `folder`
    that holds it. Each file's encoding is detected, unless `encoding` names one for them all.
    A `TableWarning` names the files that were passed over.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "a.txt").write_text("Cats chase mice.")
    ...     _ = Path(folder, "b.txt").write_text("Dogs chase cats.")
    ...     read_documents(folder).terms.tolist()
    ['cats', 'chase', 'dogs', 'mice']
    """
    root = Path(folder).expanduser()
    names = _document_names(root)
    counts, terms = count_terms(_texts(root, names, encoding))
    has_words = counts.sum(axis=1) > 0
    if not has_words.all():
        wordless = list(compress(names, ~has_words))
        warn(
            f"Passed over {plural(len(wordless), 'file')} with no words to count: "
            f"{name_some(wordless)}. Numbers and common English words are not counted."
        )
        counts, names = counts[has_words], list(compress(names, has_words))
    pages = pd.DataFrame(
        {"topic": _topics(names), "url": [(root / name).resolve().as_uri() for name in names]},
        index=pd.Index(names, name="document"),
    )
    return Collection(counts, terms, pages)


def tfidf(counts: Any) -> csr_array:
    """Weight term counts by rarity, and scale each document to unit length.

    A term in df of the n documents has the weight count × (1 + ln((1 + n) / (1 + df))).

    >>> tfidf([[3, 4], [1, 1]]).toarray().round(2).tolist()
    [[0.6, 0.8], [0.71, 0.71]]
    """
    from sklearn.feature_extraction.text import TfidfTransformer

    if isinstance(counts, Collection):
        raise ValueError("tfidf takes a collection's counts: write tfidf(collection.counts).")
    return csr_array(TfidfTransformer().fit_transform(read_data(counts).vectors))


def _document_names(root: Path) -> list[str]:
    if not root.is_dir():
        raise ValueError(f"{root} is not a folder. Name a folder of .txt, .md or .html files.")
    found = [path.relative_to(root) for path in root.rglob("*") if not path.is_dir()]
    # A browser that saves page.html puts its frames and advertisements in page_files.
    extras = {path.with_name(f"{path.stem}_files") for path in found}
    found = [p for p in found if p.parent not in extras and not any(map(_is_clutter, p.parts))]
    paths = {path for path in found if path.suffix.lower() in READERS and (root / path).is_file()}
    loose = {path for path in paths if len(path.parts) == 1}
    if loose != paths and all(path.suffix.lower() == ".md" for path in loose):
        paths -= loose  # a README beside the topics' folders
    skipped = sorted(path.as_posix() for path in found if path not in paths)
    passed_over = f"Passed over {plural(len(skipped), 'file')}: {name_some(skipped)}."
    if not paths:
        raise ValueError(f"There are no .txt, .md, .html or .htm files in {root}. {passed_over}")
    if skipped:
        warn(passed_over)
    check_bytes(
        sum((root / path).stat().st_size for path in paths),
        f"The documents in {root} take",
        "Read a sample of them, or count their words with scikit-learn's CountVectorizer and "
        "pass its matrix to tfidf.",
    )
    return sorted(path.as_posix() for path in paths)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _topics(names: list[str]) -> list[str | None]:
    loose = [name for name in names if "/" not in name]
    if loose and len(loose) < len(names):
        raise ValueError(
            f"Subfolders name the topics, but {name_some(loose)} would have none. Put every "
            "document in a subfolder, or use no subfolders."
        )
    return [None if loose else name.partition("/")[0] for name in names]


def _texts(root: Path, names: list[str], encoding: str | None) -> Iterator[str]:
    guessed: dict[str, list[str]] = {}
    examples = {}
    for name in tracked(names, "Reading"):
        try:
            text, guess = decode_quietly((root / name).read_bytes(), encoding)
        except ValueError as error:
            raise ValueError(f"Cannot read {root / name}: {error}") from None
        if guess:
            guessed.setdefault(guess, []).append(name)
            examples[guess] = text
        yield READERS[Path(name).suffix.lower()](text)
    for guess, files in guessed.items():
        report_guess(name_some(files, 3), guess, examples[guess])
