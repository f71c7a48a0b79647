#!/usr/bin/env bash
# Runs Windows' Python under Wine, with the libraries of Orange's installer; sets it up first.
# Usage: scripts/windows.sh ARGUMENTS OF PYTHON. Needs Debian or Ubuntu, micromamba, and .venv.
set -euo pipefail
cd "$(dirname "$0")/.."
home="$PWD/.venv-windows"
python="$home/python"
site="$python/Lib/site-packages"

export WINEPREFIX="$home/wine" WINEDEBUG=-all
# Python's own C runtime is more complete than Wine's. Mono and Gecko are not needed.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="
export WINEPATH="Z:$python;Z:$python/Library/bin"
# Under Wine joblib finds /dev/shm, and takes the system for Linux.
export JOBLIB_TEMP_FOLDER="Z:$home"

if ! [ "$home/installed" -nt setup.py ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba first." >&2; exit 1; }
    sh scripts/system-packages.sh wine wine64
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$python" --platform win-64 -c conda-forge python=3.12
    # owlready2 has no wheel, and only Orange3-Text's Ontology widget needs it.
    echo "owlready2; sys_platform == 'none'" >"$home/overrides.txt"
    .venv/bin/uv pip install --quiet --target "$site" --overrides "$home/overrides.txt" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
        --requirement scripts/installers.txt ".[dev,umap]"
    # The code comes from this folder; only its entry points stay installed.
    rm -r "$site/orangecontrib/bagofwords"
    echo "Z:$PWD" >"$site/bagofwords.pth"
    # Wine 8 lacks the calls behind these two.
    rm "$python/DLLs/_wmi.pyd"
    echo "import _winapi; del _winapi.CopyFile2" >"$site/wine.pth"
    wine winecfg -v win10
    cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$WINEPREFIX/drive_c/windows/Fonts"
    touch "$home/installed"
fi

# Under Wine, Python can write to a pipe but not to a file.
: | wine "$python/python.exe" "$@" 2>&1 | cat
