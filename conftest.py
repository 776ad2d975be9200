"""nbval's kernels start side by side, so two of them could choose the same port."""

import nbval.kernel
from jupyter_client import KernelManager

from courselib.instructor.sockets import socket_files

# nbval has no setting for this.
nbval.kernel.KernelManager = lambda **settings: KernelManager(**settings, **socket_files())
