"""Peak memory beyond the inputs."""

from collections.abc import Iterator
from functools import partial

from harness.memory import Meter, extra_bytes, host_peak
from harness.samples import binary_sample
from harness.scale import Scale
from harness.table import Row

from .bootstrap import our_interval
from .ranking import our_auc


def auc_bytes_a_row(case: str, rows: int, meter: Meter) -> Row:
    """The growth from `rows` to twice as many, which leaves out the fixed scratch."""
    once, twice = (extra_bytes(our_auc, binary_sample(n), meter) for n in (rows, 2 * rows))
    growth = (twice - once) / rows
    return Row(
        f"{case}, {rows:,} rows",
        f"{once / 1e6:.0f} MB; {growth:.1f} bytes a further row",
        target="at most 10 bytes a row",
        met=growth <= 10,
    )


def auc(scale: Scale) -> Iterator[Row]:
    """The peak memory of AUC."""
    yield auc_bytes_a_row("Memory of ROC AUC", scale.rows(1e7), host_peak)


def bootstrap(scale: Scale) -> Iterator[Row]:
    """The peak memory of 10,000 replicates of 10 million rows."""
    rows, replicates = scale.rows(1e7), 10_000
    peak = extra_bytes(partial(our_interval, replicates=replicates), binary_sample(rows))
    yield Row(
        f"Memory of bootstrap AUC, {rows:,} rows x {replicates:,}",
        f"{peak / 1e6:.0f} MB",
        target="under 500 MB",
        met=peak < 500e6,
    )
