"""Bytes to text, in the encodings that editors and spreadsheets save."""

import re

from courselib.files.notices import option, warn

CONTROL_CHARACTER = re.compile("[\x00-\x08]")
FOREIGN_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text in `content`. A guess at any encoding but Unicode's is reported."""
    text, guess = decode_quietly(content, encoding)
    if guess:
        report_guess("the file", guess, text)
    return text


def decode_quietly(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed and is not Unicode."""
    import chardet

    content = content.removesuffix(b"\x1a")  # the end of a file, in DOS
    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    name = encoding or chardet.detect(content, False, era, max_bytes=len(content) or 1)["encoding"]
    try:
        text = content.decode(name) if name else None
    except LookupError:
        raise ValueError(f"there is no encoding {name!r}; try utf-8 or cp1252.") from None
    except UnicodeError:
        raise ValueError(f"it is not valid {name} text. Save it as UTF-8.") from None
    if text is None or CONTROL_CHARACTER.search(text):
        raise ValueError("it is not a text file, or it is damaged.")
    is_certain = encoding or str(name).lower().startswith(("ascii", "utf"))
    return text.replace("\ufeff", ""), None if is_certain else name


def report_guess(subject: str, encoding: str, text: str) -> None:
    example = FOREIGN_WORD.search(text[:100_000])
    warn(
        f"Guessed the encoding {encoding} for {subject}"
        + (f", which gives {example[0]!r}" if example else "")
        + f". If letters look wrong, name another, as in {option('encoding', 'cp1252')}."
    )
