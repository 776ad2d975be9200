"""Pictures go into the page or notebook that shows them, so that none can be left behind."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

KINDS = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp"}
KINDS |= {"avif": "avif", "svg": "svg+xml"}
ADDRESS = re.compile(r"""(!\[[^\]]*\]\(|<img [^>]*src=["'])([^)"'\s]+)""")


def data_address(picture: Path) -> str | None:
    """None if a browser would not show it."""
    kind = KINDS.get(picture.suffix[1:].lower())
    return kind and f"data:image/{kind};base64,{base64.b64encode(picture.read_bytes()).decode()}"


def take_in_pictures(cell: NotebookNode, folder: Path) -> None:
    """Those that a Markdown cell shows from `folder`, and those that were pasted into it."""
    pasted = {
        f"attachment:{name}": f"data:{kind};base64,{''.join(content.split())}"
        for name, forms in cell.pop("attachments", {}).items()
        for kind, content in forms.items()
    }

    def inside(found: re.Match[str]) -> str:
        name = unquote(found[2])
        is_file = ":" not in name and (folder / name).is_file()
        return found[1] + (
            pasted.get(name) or (is_file and data_address(folder / name)) or found[2]
        )

    cell.source = ADDRESS.sub(inside, cell.source)
