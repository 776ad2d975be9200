"""A program that starts ipykernel without the parts that open ports.

One port carries what forked processes print. Where there is no network, looking for it aborts.
"""

import sys
from typing import Any

if __name__ == "__main__":
    modules: dict[str, Any] = sys.modules
    modules["debugpy"] = None  # the debugger needs a port too, and is slow to import
    from ipykernel import iostream, kernelapp

    def without_pipe(socket: Any, **options: Any) -> iostream.IOPubThread:
        return iostream.IOPubThread(socket, **options | {"pipe": False})

    vars(kernelapp)["IOPubThread"] = without_pipe
    kernelapp.launch_new_instance()
