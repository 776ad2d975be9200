"""From documents to vectors: a folder of texts to term counts, and term counts to TF-IDF."""

import os
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from courselib.files.encoding import decode
from courselib.files.limits import check_bytes
from courselib.messages import name_some
from courselib.progress import tracked

SUFFIXES = (".txt", ".html", ".htm")
WORD = r"[^\W\d_]{2,}"  # two or more letters, of any alphabet
INLINE_TAGS = {"a", "abbr", "b", "code", "em", "font", "i", "mark", "small", "span", "strong", "u"}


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
    """Count the words of every .txt, .html and .htm file in `folder` and below it.

    A document is named by its path inside `folder`, and its topic is the subfolder of `folder`
    that holds it. Each file's encoding is detected, unless `encoding` names one for them all.
    """
    root = Path(folder).expanduser()
    paths = _document_paths(root)
    names = [path.relative_to(root).as_posix() for path in paths]
    pages = pd.DataFrame(
        {"topic": _topics(names), "url": [path.resolve().as_uri() for path in paths]},
        index=pd.Index(names, name="document"),
    )
    counts, terms = count_terms(_read_text(path, encoding) for path in tracked(paths, "Reading"))
    empty = pages.index[counts.sum(axis=1) == 0]
    if len(empty):
        raise ValueError(
            f"No words to count in {name_some(empty)} (numbers and common English words are "
            f"not counted). Move such files out of {root}."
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
    return csr_array(TfidfTransformer().fit_transform(counts))


def count_terms(texts: Iterable[str], *, min_documents: int = 1) -> tuple[csr_array, pd.Index]:
    """Count lower-cased words, without English stop words. The terms come in sorted order."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(token_pattern=WORD, stop_words="english", min_df=min_documents)
    try:
        counts = counter.fit_transform(unicodedata.normalize("NFKC", text) for text in texts)
    except ValueError as error:
        if "empty vocabulary" in str(error):
            raise ValueError("None of the documents has any words to count.") from None
        raise
    terms = pd.Index(counter.get_feature_names_out(), name="term")
    return csr_array(counts).sorted_indices(), terms


def visible_text(html: str) -> str:
    """What a reader of the page sees: no tags, comments, scripts or styles."""
    from bs4 import BeautifulSoup

    with warnings.catch_warnings(action="ignore"):  # advice on XHTML, meant for programmers
        page = BeautifulSoup(html, "html.parser")
    for tag in page.find_all():
        if tag.name not in INLINE_TAGS:  # <td>a</td><td>b</td> is two words, <b>W</b>eb is one
            tag.insert(0, " ")
            tag.append(" ")
    return page.get_text().replace("\N{SOFT HYPHEN}", "")


def _document_paths(root: Path) -> list[Path]:
    if not root.is_dir():
        raise ValueError(f"{root} is not a folder. Name a folder of .txt or .html files.")
    paths = [
        path
        for path in root.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not any(map(_is_clutter, path.relative_to(root).parts))
    ]
    if not paths:
        raise ValueError(f"There are no .txt, .html or .htm files in {root}.")
    # A browser that saves page.html puts its frames and advertisements in page_files.
    extras = {path.with_name(f"{path.stem}_files") for path in paths}
    paths = [path for path in paths if path.parent not in extras]
    check_bytes(
        sum(path.stat().st_size for path in paths),
        f"The documents in {root} take",
        "Read a sample of them, or count their words with scikit-learn's CountVectorizer and "
        "pass its matrix to tfidf.",
    )
    return sorted(paths, key=Path.as_posix)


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


def _read_text(path: Path, encoding: str | None) -> str:
    content, is_html = path.read_bytes(), path.suffix.lower() != ".txt"
    try:
        text = decode(content, encoding or (_declared_encoding(content) if is_html else None))
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    return visible_text(text) if is_html else text


def _declared_encoding(page: bytes) -> str | None:
    """The encoding in a page's <meta> tag, unless an editor has since saved it in another."""
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(page, is_html=True)
    for encoding in ("utf-8", declared or "utf-8"):
        try:
            page.decode(encoding)
        except (UnicodeError, LookupError):
            continue
        return encoding
    return None
