"""From a file to an answer, starting the interpreter included."""

import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cumetrics as cm
import numpy as np
from harness.memory import command_line_peak
from harness.samples import binary_sample
from harness.scale import Scale
from harness.table import Row, duration
from harness.timing import Call, Peer, Timing, best_time, cost, race

_RANKING = ["roc_auc", "average_precision"]
#: For each format: the least speed-up over pandas and scikit-learn, and the reader's script.
_FORMATS = {
    "CSV": (8, "import sys, pyarrow.csv as c; c.read_csv(sys.argv[1])"),
    "Parquet": (10, "import sys, pyarrow.parquet as p; p.ParquetFile(sys.argv[1]).read()"),
}
_SMALL_SECONDS = 0.4
_PANDAS_SCRIPT = """
import sys
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

path = sys.argv[1]
frame = pd.read_csv(path, engine="pyarrow") if path.endswith(".csv") else pd.read_parquet(path)
print([float(f(frame["label"], frame["score"])) for f in (roc_auc_score, average_precision_score)])
"""


def auc(scale: Scale) -> Iterator[Row]:
    """AUC and AP from CSV and Parquet files: time, and peak memory as the file grows."""
    for form in _FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"predictions.{form.lower()}")
            yield _small(form, path, scale)
            yield from _large(form, path, scale)
            yield from _memory(form, path, scale)


def _small(form: str, path: Path, scale: Scale) -> Row:
    _write(path, 1000)
    seconds = best_time(partial(_ours, path), scale).seconds
    return Row(
        f"Command line, 1,000 rows of {form}",
        duration(seconds),
        target=f"under {_SMALL_SECONDS} s",
        met=seconds < _SMALL_SECONDS,
    )


def _large(form: str, path: Path, scale: Scale) -> Iterator[Row]:
    rows, (at_least, reader) = scale.rows(1e7), _FORMATS[form]
    _write(path, rows)
    case = f"Command line AUC and AP, {rows:,} rows of {form}"
    ours = best_time(partial(_ours, path), scale)
    peer = Peer("pandas and scikit-learn", partial(_pandas, path), at_least)
    yield from race(case, ours, [peer], scale)

    labels, scores = binary_sample(rows)
    as_read = scores.astype(np.float64) if form == "CSV" else scores
    compute = best_time(lambda: cm.binary(labels, as_read, metrics=_RANKING), scale)
    read = best_time(partial(_python, "-c", reader, path), scale)
    both = Timing(read.seconds + compute.seconds, None)
    yield cost(case, ours, "PyArrow alone, plus our call on arrays", both, at_most=1.3)


def _memory(form: str, path: Path, scale: Scale) -> Iterator[Row]:
    """The state of F1 is constant, and that of the ranking metrics grows with the rows."""
    for copies in (1, 4):
        rows = scale.rows(1e7)
        _write(path, rows, copies)
        for name, metrics in {"F1": ["f1"], "AUC and AP": _RANKING}.items():
            yield Row(
                f"Command line peak memory, {name}, {rows * copies:,} rows of {form}",
                f"{command_line_peak(_command(path, metrics)) / 1e6:,.0f} MB",
                "the file's size",
                f"{path.stat().st_size / 1e6:,.0f} MB",
            )


def _write(path: Path, rows: int, copies: int = 1) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    table = pyarrow.table(list(binary_sample(rows)), names=["label", "score"])
    write = pyarrow.csv.write_csv if path.suffix == ".csv" else pyarrow.parquet.write_table
    write(pyarrow.concat_tables([table] * copies), path)


def _python(*arguments: str | Path) -> bytes:
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE).stdout


def _command(path: Path, metrics: list[str]) -> list[str]:
    columns = ["--label", "label", "--score", "score"]
    return ["binary", str(path), *columns, "--metrics", ",".join(metrics), "--json"]


def _ours(path: Path) -> list[float]:
    (result,) = json.loads(_python("-m", "cumetrics", *_command(path, _RANKING)))["results"]
    return [result["metrics"][name]["value"] for name in _RANKING]


def _pandas(path: Path) -> Call:
    for module in ("pandas", "sklearn"):
        importlib.import_module(module)
    return lambda: json.loads(_python("-c", _PANDAS_SCRIPT, path))
