"""Many threads at once, and how many threads a call may use."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import cumetrics as cm
import numpy as np
import pytest
from cumetrics import metrics

from ..python.samples import classified
from .processes import run_script

THREADS = 8


def at_once(work):
    """`work(0)`, `work(1)` and so on, each on a thread of its own, all starting together."""
    start = threading.Barrier(THREADS)

    def begin(index):
        start.wait(60)
        return work(index)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(begin, range(THREADS)))


def test_calls_with_different_backends_and_thread_counts(backend):
    labels, scores = classified(150_000)
    classes = (scores * 5).astype(int)

    def work(index):
        place = {"backend": (backend, "auto", "cpu")[index % 3], "threads": index % 4 or None}
        held = cm.Accumulator("binary", metrics=["average_precision"], **place)
        held.update(labels, scores)
        values = [
            cm.binary(labels, scores, metrics=["eer"], **place)["eer"],
            cm.multiclass(classes, classes[::-1], metrics=["mcc"], **place)["mcc"],
            cm.regression(labels, scores, metrics=["median_ae"], **place)["median_ae"],
            metrics.roc_auc_score(labels, scores),
        ]
        cm.release_memory()
        return [*values, held.compute()["average_precision"]]

    np.testing.assert_allclose(at_once(work), [work(0)] * THREADS, rtol=0, atol=1e-12)


def test_an_error_on_one_thread_leaves_the_others_alone(backend):
    labels, scores = classified(150_000)
    spoilt = np.append(scores[1:], np.nan)

    def work(index):
        try:
            return cm.binary(labels, spoilt if index % 2 else scores, backend=backend)["roc_auc"]
        except cm.InputError as error:
            return str(error)

    assert "NaN" in work(1)
    assert at_once(work) == [work(0), work(1)] * (THREADS // 2)


def test_threads_share_an_accumulator(backend):
    labels, scores = classified(40_000)
    held = cm.Accumulator("binary", metrics=["roc_auc"], backend=backend)

    def work(index):
        for rows in np.split(np.arange(index, len(labels), THREADS), 5):
            held.update(labels[rows], scores[rows])
            held.compute()

    at_once(work)
    assert held.rows == len(labels)
    expected = cm.binary(labels, scores)["roc_auc"]
    assert held.compute()["roc_auc"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("cores", "threads"), [(1, None), (1, 64), (2, 1), (2, 64)])
def test_no_more_threads_start_than_the_mask_and_the_option_allow(cores, threads):
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    script = f"""
        import os
        os.sched_setaffinity(0, {allowed})
        import cumetrics as cm
        import numpy as np

        labels, scores = np.random.default_rng(0).random((2, 500_000))
        before = len(os.listdir("/proc/self/task"))
        cm.binary(labels < 0.5, scores, backend="cpu", threads={threads})
        started = len(os.listdir("/proc/self/task")) - before
        print(started, cm.info()["threads"])
    """
    started, available = map(int, run_script(script).split())
    assert available == min(len(allowed), cm.info()["threads"])
    assert started < min(available, threads or available)
