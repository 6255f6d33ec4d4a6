#!/bin/bash
# Builds, tests, sanitizes and times the CUDA backend, using no network and installing nothing.
# Every stage runs whatever became of the earlier ones. The time limits, with the test stages side
# by side, add up to under 8 minutes and suit 16 cores.
# Usage: gpu_check.sh RESULTS_FILE
set -uo pipefail

results=$1
python=$(command -v "${PYTHON:-python3}")
build=build/offline
logs=$build/logs
sanitizer_shards=3
stages=()

export CUMETRICS_REQUIRE_GPU=1 PYTHONUNBUFFERED=1
export PYTHONPATH=$PWD/host/python${PYTHONPATH:+:$PYTHONPATH}
# JAX would otherwise take three quarters of the card from the stages beside it.
export XLA_PYTHON_CLIENT_PREALLOCATE=false
for libraries in "$PWD"/.offline/usr/lib/*-linux-gnu; do
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done

run_stage() {
  local name=$1 limit=$2 began=$SECONDS outcome
  timeout --kill-after=3 "$limit" "${@:3}" >"$logs/$name.log" 2>&1 </dev/null
  case $? in
    0) outcome=passed ;;
    124) outcome="**timed out**" ;;
    *) outcome="**failed** (status $?)" ;;
  esac
  echo "| $name | $outcome | $((SECONDS - began)) s |" | tee "$logs/$name.row"
}

# Usage: start NAME SECONDS COMMAND...
start() {
  stages+=("$1")
  run_stage "$@" &
}

# The results are rewritten each time, so that a run cut short leaves what it had.
finish() {
  wait
  {
    echo "# GPU check: $card"
    printf '\n%s, %s cores, %s.\n' "$(date -u +%F)" "$(nproc)" "$(nvcc --version | grep release)"
    printf '\n| Stage | Outcome | Time |\n|---|---|--:|\n'
    for name in "${stages[@]}"; do cat "$logs/$name.row"; done
    for name in "${stages[@]}"; do
      printf '\n## %s\n\n```\n%s\n```\n' "$name" "$(abridge "$logs/$name.log")"
    done
  } >"$results"
}

abridge() {
  if (($(wc -l <"$1") <= 400)); then
    cat "$1"
  else
    head -n 200 "$1" && echo "[...]" && tail -n 200 "$1"
  fi
}

rm -rf "$logs"
mkdir -p "$logs" "$(dirname "$results")"
card=$(nvidia-smi --query-gpu=name,memory.total,driver_version --format=csv,noheader 2>/dev/null) ||
  card="no GPU"

start configure 25 scripts/configure.sh offline -DPython_EXECUTABLE="$python"
finish
start build 130 cmake --build "$build" -- -k 0
finish

start info 30 "$python" -m cumetrics info
start cpp-tests 170 ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel 4
start python-tests 170 "$python" -m pytest -q
for tool in memcheck racecheck; do
  for ((shard = 0; shard < sanitizer_shards; ++shard)); do
    start "$tool-$shard" 170 \
      env CUMETRICS_SMALL_TESTS=1 GTEST_TOTAL_SHARDS=$sanitizer_shards GTEST_SHARD_INDEX=$shard \
      compute-sanitizer --tool "$tool" --error-exitcode 1 --print-limit 20 \
      "$build/tests/cumetrics_tests" --gtest_brief=1 --gtest_filter='*/cuda_*'
  done
done
finish

start benchmarks 30 "$build/bench/cumetrics_bench" --benchmark_filter='/(cpu|cuda)' \
  --benchmark_min_time=0.1
finish
start peers 105 "$python" bench/compare.py cuda-{ranking,sums,upload,bootstrap,update,memory}
finish

echo "The results are in $results"
! grep -qv '| passed |' "$logs"/*.row
