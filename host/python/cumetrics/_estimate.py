"""One value with all that is known of it."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


class UndefinedMetricWarning(UserWarning):
    """A value or an interval is undefined, infinite or degenerate, or leaves something out."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """Everything about one metric, or one difference between two models.

    Attributes:
        value: NaN if it is undefined.
        reason: Why the value is NaN or infinite, or what an average left out.
        threshold: The operating point that the metric picked; infinity predicts no row positive.
        members: For an average over outputs, classes or matrices, the value of each.
        left_out: The outputs, classes, pairs, groups or rows that an average left out.
        low: NaN without an interval, like `high`, `standard_error` and `p_value`.
        degenerate: The interval has no width, and so does not measure the uncertainty.
        interval_reason: Why the interval is undefined or degenerate.
        replicates: The value in each bootstrap replicate, NaN where it is undefined.
        undefined_replicates: How many replicates were left out of the interval.
        p_value: For a difference; two-sided and not adjusted for multiple comparisons.
    """

    value: float
    reason: str | None = None
    threshold: float | None = None
    members: NDArray[np.float64] | None = None
    left_out: int = 0
    low: float = math.nan
    high: float = math.nan
    standard_error: float = math.nan
    degenerate: bool = False
    interval_reason: str | None = None
    replicates: NDArray[np.float64] | None = field(default=None, repr=False)
    undefined_replicates: int = 0
    p_value: float = math.nan
