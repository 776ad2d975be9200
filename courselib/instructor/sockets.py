"""How a kernel is reached, when nobody is watching to start it again."""

import os
import secrets
import tempfile
from pathlib import Path

LONGEST_PATH = 100  # bytes: a socket's whole path must fit in 104 on macOS, and 108 on Linux


def socket_files() -> dict[str, str]:
    """Settings for a `KernelManager`, so that it needs no ports where the system can do without.

    Jupyter picks free ports a second or two before its kernel opens them. If another program
    takes one meanwhile, the kernel dies or hangs.
    """
    path = Path(tempfile.gettempdir(), f"kernel-{secrets.token_hex(8)}")
    is_possible = os.name == "posix" and len(bytes(path)) <= LONGEST_PATH
    return {"transport": "ipc", "ip": str(path)} if is_possible else {}
