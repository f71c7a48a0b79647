#!/bin/sh
# Installs the libraries that Qt needs on Debian and Ubuntu, and those named as arguments, if
# any is missing.
# On Windows and macOS, Qt's wheels bring their own.
set -eu
command -v apt-get >/dev/null || exit 0

packages="libegl1 libgl1 libxkbcommon0 libxkbcommon-x11-0 libdbus-1-3 libxcb-cursor0 libxcb-icccm4
    libxcb-keysyms1 libxcb-shape0 libnss3 libxcomposite1 libxdamage1 libxrandr2 libxtst6 libxi6
    libasound2 libxkbfile1 libgbm1 libglib2.0-0 libfontconfig1 fonts-dejavu-core $*"
python3 -c "import ensurepip" 2>/dev/null || packages="$packages python3-venv"

is_installed() { dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q "ok installed"; }

missing=""
for package in $packages; do
    # Newer releases add t64 to some of the names.
    is_installed "$package" || is_installed "${package}t64" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing system packages:$missing"
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
names=""
for package in $missing; do
    apt-cache show "${package}t64" >/dev/null 2>&1 && package="${package}t64"
    names="$names $package"
done
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $names
