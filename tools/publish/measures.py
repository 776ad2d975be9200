"""Write docs/measures.md from the catalogue, for those who read the repository itself.

Usage: python -m tools.publish.measures
"""

from courselib.measures.reference import reference
from tools.publish.sources import ROOT

PAGE = ROOT / "docs" / "measures.md"
WARNING = "<!-- `make refresh` writes this page from courselib/measures/catalogue.py. -->"


def text() -> str:
    return f"{WARNING}\n\n{reference('../notebooks/')}"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8", newline="\n")
