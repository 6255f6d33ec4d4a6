#!/bin/bash
# Installs the package into a new venv outside the checkout, and uses it there.
# Usage: check_python.sh [sdist | checkout | git]
# "sdist", the default, installs a wheel that is built from the sdist. CUMETRICS_CUDA=ON builds the
# CUDA backend too.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
export CUMETRICS_CUDA=${CUMETRICS_CUDA:-OFF}

"${PYTHON:-python3}" -m venv "$scratch/venv"
cd "$scratch"
# Left alone, pip would choose the compiler by another name than CMake does. With that name, and with
# paths that match relative to the source, ccache has most of the objects.
export CXX=${CXX:-c++}
settings=(
  --config-settings=build-dir=build/wheel
  --config-settings=cmake.define.CUMETRICS_CUDA="$CUMETRICS_CUDA"
  --config-settings=cmake.define.CMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)"
  --config-settings=cmake.define.CUMETRICS_STRICT="${CUMETRICS_STRICT:-OFF}"
)
case ${1:-sdist} in
  sdist)
    venv/bin/pip install --quiet build
    venv/bin/python -m build --sdist --outdir . "$checkout" >/dev/null
    mkdir source && tar -xf cumetrics-*.tar.gz -C source --strip-components 1
    CCACHE_BASEDIR=$scratch/source venv/bin/pip wheel --quiet --no-deps ./source "${settings[@]}"
    rm -r source
    venv/bin/pip install --quiet cumetrics-*.whl
    ;;
  checkout)
    trap 'rm -rf "$scratch" "$checkout/build/wheel"' EXIT
    CCACHE_BASEDIR=$checkout venv/bin/pip install --quiet "$checkout" "${settings[@]}"
    ;;
  git)
    TMPDIR=$scratch CCACHE_BASEDIR=$scratch venv/bin/pip install --quiet "git+file://$checkout" "${settings[@]}"
    ;;
  *) exit 2 ;;
esac

venv/bin/cumetrics binary "$checkout/host/examples/breast_cancer.csv" \
  --label diagnosis --positive malignant --score logistic --bootstrap 200 \
  --plot figures.png --report page.html --json >report.json

venv/bin/python <<'END'
import json
import os
import re
import sys
from pathlib import Path

import cumetrics as cm

package = Path(cm.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert cm.info()["built_with_cuda"] == (os.environ["CUMETRICS_CUDA"] == "ON")
assert cm.binary([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])["roc_auc"] == 0.75

loaded = set(re.findall(r"/\S*/lib(?:hwy|tbb\.)\S*", Path("/proc/self/maps").read_text()))
assert loaded and all(Path(path).is_relative_to(package) for path in loaded), loaded

auc = json.loads(Path("report.json").read_text())["results"][0]["metrics"]["roc_auc"]
assert auc["low"] < auc["value"] < auc["high"] and round(auc["value"], 4) == 0.9953, auc
assert Path("figures.png").read_bytes().startswith(b"\x89PNG")
assert "0.9953" in Path("page.html").read_text()
print("The installed Python package works.")
END

if [[ $CUMETRICS_CUDA == ON && -z ${CUDAARCHS:-} ]]; then
  venv/bin/python "$checkout/tests/package/list_gpu_code.py" venv/lib/*/site-packages/cumetrics/_core.*.so |
    tee /dev/stderr | grep -qx "ptx_120 sm_100 sm_120 sm_75 sm_80 sm_90"
fi
