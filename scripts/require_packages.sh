#!/bin/bash
# Installs the Debian packages that are missing.
# Usage: require_packages.sh PACKAGE[:COMMAND]...   A COMMAND on the PATH stands in for its package.
set -euo pipefail

is_present() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
  fi
}

missing=()
for requirement in "$@"; do
  is_present "$requirement" || missing+=("${requirement%%:*}")
done
((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here; going on as if this system has its own ${missing[*]}" >&2
  exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi

echo "Installing with apt-get: ${missing[*]}"
# One unreachable source fails the update, though the others may hold every package.
"${apt[@]}" update || true
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
