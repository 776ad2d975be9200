"""Printing where the output is not Unicode, as when it goes to a file or a pipe on Windows."""

import codecs
import io
import sys
import unicodedata

SPELLINGS = {
    "Σ": "sum", "σ": "sigma", "π": "pi", "√": "sqrt", "∞": "inf", "‖": "||", "²": "^2", "ⁿ": "^n",
    "×": "x", "÷": "/", "·": "*", "−": "-", "–": "-", "—": "--", "±": "+/-", "½": "1/2", "¼": "1/4",
    "≈": "~", "≠": "!=", "≤": "<=", "≥": ">=", "╲": "\\", "“": '"', "”": '"', "’": "'",
    "↑": "^", "↓": "v", "▲": "^", "▼": "v", "→": "->", "▸": ">", "★": "*", "✓": "+", "✗": "x",
}  # fmt: skip


def spell(letter: str) -> str:
    """A symbol in ASCII. A letter with no such form, as in a user's label, keeps its number.

    >>> print(*map(spell, "Σ₂…北"))
    sum 2 ... \\u5317
    """
    plain = SPELLINGS.get(letter) or unicodedata.normalize("NFKC", letter)
    return plain if plain.isascii() else letter.encode("ascii", "backslashreplace").decode()


def _spell_instead(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(spell, error.object[error.start : error.end])), error.end


def spell_what_cannot_be_printed() -> None:
    """Have `print` spell a symbol out, where it would otherwise stop with UnicodeEncodeError."""
    output = sys.stdout
    if not isinstance(output, io.TextIOWrapper) or output.closed:
        return
    is_unicode = codecs.lookup(output.encoding).name.startswith("utf")
    if not is_unicode and output.errors in ("strict", "surrogateescape"):
        codecs.register_error("courselib.spell", _spell_instead)
        output.reconfigure(errors="courselib.spell")
