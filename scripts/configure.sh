#!/bin/bash
# Configures a CMake preset, with ccache if there is one.
# Usage: configure.sh PRESET [CMAKE_OPTION...]
set -euo pipefail

launcher=$(command -v ccache || true)
cmake --preset "$@" --log-level=WARNING --no-warn-unused-cli \
  -DCUMETRICS_STRICT="${CUMETRICS_STRICT:-OFF}" \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" -DCMAKE_CUDA_COMPILER_LAUNCHER="$launcher" >/dev/null
