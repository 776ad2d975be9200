"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re

from courselib.files.notices import option, warn

BYTE_ORDER_MARKS = {  # UTF-32 comes first, as its mark starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WESTERN = "cp1252"
SAMPLE_BYTES = 100_000
CONTROL_CHARACTER = re.compile("[\x00-\x08]")


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text in `content`, in the given encoding or else the one that it appears to have."""
    encoding = encoding or _unicode_encoding(content)
    try:
        text = content.decode(encoding) if encoding else _decode_unmarked(content)
    except LookupError:
        raise ValueError(f"there is no encoding {encoding!r}; try utf-8 or cp1252.") from None
    except UnicodeError:
        raise ValueError(f"it is not valid {encoding or 'UTF-8'} text.") from None
    if CONTROL_CHARACTER.search(text):
        raise ValueError("it is not a text file, or it is damaged.")
    return text.replace("\ufeff", "").rstrip("\x1a")  # marks of a file's start and, in DOS, end


def _unicode_encoding(content: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside each ASCII character.
    sample = content[:SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if len(content) % 2 == 0 and max(even, odd) > len(sample) / 10 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_unmarked(content: bytes) -> str:
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        encoding = _code_page(content)
    if encoding != WESTERN:
        return content.decode(encoding)
    # Rows added in another editor leave two encodings in one file, and one label must stay one.
    return "".join(map(_decode_western, content.splitlines(keepends=True)))


def _decode_western(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode(WESTERN)


def _code_page(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Detectors need a lot of text, and err on a few accents. Other alphabets give runs of them.
    foreign = re.findall(rb"[\x80-\xff]+", content)
    scattered = sum(map(len, foreign)) < 2.5 * len(foreign)
    if scattered and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", content):  # unused in cp1252
        return WESTERN
    guess = from_bytes(content).best()
    encoding = guess.encoding if guess else WESTERN
    advice = option("encoding", "cp1251")
    warn(f"Guessed the encoding {encoding}. If letters look wrong, name another, as in {advice}.")
    return encoding
