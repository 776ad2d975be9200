"""List what a deck can quote from its lesson: each cell's id, and its output as text.

Usage: python -m tools.publish.cells LESSON
"""

import argparse

from tools.publish.quoting import as_text
from tools.publish.sources import COURSE, read

if __name__ == "__main__":
    lessons = {int(path.stem[:2]): path for path in [*COURSE.unused, *COURSE.lessons]}
    parser = argparse.ArgumentParser(description="List a lesson's cells and their outputs.")
    parser.add_argument("lesson", type=int, choices=lessons, help="its number")
    for cell in read(lessons[parser.parse_args().lesson]).cells:
        if cell.get("outputs"):
            print(f"── {cell.id}\n{as_text(cell.outputs)}\n")
