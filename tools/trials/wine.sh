#!/usr/bin/env bash
# Install the course with Windows's Python, under Wine, and use it as first_week.py does.
# Usage: bash tools/trials/wine.sh FOLDER, in which all is kept for the next run.
# It needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/clone" && cd "$1"
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
export WINEPATH="Z:$PWD/python;Z:$PWD/python/Library/bin"
unset PYTHONPATH

if [ ! -e python/bcryptprimitives.dll ]; then
    micromamba create --yes --quiet --prefix "$PWD/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.12
    # Wine 8 lacks three things that Windows has.
    rm python/DLLs/_wmi.pyd
    sed -i 's/hasattr(_winapi, "CopyFile2")/False/' python/Lib/shutil.py
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > forward.def
    x86_64-w64-mingw32-ld --shared --entry 0 forward.def -o python/bcryptprimitives.dll
fi

git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C clone -x
cd clone
# Through a pipe, where Windows's Python does not write Unicode.
wine ../python/python.exe start.py --install homework < /dev/null 2>&1 | cat
wine .venv/Scripts/python.exe tools/trials/first_week.py < /dev/null 2>&1 | cat
