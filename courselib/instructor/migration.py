"""Bringing a course folder of format 1 up to format 2.

Format 2 has a secret, which picks the course's version of each question, and its
nbgrader_config.py imports `configure` from where it is defined. Each step may be run twice, so an
interrupted migration is finished by the next command.
"""

import re
import secrets
from pathlib import Path
from typing import Any

from courselib.files.writing import write_whole
from courselib.instructor.storage import CONFIG, DESCRIPTION, write_json

FIRST_CONFIG = Path("backups", "nbgrader_config.format-1.py")
NEW_IMPORT = b"from courselib.instructor import settings"
IMPORTS = {
    rb"\bcourselib\.homework\b(?! +import +Sheet)": b"courselib.instructor.settings",
    rb"\bfrom courselib import homework(?= +as\b)": NEW_IMPORT,
    rb"\bfrom courselib import homework\b": NEW_IMPORT + b" as homework",
}


def new_secret() -> str:
    return secrets.token_hex(16)


def migrate(root: Path, description: dict[str, Any]) -> dict[str, Any]:
    config = root / CONFIG
    old = config.read_bytes() if config.is_file() else b""
    if (new := with_new_imports(old)) != old:
        write_whole(root / FIRST_CONFIG, old)
        write_whole(config, new)
    description = {"secret": new_secret()} | description | {"format": 2}
    write_json(root / DESCRIPTION, description)
    return description


def with_new_imports(config: bytes) -> bytes:
    """
    >>> with_new_imports(b"from courselib.homework import configure  # ours")
    b'from courselib.instructor.settings import configure  # ours'
    """
    for old, new in IMPORTS.items():
        config = re.sub(old, new, config)
    return config


def as_graded(root: Path, config: bytes) -> bytes:
    """Changed settings have everyone graded again, and the migration's own change must not."""
    first = (root / FIRST_CONFIG).read_bytes() if (root / FIRST_CONFIG).is_file() else config
    return first if with_new_imports(first) == config else config
