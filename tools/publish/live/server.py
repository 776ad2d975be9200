"""Serve a built site on the loopback, for tests and benchmarks."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


@dataclass
class Served:
    url: str
    sent: dict[Path, int]  # the size of each file that was asked for

    def megabytes(self) -> float:
        return sum(self.sent.values()) / 1e6


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # JupyterLite asks for a hundred files at once


@contextmanager
def serve(folder: Path) -> Iterator[Served]:
    """The folder's name is part of the address, as a repository's is on GitHub Pages."""
    sent: dict[Path, int] = {}

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source: Any, target: Any) -> None:
            if path := getattr(source, "name", None):
                sent[Path(path)] = Path(path).stat().st_size
            with suppress(ConnectionError):  # the page was closed
                super().copyfile(source, target)

        def log_message(self, *_: Any) -> None:
            pass

    with _Server(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Served(f"http://127.0.0.1:{server.server_port}/{folder.name}", sent)
        finally:
            server.shutdown()
