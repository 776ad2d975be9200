"""Bytes to text, in the encodings that editors and spreadsheets save."""

import re
from contextlib import suppress
from inspect import signature
from typing import Any

from courselib.files.notices import option, warn

CONTROL_CHARACTER = re.compile("[\x00-\x08]")
# What spreadsheets and older web pages save. Each further candidate is one more way to misread a
# Western file with few accents: Big5 would take Köln for K闤n, and Thai cp874 Höhe for H๖he.
CANDIDATES = [
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "iso8859-2",
    "koi8-r", "cp932", "euc-jp", "iso-2022-jp", "gb18030", "cp949",
]  # fmt: skip
FOREIGN_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text in `content`. A guess at any encoding but Unicode's is reported."""
    text, guess = decode_quietly(content, encoding)
    if guess:
        report_guess("the file", guess, text)
    return text


def decode_quietly(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed and is not Unicode."""
    content = content.removesuffix(b"\x1a")  # the end of a file, in DOS
    name = encoding or _detect(content)
    try:
        text = content.decode(name) if name else None
    except LookupError:
        raise ValueError(f"there is no encoding {name!r}; try utf-8 or cp1252.") from None
    except UnicodeError:
        raise ValueError(f"it is not valid {name} text. Save it as UTF-8.") from None
    if text is None or CONTROL_CHARACTER.search(text):
        raise ValueError("it is not a text file, or it is damaged, or its encoding must be named.")
    is_certain = encoding or str(name).lower().startswith(("ascii", "utf"))
    return text.replace("\ufeff", ""), None if is_certain else name


def _detect(content: bytes) -> str | None:
    if b"\0" not in content and b"\x1b" not in content:  # as UTF-16 and ISO 2022 have
        with suppress(UnicodeError):
            content.decode()
            return "utf-8"
    import chardet

    options: dict[str, Any] = {"include_encodings": CANDIDATES, "max_bytes": len(content)}
    known = signature(chardet.detect).parameters  # Colab's chardet 5 takes neither
    return chardet.detect(content, **{o: options[o] for o in options if o in known})["encoding"]


def report_guess(subject: str, encoding: str, text: str) -> None:
    example = FOREIGN_WORD.search(text[:100_000])
    warn(
        f"Guessed the encoding {encoding} for {subject}"
        + (f", which gives {example[0]!r}." if example else "."),
        f"If letters look wrong, name another, as in {option('encoding', 'cp1252')}.",
    )
