"""Runs clang-tidy on each file, with the flags of the first build that compiles it as C++.

The emulator's build is how .cu files get such flags.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Warnings are the compiler's job, and one Highway target shows all the code.
EXTRA_FLAGS = ["-w", "-DHWY_COMPILE_ONLY_STATIC"]


def cpp_sources(build: Path) -> set[Path]:
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"]).resolve() for entry in entries if " -x cu " not in entry["command"]}


def build_for(source: Path, builds: dict[Path, set[Path]]) -> Path:
    """For a file that no build compiles, clang-tidy borrows the flags of a neighbour."""
    exact = [build for build, sources in builds.items() if source in sources]
    near = [b for b, sources in builds.items() if any(s.parent == source.parent for s in sources)]
    return (*exact, *near, *builds)[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", default="clang-tidy")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--build", type=Path, action="append", required=True)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()
    builds = {build: cpp_sources(build) for build in arguments.build}
    # The sanitizers' headers come with the compiler, not with clang-tidy.
    compiler_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True)
    flags = [*EXTRA_FLAGS, f"-idirafter{compiler_headers.strip()}"]
    command = [arguments.clang_tidy, "--quiet", *(f"--extra-arg={flag}" for flag in flags)]

    def check(source: Path) -> subprocess.CompletedProcess[str]:
        build = build_for(source.resolve(), builds)
        return subprocess.run([*command, "-p", build, source], capture_output=True, text=True)

    failures = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for result in pool.map(check, arguments.sources):
            if result.returncode:
                failures += 1
                print(result.stdout or result.stderr, flush=True)
    print(f"clang-tidy: {failures} of {len(arguments.sources)} files have findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
