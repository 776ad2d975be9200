"""The board's first paint and its latency in a real browser, as a section of the report."""

import subprocess
import sys


def run(rounds: int) -> bool:
    """It has a number of rounds of its own, and needs Chromium."""
    print("\n### Widget latency\n\n```text", flush=True)
    status = subprocess.run([sys.executable, "-m", "benchmarks.widget_latency"]).returncode
    print("```")
    return status == 0
