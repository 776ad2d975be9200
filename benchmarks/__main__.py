"""Print the figures of docs/performance.md. The exit status is 1 if a target is missed."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

import courselib  # noqa: F401 (loads the BLAS that `machine` describes)
from benchmarks.report import machine

PARTS = ["speed", "growth", "reading", "widgets", "limits", "start", "structure", "assessing"]
PARTS += ["intervals", "lecture"]
USUAL_PARTS = PARTS[:3]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"of {', '.join(PARTS)}; by default the first three. Or: suite FOLDER",
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns for each side (default: 3)")
    arguments = parser.parse_args()
    is_suite = len(arguments.parts) == 2 and arguments.parts[0] == "suite"
    if arguments.rounds < 1 or not (is_suite or set(arguments.parts) <= set(PARTS)):
        parser.error(f"the parts are {', '.join(PARTS)}, or suite FOLDER; rounds are 1 or more.")
    os.environ["TQDM_DISABLE"] = "1"
    sys.stdout.reconfigure(encoding="utf-8")
    print(machine())
    if is_suite:
        return 0 if import_module("benchmarks.suite").run_on(Path(arguments.parts[1])) else 1
    parts = (import_module(f"benchmarks.{part}") for part in arguments.parts or USUAL_PARTS)
    results = [part.run(arguments.rounds) for part in parts]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
