"""Finding and counting the words of texts and web pages."""

import unicodedata
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from courselib.files.notices import warn

WORD = r"\p{L}[\p{L}\p{M}\p{Join_Control}]+"  # in many scripts, vowels are marks on a letter
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
INLINE_TAGS = {"a", "abbr", "b", "code", "em", "font", "i", "mark", "small", "span", "strong", "u"}
HIDDEN_TAGS = {"script", "style", "template"}


def count_terms(texts: Iterable[str], *, min_documents: int = 1) -> tuple[csr_array, pd.Index]:
    """Count lower-cased words, without English stop words. The terms come in sorted order."""
    import regex
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(
        preprocessor=_lower_case, tokenizer=regex.compile(WORD).findall, token_pattern=None,
        stop_words="english", min_df=min_documents,
    )  # fmt: skip
    try:
        counts = counter.fit_transform(texts)
    except ValueError as error:
        if "empty vocabulary" in str(error):
            raise ValueError("None of the documents has any words to count.") from None
        raise
    terms = pd.Index(counter.get_feature_names_out(), name="term")
    if unspaced := max(filter(regex.compile(UNSPACED).search, terms), key=len, default=""):
        warn(
            f"In a script without spaces, a whole phrase such as {unspaced[:20]!r} counts as one "
            "word.",
            "Put spaces between the words first, with a segmenter for that language.",
        )
    return csr_array(counts).sorted_indices(), terms


def visible_text(html: str) -> str:
    """What a reader of the page sees: no tags, comments, scripts or styles."""
    page = _Page()
    page.feed(html.replace("<![", "<! ["))  # as a comment, which is how browsers take it
    page.close()
    return "".join(page.parts).replace("\N{SOFT HYPHEN}", "")


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden_by = ""

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.handle_endtag(tag)
        self.hidden_by = self.hidden_by or tag * (tag in HIDDEN_TAGS)

    def handle_endtag(self, tag: str) -> None:
        self.hidden_by = "" if tag == self.hidden_by else self.hidden_by
        if tag not in INLINE_TAGS:  # <td>a</td><td>b</td> is two words, <b>W</b>eb is one
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.hidden_by:
            self.parts.append(data)


def _lower_case(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("İ", "i").lower()  # or its dot would stay
