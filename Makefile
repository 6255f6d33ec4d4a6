.DEFAULT_GOAL := help
# Targets share build directories; each runs its own work in parallel.
.NOTPARALLEL:

PYTHON ?= python3
JOBS ?= $(shell nproc)
CUMETRICS_STRICT ?= OFF
CLANG_FORMAT ?= clang-format-14
# Older versions also check the system headers, which takes several times as long.
CLANG_TIDY ?= clang-tidy-22
RESULTS ?= build/gpu-check.md

export PYTHON CUMETRICS_STRICT
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CTEST_PARALLEL_LEVEL := $(JOBS)
# With relative paths, every clone and build directory shares the user's cache.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

bin := .venv/bin
require := scripts/require_packages.sh
ctest := ctest --output-on-failure --no-tests=error --test-dir
cpp_files = $(sort $(shell find bench host kernels tests -regextype posix-extended \
  -regex '.*(\.(cpp|cu|cuh|h|hpp)|/cuda/ptx)'))
typed_python := bench host/examples host/python scripts tests/emulator/overlay.py

.PHONY: help demo build test test-heavy test-huge test-emulated test-package lint format bench \
  bench-features gpu-deps gpu-check clean system-packages extension configure-release \
  configure-address configure-thread

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-16s%s\n", $$1, $$2}'

demo: extension ## Report on a real model's predictions, then time 10 million rows
	$(bin)/cumetrics binary host/examples/breast_cancer.csv \
	  --label diagnosis --positive malignant --score logistic,forest --bootstrap 2000
	@$(bin)/python scripts/time_backends.py

build: configure-release ## Build the library, the Python extension, the tests and the benchmarks
	cmake --build build/release

test: .venv/has-test build ## Run the C++ and Python tests
	$(ctest) build/release
	$(bin)/pytest -m "not heavy"

test-heavy: .venv/has-test .venv/has-heavy extension ## Run the tests that need PyTorch, Dask or a browser
	@$(require) chromium:chromium fonts-noto-cjk
	$(bin)/pytest -m heavy

test-huge: configure-release ## Run the tests of billions of rows
	cmake --build build/release --target cumetrics_huge_tests
	build/release/tests/cumetrics_huge_tests

test-emulated: configure-address configure-thread ## Run the CUDA sources on the CPU, sanitized
	cmake --build build/address
	$(ctest) build/address
	cmake --build build/thread
	$(ctest) build/thread

test-package: configure-release ## Install the Python and CMake packages elsewhere, and use them
	tests/package/check_python.sh
	cmake --build build/release --target cumetrics
	tests/package/check_cmake.sh build/release

lint: .venv/has-lint configure-release configure-address ## Check formatting, lint and types
	@$(require) $(CLANG_FORMAT):$(CLANG_FORMAT) $(CLANG_TIDY):$(CLANG_TIDY)
	@$(CLANG_FORMAT) --dry-run -Werror $(cpp_files)
	$(bin)/ruff check
	$(bin)/ruff format --check
	$(bin)/mypy $(typed_python)
	cmake --build build/address --target cumetrics_emulator_overlay
	@$(bin)/python scripts/tidy.py --clang-tidy $(CLANG_TIDY) --jobs $(JOBS) \
	  --build build/release --build build/address $(or $(FILES),$(filter %.cpp %.cu,$(cpp_files)))

format: .venv/has-lint ## Format all code and sort the imports
	@$(require) $(CLANG_FORMAT):$(CLANG_FORMAT)
	@$(CLANG_FORMAT) -i $(cpp_files)
	$(bin)/ruff check --select I --fix
	$(bin)/ruff format

bench: .venv/has-peers extension ## Time every metric family beside the fastest peer
	cmake --build build/release --target cumetrics_time
	$(bin)/python bench/matrix.py --chart build/speed.png

bench-features: .venv/has-peers extension ## Time each backend, and each feature's own cases
	cmake --build build/release --target cumetrics_bench
	build/release/bench/cumetrics_bench
	$(bin)/python bench/compare.py

gpu-deps: ## Unpack into .offline what gpu-check needs on a machine with no network
	scripts/unpack_offline.sh .offline

gpu-check: ## Build, test, sanitize and time on a GPU, with no network, into one results file
	scripts/gpu_check.sh $(RESULTS)

clean: ## Remove what was built
	rm -rf build host/python/cumetrics/*.so

# pip compiles the modules that it installs. Where Python may not, each start would compile them again.
extension: configure-release
	cmake --build build/release --target _core
	@$(bin)/python -m compileall -q host/python

configure-release: .venv/has-build
configure-release configure-address configure-thread: configure-%: system-packages
	@$(if $(filter-out release,$*),$(require) libboost-context-dev)
	@scripts/configure.sh $*

system-packages:
	@$(require) g++:$(CXX) cmake:cmake ninja-build:ninja libhwy-dev libtbb-dev libgtest-dev \
	  libbenchmark-dev $$(scripts/missing_python.sh)

$(bin)/python: | system-packages
	$(PYTHON) -m venv .venv

# Installs one of the extras, and the package itself without its extension, which CMake builds.
.venv/has-%: pyproject.toml | $(bin)/python
	@echo "Installing cumetrics[$*] into .venv"
	@$(bin)/python -m pip install --quiet --editable ".[$*]" --config-settings=wheel.cmake=false
	@touch $@
