"""Remake docs/board.png: the real board in JupyterLab, with a card in mid-air.

Usage: python -m tools.board_picture
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tools.browser import PATIENCE, centre, chromium, drag, jupyter_lab

PICTURE = Path(__file__).parents[1] / "docs" / "board.png"
CELL = """\
import courselib as cl
from courselib.widgets import ClusterBoard
d = cl.load_departments()
measures = [cl.sse, cl.centroid_similarity, cl.category_utility, cl.mdl, cl.f_measure, cl.entropy]
board = ClusterBoard(d.tfidf, d.classes, d.classes, measures)
board.move("Sociology", "B")
board"""


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyter_lab(Path(folder)) as lab,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
        lab.run(page, lab.write("board.ipynb", CELL))
        card = page.locator(".cl-card", has_text="Psychology")
        expect(card).to_be_visible(timeout=PATIENCE * 1000)
        x, y = centre(card)
        drag(card, (x + 0.62 * card.bounding_box()["width"], y + 34), release=False)
        page.screenshot(path=PICTURE, clip=page.locator(".cl-widget").bounding_box())


if __name__ == "__main__":
    main()
