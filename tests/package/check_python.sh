#!/bin/bash
# Installs the package without CUDA into a new venv outside the checkout, and uses it there.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
# As deep in the checkout as the other build directories, so that ccache has most of its objects.
build=$checkout/build/wheel
trap 'rm -rf "$scratch" "$build"' EXIT
unset PYTHONPATH

"${PYTHON:-python3}" -m venv "$scratch/venv"
cd "$scratch"
# Left alone, pip would choose the compiler by another name than CMake does, and miss the cache.
CXX=${CXX:-c++} venv/bin/pip install --quiet "$checkout" \
  --config-settings=build-dir="$build" \
  --config-settings=cmake.define.CUMETRICS_CUDA=OFF \
  --config-settings=cmake.define.CUMETRICS_STRICT="${CUMETRICS_STRICT:-OFF}" \
  --config-settings=cmake.define.CMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)"

venv/bin/cumetrics binary "$checkout/host/examples/breast_cancer.csv" \
  --label diagnosis --positive malignant --score logistic --bootstrap 200 --json >report.json

venv/bin/python <<'EOF'
import json
import sys
from pathlib import Path

import cumetrics as cm

package = Path(cm.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert not cm.info()["built_with_cuda"]
assert cm.binary([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])["roc_auc"] == 0.75

auc = json.loads(Path("report.json").read_text())["results"][0]["metrics"]["roc_auc"]
assert auc["low"] < auc["value"] < auc["high"] and round(auc["value"], 4) == 0.9953, auc
print("The installed Python package works.")
EOF
