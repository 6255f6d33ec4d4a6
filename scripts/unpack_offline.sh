#!/bin/bash
# Unpacks the C++ dependencies' Debian packages, to be copied to a machine with no network.
# Usage: unpack_offline.sh FOLDER
set -euo pipefail

development=(libbenchmark-dev libgmock-dev libgtest-dev libhwy-dev libtbb-dev)
mkdir -p "$1"
folder=$(realpath "$1")
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT
cd "$downloads"

# Lists of its own let this run without root, and on a machine whose lists are stale.
mkdir -p lists/partial
options=(-qq -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
apt-get "${options[@]}" update

# The libraries' package names differ between releases.
mapfile -t packages < <(
  apt-cache "${options[@]}" depends --recurse --important "${development[@]}" |
    grep -E '^lib(benchmark|gmock|gtest|hwy|tbb)[^:]*$' | sort -u
)
apt-get "${options[@]}" download "${packages[@]}"

rm -rf "${folder:?}/usr"
for package in *.deb; do dpkg --extract "$package" "$folder"; done
rm -rf "${folder:?}"/usr/{share,src}
echo "Unpacked ${packages[*]} into $1 ($(du -sh "$folder" | cut -f1))"
