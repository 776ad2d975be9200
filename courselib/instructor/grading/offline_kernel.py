"""A program that starts ipykernel without the one port that it always opens.

The port carries what forked processes print. Where there is no network, looking for it aborts.
"""

from typing import Any

from ipykernel import iostream, kernelapp


def without_pipe(socket: Any, **options: Any) -> iostream.IOPubThread:
    return iostream.IOPubThread(socket, **options | {"pipe": False})


if __name__ == "__main__":
    vars(kernelapp)["IOPubThread"] = without_pipe
    kernelapp.launch_new_instance()
