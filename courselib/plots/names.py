"""Users' names for things, fitted into a figure so that each can be told from the others."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

OWN_FONT = "DejaVu Sans"  # it comes with matplotlib, and has no Chinese, Japanese or Korean
# Fonts that Linux, macOS or Windows may have for those, and for the scripts of India.
OTHER_FONTS = (
    "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS",
    "Hiragino Sans", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI",
)  # fmt: skip


def short(name: object, room: int = 24) -> str:
    """A name on one line. Both ends stay, since names often differ last.

    >>> short("reports/2024/summary.txt", 11), short("two\\nlines"), short("tiny", 0)
    ('repor…y.txt', 'two lines', '')
    """
    text = " ".join((", ".join(map(str, name)) if isinstance(name, tuple) else str(name)).split())
    if len(text) <= room:
        return text
    return f"{text[: room // 2]}…{text[len(text) - (room - 1) // 2 :]}" if room > 1 else ""


def captions(names: Iterable[object], room: int = 24) -> list[str]:
    """Short names to draw. One that looks like another, or has letters that no font here has,
    gets the number of its place in the list.

    >>> captions(["group one of ten", "group two of ten", "_a"], 9)
    ['gro…en #1', 'gro…en #2', ' _a']
    """
    texts = [short(name, room) for name in names]
    alike = Counter(texts)
    for place, text in enumerate(texts):
        drawable = "".join(letter for letter in text if _font_with(letter))
        if drawable != text or alike[text] > 1:
            number = f"#{place + 1}"
            texts[place] = f"{short(drawable, room - len(number) - 1)} {number}".strip()
    return [f" {text}" if text.startswith("_") else text for text in texts]  # or legends skip it


def lend_fonts(figure: Figure) -> None:
    """Give each text the fonts that its letters need."""
    for text in figure.findobj(Text) if len(_fonts()) > 1 else ():
        if needed := set(map(_font_with, text.get_text())) - {OWN_FONT, ""}:
            text.set(family=[OWN_FONT, *sorted(needed)], weight="normal")  # few have a bold


@cache
def _fonts() -> dict[str, FT2Font]:
    installed = set(fontManager.get_font_names())
    names = [name for name in (OWN_FONT, *OTHER_FONTS) if name in installed]
    return {name: get_font(findfont(FontProperties(family=[name]))) for name in names}


def _font_with(letter: str) -> str:
    return next((name for name, font in _fonts().items() if font.get_char_index(ord(letter))), "")
