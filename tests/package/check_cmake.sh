#!/bin/bash
# Builds and runs the example as a plain C++ project of its own: against an installed copy
# of the library, and then with the checkout as its subdirectory.
# Usage: check_cmake.sh BUILD_DIRECTORY
set -euo pipefail

here=$(realpath "$(dirname "$0")")
checkout=$(realpath "$here/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$checkout/build/subdirectory"' EXIT

use() {
  cmake -S "$here/consumer" -B "$1" -G Ninja --log-level=WARNING "${@:2}"
  cmake --build "$1" | tail -n 30
  ctest --test-dir "$1" --output-on-failure --no-tests=error
}

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
use "$scratch/build" -DCMAKE_PREFIX_PATH="$scratch/prefix"

# These settings let ccache reuse the other build's objects.
launcher=$(command -v ccache || true)
use "$checkout/build/subdirectory" -DCHECKOUT="$checkout" -DCMAKE_BUILD_TYPE=Release \
  -DCUMETRICS_STRICT="${CUMETRICS_STRICT:-OFF}" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" \
  -DCMAKE_CUDA_COMPILER_LAUNCHER="$launcher"
