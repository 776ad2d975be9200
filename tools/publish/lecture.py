"""Serve the decks, with Voilà running each lesson behind its deck so that the widgets are live.

Usage: python -m tools.publish.lecture [LESSON ...] [VOILÀ'S OPTIONS]
"""

import argparse
import tempfile
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from tornado.web import RequestHandler, StaticFileHandler
from traitlets.config import Config
from voila.app import Voila

from courselib.cli.environment import prefer_this_python
from tools.publish import fit, slides
from tools.publish.course import Course
from tools.publish.sources import COURSE, ROOT, lesson_of, with_ids

ABANDONED_AFTER = 60  # seconds for which a kernel may idle with no page connected


class Lecture(Voila):
    """Voilà with a template that shows only the widgets, serving the decks as well."""

    def __init__(self, decks: Path, first_page: str) -> None:
        config = Config()
        config.VoilaConfiguration.allow_template_override = "NO"
        config.VoilaConfiguration.prelaunch_hook = _before_running
        # A browser that is closed, or leaves a deck early, cannot say that it has gone.
        config.MappingKernelManager.cull_idle_timeout = ABANDONED_AFTER
        config.MappingKernelManager.cull_interval = ABANDONED_AFTER // 4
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
    widgets, cells = request.get_query_arguments("cell"), with_ids(notebook).cells
    while cells and cells[-1].id not in widgets:
        cells.pop()  # nothing after the deck's last widget need run


def course_of(decks: list[Path]) -> Course:
    """Several decks are a lecture of their own, in that order. One is only the place to start."""
    if len(decks) < 2:
        return COURSE
    return replace(COURSE, lessons=tuple(map(lesson_of, dict.fromkeys(decks))), own_order=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="lecture", description="Present one lesson, or several.")
    parser.add_argument(
        "lesson", nargs="*", type=slides.deck_named, help="its number; without one, a list"
    )
    arguments, options = parser.parse_known_args()
    chosen, course = arguments.lesson, course_of(arguments.lesson)
    prefer_this_python()
    slides.warn(COURSE.remarks())
    with tempfile.TemporaryDirectory() as folder:
        decks = Path(folder)
        slides.build(decks, course.decks, live=True, course=course)
        lecture = Lecture(decks, slides.page_of(chosen[0]) if chosen else "")
        lecture.initialize([str(ROOT / "notebooks"), *options])
        if chosen:  # the room does not wait for this
            threading.Thread(
                target=slides.warn, args=[fit.check(decks, chosen)], daemon=True
            ).start()
        lecture.start()


if __name__ == "__main__":
    main()
