"""Serve the decks, with Voilà running each lesson behind its deck so that the widgets are live.

Usage: python -m tools.publish.lecture [LESSON] [VOILÀ'S OPTIONS]
"""

import argparse
import tempfile
import webbrowser
from pathlib import Path

from nbformat import NotebookNode
from tornado.web import RequestHandler, StaticFileHandler
from traitlets.config import Config
from voila.app import Voila

from courselib.cli.environment import prefer_this_python
from tools.publish import slides
from tools.publish.quoting import shows_widget
from tools.publish.sources import DECKS, LESSONS, lesson_of, read, title

# The other extensions that are installed, such as nbgrader's, fail outside JupyterLab.
EXTENSIONS = [
    "anywidget",
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
]


class Lecture(Voila):
    """Voilà with a template that shows only the widgets, serving the decks as well."""

    def __init__(self, decks: Path, first_page: str) -> None:
        config = Config()
        config.VoilaConfiguration.allow_template_override = "NO"
        config.VoilaConfiguration.extension_allowlist = EXTENSIONS
        config.VoilaConfiguration.prelaunch_hook = _before_running
        super().__init__(config=config, tornado_settings={"allow_remote_access": False})
        self.decks, self.first_page = decks, first_page

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths = [str(slides.TEMPLATES), *self.template_paths]

    def init_handlers(self) -> list:
        files = {"path": self.decks, "default_filename": "index.html"}
        return [(r"/(?!voila/|api/)(.*)", StaticFileHandler, files), *super().init_handlers()]

    @property
    def display_url(self) -> str:
        return self.connection_url + self.first_page

    def launch_browser(self) -> None:
        webbrowser.open(self.display_url)


def _before_running(request: RequestHandler, notebook: NotebookNode, **_: object) -> None:
    # A page needs this cookie to stop its kernel on leaving. Tornado sets it when it is read.
    request.xsrf_token  # noqa: B018
    while notebook.cells and not shows_widget(notebook.cells[-1]):
        notebook.cells.pop()  # nothing after the last widget need run


def page_of(lesson: str) -> str:
    for deck in DECKS:
        number = deck.stem[:2]
        if lesson in (number, number.lstrip("0"), deck.stem, lesson_of(deck).name):
            return f"{deck.stem}.html"
    listed = "".join(f"\n  {title(read(lesson_of(deck)))}" for deck in DECKS)
    raise argparse.ArgumentTypeError(f"there is no deck {lesson!r}. Give its number:{listed}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="lecture", description="Present a lesson.")
    parser.add_argument("lesson", nargs="?", type=page_of, help="its number; without one, a list")
    arguments, options = parser.parse_known_args()
    prefer_this_python()
    with tempfile.TemporaryDirectory() as folder:
        decks = Path(folder)
        slides.build(decks, live=True)
        lecture = Lecture(decks, arguments.lesson or "")
        lecture.initialize([str(LESSONS[0].parent), *options])
        lecture.start()


if __name__ == "__main__":
    main()
