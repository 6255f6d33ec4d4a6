"""What test_torch.py runs on three ranks. Each check names itself once it has passed on all."""

import warnings

import cumetrics as cm
import numpy as np
import pytest
import torch
import torch.distributed as dist
from checks import assert_same, filled
from cumetrics.torch import Metric, compute

RNG = np.random.default_rng(0)
LABELS = RNG.random(30_000) < 0.3
SCORES = (0.8 * RNG.random(30_000) + 0.2 * LABELS).astype("f4")
SHARDS = [slice(0, 0), slice(0, 777), slice(777, None)]


def uneven_shards(rank):
    own = [(torch.tensor(LABELS[SHARDS[rank]]), torch.tensor(SCORES[SHARDS[rank]]))] * (rank > 0)
    for options in (
        {"metrics": ["f1", "log_loss"]},
        {"ci": cm.DeLong()},
        {"ci": cm.Bootstrap(50, resampling="poisson"), "curves": ["roc"]},
    ):
        report, expected = (
            compute(filled("binary", *own, **options)),
            cm.binary(LABELS, SCORES, **options),
        )
        assert_same(report, expected)
    np.testing.assert_array_equal(report.curve("roc")["tpr"], expected.curve("roc")["tpr"])


def a_group_of_some_ranks(rank):
    group = dist.new_group([1, 2])
    acc = filled("binary", (LABELS[SHARDS[rank]], SCORES[SHARDS[rank]]))
    if rank == 0:
        with pytest.raises(cm.InputError, match="not a member"):
            compute(acc, group)
    else:
        assert_same(compute(acc, group), cm.binary(LABELS, SCORES))


def other_options_on_one_rank(rank):
    with pytest.raises(cm.InputError, match="rank 2: the accumulators differ in logits"):
        compute(cm.Accumulator("binary", logits=rank == 2))


def a_metric_with_an_idle_rank(rank):
    metric = Metric("binary", "roc_auc")
    for repeats in (1, 2):
        if rank == 2 or (rank, repeats) == (1, 1):
            metric.update(SCORES[SHARDS[rank]], LABELS[SHARDS[rank]])
        rows = np.r_[0:30_000, 777 : 30_000 * (repeats - 1)]
        assert metric.compute().item() == cm.binary(LABELS[rows], SCORES[rows])["roc_auc"]


def a_metric_with_a_bad_batch_on_one_rank(rank):
    metric = Metric("binary", "roc_auc")
    assert metric([0.2, 0.7], [0, 1]) == 1
    assert metric([0.2, np.nan if rank == 1 else 0.7], [0, 1]).isnan() == (rank == 1)
    for _ in range(2):
        with pytest.raises(cm.InputError, match=r"^rank 1: batch 1: y_score has 1 NaN"):
            metric.compute()
    metric.reset()
    metric.update([0.2, 0.7], [0, 1])
    assert metric.compute() == 1


def metrics_that_sync_on_each_step_or_never(rank):
    batch = [rank, rank + 0.5], [0, 1]
    metric = Metric("binary", "roc_auc", dist_sync_on_step=True)
    assert metric(*batch).item() == pytest.approx(6 / 9)
    alone = Metric("binary", "roc_auc", sync_on_compute=False)
    if rank == 1:
        alone.update(*batch)
        assert alone.compute() == 1


if __name__ == "__main__":
    dist.init_process_group("gloo")
    warnings.simplefilter("error", UserWarning)
    for check in (
        uneven_shards,
        a_group_of_some_ranks,
        other_options_on_one_rank,
        a_metric_with_an_idle_rank,
        a_metric_with_a_bad_batch_on_one_rank,
        metrics_that_sync_on_each_step_or_never,
    ):
        check(dist.get_rank())
        dist.barrier()
        if dist.get_rank() == 0:
            print(check.__name__)
    dist.destroy_process_group()
