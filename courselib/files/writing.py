"""Writing a file whole or not at all."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A file gets its name only once it is complete, so a full disk leaves the old one or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:  # which would name the draft, or no file at all
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
