"""Build the course as a web site, with its slides and its live form. Any warning fails the build.

Usage: python -m tools.publish.site [FOLDER] [--pyodide FOLDER] [--homework COURSE]
"""

import argparse
import sys
from pathlib import Path

from tools.publish import fit, slides
from tools.publish.live.build import build_live
from tools.publish.site.pages import build_pages
from tools.publish.sources import DECKS, ROOT


def _folder(name: str) -> Path:
    return Path(name).expanduser().resolve()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the course as a web site.")
    parser.add_argument("folder", nargs="?", type=_folder, default=ROOT / "build" / "site")
    parser.add_argument("--pyodide", type=_folder, help="a release of Pyodide to host with it")
    parser.add_argument("--homework", type=_folder, help="a course whose released homework to add")
    arguments = parser.parse_args()
    site = arguments.folder
    slides.check_course()  # the quick steps come first, so that a slip is told at once
    slides.build(site / "slides", on_site=True)
    slides.warn(fit.check(site / "slides", DECKS))
    try:
        megabytes = build_live(site / "live", arguments.pyodide, arguments.homework)
    except ValueError as error:
        sys.exit(str(error))
    if not build_pages(site, megabytes):
        sys.exit(1)
    print(f"To read it, open {(site / 'index.html').as_uri()}")
    print(f'To run it too: python3 -m http.server -d "{site}", then open http://localhost:8000')
