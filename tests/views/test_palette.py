import re
from pathlib import Path

import courselib
from courselib.views.palette import COLOURS


def test_only_the_palette_spells_out_a_colour():
    package = Path(courselib.__file__).parent
    spelt = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r"#[0-9a-fA-F]{6}\b", path.read_text(encoding="utf-8"))
    }
    assert spelt == {"views/palette.py"}
    assert len(set(COLOURS)) == len(COLOURS)
