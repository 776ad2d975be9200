"""Set the course up in .venv, the first time, and open it in JupyterLab.

On Windows: py start.py. Elsewhere: python3 start.py, which is what `make lab` runs.
"""

# Any Python 3 must be able to read this file, to be told that it is too old.
import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST, NEWEST = (3, 11), (3, 15)  # the Pythons for which constraints.txt is checked
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Compiling NumPy would take a compiler and half an hour. liac-arff has no wheel, but it is one
# file of plain Python.
WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "liac-arff"]


def install(extra: str) -> None:
    """Install the course, or an extra of pyproject.toml, unless that has been done."""
    done = VENV / f"has-{extra}"
    changed = max((ROOT / name).stat().st_mtime for name in ["pyproject.toml", "constraints.txt"])
    has_moved = _has_moved()
    if done.exists() and done.stat().st_mtime >= changed and PYTHON.exists() and not has_moved:
        return
    is_new, extras, again = not VENV.exists(), {extra}, []
    if has_moved:  # every command in .venv names the folder in which it was installed
        print("This folder has moved, so .venv is being installed again.", flush=True)
        extras |= {stamp.name[len("has-") :] for stamp in VENV.glob("has-*")}
        again = ["--force-reinstall", "pip"]
    else:
        print("Installing into .venv; the first time, this takes a few minutes.", flush=True)
    named = ",".join(sorted(extras - {"course"}))
    try:
        _make_venv()
        if has_moved and os.name != "nt":  # for new `activate` scripts; Windows locks python.exe
            subprocess.run([PYTHON, "-m", "venv", "--without-pip", VENV])
        _install_wheels(f".[{named}]" if named else ".", *again)
    except BaseException:
        if is_new:  # so that the next try can be with another Python
            shutil.rmtree(VENV, ignore_errors=True)
        raise
    done.touch()


def _has_moved() -> bool:
    places = ["lib/python*/site-packages", "Lib/site-packages"]
    links = [link for place in places for link in VENV.glob(f"{place}/*courselib*.pth")]
    return any(Path(link.read_text("utf-8").strip()).resolve() != ROOT for link in links)


def _make_venv() -> None:
    if PYTHON.exists() and _pip("--version").returncode == 0:
        return
    if sys.version_info < OLDEST:
        sys.exit(f"This is Python {platform.python_version()}, which is too old. {_advice()}")
    if subprocess.run([sys.executable, "-m", "venv", VENV]).returncode:
        sys.exit("Python could not make the folder .venv, for the reason above.")


def _install_wheels(what: str, *more: str) -> None:
    command = ["install", "--quiet", *WHEELS_ONLY, "--editable", what, *more]
    if _pip(*command, "--constraint", "constraints.txt").returncode == 0:
        return
    print("The tested versions could not be installed here. Trying others.", flush=True)
    attempt = _pip(*command)
    if attempt.returncode:
        sys.exit(
            f"{attempt.stderr.strip()[-1500:]}\n\n"
            "The course could not be installed. Check the connection to the internet. If that is "
            "sound, and a package is named above, it has no wheel for this Python on this computer."
            f"\n{_advice()}\nThe course's web site needs nothing installed."
        )


def _pip(*arguments: str) -> subprocess.CompletedProcess:
    command = [PYTHON, "-m", "pip", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")


def _advice() -> str:
    oldest, newest = ("{}.{}".format(*version) for version in (OLDEST, NEWEST))
    command = "py -3.13 start.py" if os.name == "nt" else "make lab PYTHON=python3.13"
    return (
        f"Use a 64-bit Python from {oldest} to {newest}, from python.org. "
        f"Delete the folder .venv if there is one, and name that Python, as in: {command}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--install", metavar="EXTRA", help="only install: course, or an extra such as homework"
    )
    extra = parser.parse_args().install
    try:
        install(extra or "course")
        if extra:
            return 0
        lab = subprocess.Popen([PYTHON, "-m", "courselib", "lab", "notebooks"], cwd=ROOT)
    except KeyboardInterrupt:
        return 130
    while True:
        try:
            return lab.wait()
        except KeyboardInterrupt:  # JupyterLab gets it too, and asks whether to stop
            continue


if __name__ == "__main__":
    sys.exit(main())
