"""The nbgrader settings of a course."""

from typing import Any


def configure(config: Any) -> None:
    """Make nbgrader repair and watch submissions, and keep hidden tests out of feedback.

    Settings that follow the call in nbgrader_config.py override these.
    """
    import zmq
    from nbgrader.converters import Autograde
    from nbgrader.preprocessors import Execute

    from courselib.homework.execution import Examine
    from courselib.homework.feedback import FeedbackExporter
    from courselib.homework.repair import Repair

    usual_steps = Autograde.sanitize_preprocessors.default()
    config.Autograde.sanitize_preprocessors = [Repair, *usual_steps]
    config.Autograde.autograde_preprocessors = [
        Examine if step is Execute else step for step in Autograde.autograde_preprocessors.default()
    ]
    config.GenerateFeedback.exporter_class = FeedbackExporter
    config.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}
    config.Execute.shutdown_kernel = "immediate"  # a kernel stuck in a loop ignores a request
    config.Execute.iopub_timeout = 60  # a flood of output takes a while to arrive and be cut
    if zmq.has("curve"):  # a kernel that is not encrypted prints a warning for every submission
        config.KernelManager.transport_encryption = "auto"
