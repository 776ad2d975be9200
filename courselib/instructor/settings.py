"""The nbgrader settings of a course. Its nbgrader_config.py imports `configure` from here."""

import zmq
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute
from traitlets.config import Config

from courselib.instructor.grading.execution import PATIENCE, Examine
from courselib.instructor.grading.feedback import FeedbackExporter
from courselib.instructor.grading.repair import Repair
from courselib.instructor.sockets import socket_files


def configure(config: Config) -> None:
    """Make nbgrader repair, isolate and watch submissions, and keep hidden tests out of feedback.

    Settings that follow the call in nbgrader_config.py override these.
    """
    usual_steps = Autograde.sanitize_preprocessors.default()
    config.Autograde.sanitize_preprocessors = [Repair, *usual_steps]
    config.Autograde.autograde_preprocessors = [
        Examine if step is Execute else step for step in Autograde.autograde_preprocessors.default()
    ]
    config.GenerateFeedback.exporter_class = FeedbackExporter
    config.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}
    config.Execute.shutdown_kernel = "immediate"  # a kernel stuck in a loop ignores a request
    config.Execute.startup_timeout = PATIENCE
    config.Execute.iopub_timeout = 60  # a flood of output takes a while to arrive and be cut
    config.KernelManager.update(socket_files())
    if zmq.has("curve"):  # a kernel that is not encrypted prints a warning for every submission
        config.KernelManager.transport_encryption = "auto"
