"""Input beyond a limit in docs/limits.md is refused before memory is taken for it."""

import gzip
import re

import pytest

from .processes import run_script

#: Allows 1 GiB beyond what the loaded libraries have taken.
CAPPED = """
    import resource, sys
    import cumetrics as cm
    import numpy as np

    def cap_memory():
        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[5]) * resource.getpagesize() + 2**30
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))

    def ones(*shape):
        return np.broadcast_to(np.float32(1), shape)

    cpu = dict(backend="cpu", threads=2)
    ids = np.arange(100_001)
"""

CASES = {
    "slices": ("cm.regression(ids, ids, by=ids, **cpu)", "limit is 100000 slices"),
    "text slices": ("cm.regression(ids, ids, by=ids.astype(str), **cpu)", "limit is 100000 slices"),
    "accumulated slices": (
        "held = cm.Accumulator('regression', **cpu); held.update(ids, ids, by=ids); held.compute()",
        "limit is 100000 slices",
    ),
    "classes": (
        "many = np.arange(10**7 + 1, dtype=np.int32); cm.multiclass(many, many * 0, **cpu)",
        "limit is 10000000",
    ),
    "classes x slices": (
        "cm.multiclass(ids, ids, by=ids % 10_000, **cpu)",
        "limit on their product is 10000000",
    ),
    "score columns": ("cm.multiclass([0, 1], ones(2, 10**9), **cpu)", "10000000 columns"),
    "labels": ("cm.multilabel(ones(2, 10**9), ones(2, 10**9), **cpu)", "10000000 columns"),
    "outputs": ("cm.regression(ones(2, 10**9), ones(2, 10**9), **cpu)", "10000000 columns"),
    "accumulated columns": (
        "cm.Accumulator('multiclass', **cpu).update([0, 1], ones(2, 10**9))",
        "10000000 columns",
    ),
    "confusion matrix": (
        "cm.multiclass(ids[:16_385], ids[:16_385], confusion_matrix=True, **cpu)",
        "limit is 2 GiB",
    ),
    "replicates": (
        "cm.regression(ids, ids, ci=cm.Bootstrap(10**7 + 1), **cpu)",
        "from 1 to 10000000",
    ),
    "replicates x values": (
        "cm.regression(ids, ids, by=ids % 51, metrics='mse', ci=cm.Bootstrap(10**7), **cpu)",
        "limit of 500000000",
    ),
    "bins": ("cm.binary([0, 1], [0, 1], metrics='ece@1e9', **cpu)", "1,?000"),
}


@pytest.mark.parametrize(("call", "message"), CASES.values(), ids=CASES)
def test_the_library(call, message):
    script = f"""
        cap_memory()
        try:
            {call}
        except cm.InputError as error:
            print(error)
    """
    assert re.search(message, run_script(CAPPED, script))


@pytest.mark.parametrize(
    ("name", "start"),
    [("header.csv.gz", b""), ("row.csv.gz", b"y,s\n1,0."), ("row.jsonl.gz", b'{"y": 1, "s": 0.')],
)
def test_a_line_of_four_gibibytes(tmp_path, name, start):
    path = tmp_path / name
    path.write_bytes(gzip.compress(start) + gzip.compress(b"1" * 2**22) * 2**10)
    script = """
        import pyarrow
        from cumetrics.cli import main

        cap_memory()
        sys.stderr = sys.stdout
        assert main(["binary", sys.argv[1], "--label", "y", "--score", "s", "--threads", "2"]) == 2
    """
    assert "longer than the limit of 8 MiB" in run_script(CAPPED, script, arguments=[path])
