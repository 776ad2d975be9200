"""Print the figures of docs/performance.md. The exit status is 1 if a target is missed."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

import courselib  # noqa: F401 (loads the BLAS that `machine` describes)
from benchmarks.report import machine

PARTS = ["speed", "growth", "reading", "widgets", "limits", "start", "structure", "assessing"]
PARTS += ["intervals", "lecture", "grading", "ways_in"]
USUAL_PARTS = [*PARTS[:3], "ways_in"]
ON_A_FOLDER = ["suite", "steadiness", "rules"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"of {', '.join(PARTS)}; by default {', '.join(USUAL_PARTS)}. Or one of "
        f"{', '.join(ON_A_FOLDER)}, and then a FOLDER",
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns for each side (default: 3)")
    arguments = parser.parse_args()
    has_folder = len(arguments.parts) == 2 and arguments.parts[0] in ON_A_FOLDER
    if arguments.rounds < 1 or not (has_folder or set(arguments.parts) <= set(PARTS)):
        parser.error("no such parts, or fewer than one round. See --help.")
    os.environ["TQDM_DISABLE"] = "1"
    sys.stdout.reconfigure(encoding="utf-8")
    print(machine())
    if has_folder:
        part, folder = arguments.parts
        return 0 if import_module(f"benchmarks.{part}").run_on(Path(folder)) else 1
    parts = (import_module(f"benchmarks.{part}") for part in arguments.parts or USUAL_PARTS)
    results = [part.run(arguments.rounds) for part in parts]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
