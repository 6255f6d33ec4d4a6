"""The ways to get a confidence interval."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Intervals from resampling the rows, or whole clusters of rows.

    `resampling="auto"` is multinomial below 100,000 rows or clusters and when stratified, and
    Poisson otherwise. `cluster` holds one id a row, numbers or text. One input and seed give the
    same resamples on every backend and with any number of threads.
    """

    replicates: int = 2000
    level: float = 0.95
    method: Literal["bca", "percentile", "basic"] = "bca"
    resampling: Literal["auto", "multinomial", "poisson"] = "auto"
    stratified: bool = False
    cluster: object = None
    seed: int = 0


@dataclass(frozen=True)
class DeLong:
    """The analytic interval for `roc_auc` and `rank_loss`, on equally weighted rows."""

    level: float = 0.95
