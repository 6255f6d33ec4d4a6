"""From a file to an answer, starting the interpreter included."""

import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness.samples import binary_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import Call, Peer, best_time, race

_PANDAS_SCRIPT = """
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score

path = sys.argv[1]
frame = pd.read_csv(path, engine="pyarrow") if path.endswith(".csv") else pd.read_parquet(path)
print(roc_auc_score(frame["label"], frame["score"]))
"""


def _python(*arguments: str | Path) -> bytes:
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE).stdout


def _our_auc(path: Path) -> float:
    options = ["--label", "label", "--score", "score", "--metrics", "roc_auc", "--json"]
    document = json.loads(_python("-m", "cumetrics", "binary", path, *options))
    return float(document["results"][0]["metrics"]["roc_auc"]["value"])


def _pandas_auc(path: Path) -> Call:
    for module in ("pandas", "sklearn"):
        importlib.import_module(module)
    return lambda: float(_python("-c", _PANDAS_SCRIPT, path))


def auc(scale: Scale) -> Iterator[Row]:
    """AUC from CSV and Parquet files of 1,000 and 10 million rows."""
    import pyarrow.csv
    import pyarrow.parquet

    writers = {"CSV": pyarrow.csv.write_csv, "Parquet": pyarrow.parquet.write_table}
    for rows in (1000, scale.rows(1e7)):
        table = pyarrow.table(list(binary_sample(rows)), names=["label", "score"])
        for name, write in writers.items():
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"predictions.{name.lower()}")
                write(table, path)
                ours = best_time(partial(_our_auc, path), scale)
                peer = Peer("pandas and scikit-learn", partial(_pandas_auc, path))
                yield from race(f"Command line AUC, {rows:,} rows of {name}", ours, [peer], scale)
