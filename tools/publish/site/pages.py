"""The pages that are read, built by Sphinx."""

import tempfile
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from tools.publish.live.build import Megabytes
from tools.publish.sources import ROOT


def build_pages(folder: Path, megabytes: Megabytes | None = None) -> bool:
    """False after any warning."""
    settings = Path(__file__).parent
    # A page taken from an earlier build's cache would not warn again.
    with tempfile.TemporaryDirectory() as cache, patch_docutils(settings), docutils_namespace():
        sphinx = Sphinx(
            *(ROOT, settings, folder, cache, "html"),
            confoverrides={"megabytes": megabytes or Megabytes()},
            status=None,
            warningiserror=True,
        )
        sphinx.build()
    return sphinx.statuscode == 0
