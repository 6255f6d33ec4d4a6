"""Compares two models on a partitioned data set, with intervals, on a local Dask cluster."""

import cumetrics as cm
import cumetrics.dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster


def partition(number: int) -> pd.DataFrame:
    """Stands in for a file of `dd.read_parquet`."""
    rng = np.random.default_rng(number)
    clicked = rng.random(10_000) < 0.3
    old, new = rng.standard_normal((2, 10_000)) + np.outer([1.0, 1.1], clicked)
    return pd.DataFrame({"clicked": clicked, "old": old, "new": new})


def main() -> None:
    frame = dd.from_map(partition, range(12))
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # Even without a dashboard, the scheduler has an HTTP server.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster),
    ):
        both = cumetrics.dask.evaluate(
            "binary",
            frame,
            label="clicked",
            score=["new", "old"],
            metrics=["roc_auc", "average_precision"],
            ci=cm.Bootstrap(200, resampling="poisson"),
        )
    print(both)


if __name__ == "__main__":
    main()
