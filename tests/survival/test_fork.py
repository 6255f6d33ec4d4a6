"""Calls in a forked child, which has none of its parent's threads."""

import pytest

from .processes import run_script

#: With enough rows that a call shares them among threads.
PARENT = """
    import multiprocessing, os, sys, threading, traceback, warnings
    import cumetrics as cm
    import numpy as np
    from cumetrics import metrics

    warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
    rng = np.random.default_rng(0)
    labels, scores = rng.random(300_000) < 0.5, rng.random(300_000)
    threads = None if sys.argv[1] == "after" else 1

    def auc(threads=None):
        report = cm.binary(labels, scores, metrics="roc_auc", backend="cpu", threads=threads)
        return report["roc_auc"]

    expected, available = auc(threads), cm.info()["threads"]
    held = cm.Accumulator("binary", metrics=["roc_auc"], backend="cpu")
    held.update(labels[:100], scores[:100])
    if threads is None:
        held.update(labels[100:-100], scores[100:-100])
        held.compute()

    def finish():
        held.update(labels[held.rows :], scores[held.rows :])
        return held.compute()["roc_auc"]

    def check(*_):
        values = [auc(), auc(2), metrics.roc_auc_score(labels, scores), finish()]
        np.testing.assert_allclose(values, expected, rtol=1e-12)
        cm.release_memory()
        return True

    def in_child(work):
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0
            return
        work()
        sys.exit()  # Unlike os._exit, this destroys the contexts.
"""

either_time = pytest.mark.parametrize("when", ["before", "after"])


@either_time
def test_a_child_and_a_grandchild(when):
    script = """
        def child():
            check()
            if threads is None:
                assert cm.info()["threads"] == len(os.listdir("/proc/self/task")) == 1
            else:
                assert cm.info()["threads"] == available
            in_child(check)

        rows = held.rows
        in_child(child)
        assert held.rows == rows and cm.info()["threads"] == available
        check()
    """
    run_script(PARENT, script, arguments=[when])


@either_time
def test_pool_workers_send_back_their_accumulators(when):
    script = """
        def share(start):
            held.reset()
            held.update(labels[start::2], scores[start::2])
            assert abs(auc() - expected) < 1e-12
            return held

        with multiprocessing.get_context("fork").Pool(2) as pool:
            first, second = pool.map(share, range(2))
        first.merge(second)
        assert abs(first.compute()["roc_auc"] - expected) < 1e-12
        check()
    """
    run_script(PARENT, script, arguments=[when])


def test_a_fork_while_another_thread_is_in_a_call():
    script = """
        inside, forked = threading.Event(), threading.Event()

        def pause(fraction):
            inside.set()
            forked.wait()

        options = dict(metrics="roc_auc", ci=cm.Bootstrap(64), backend="cpu", progress=pause)
        other = threading.Thread(target=cm.binary, args=(labels, scores), kwargs=options)
        other.start()
        inside.wait()
        try:
            in_child(check)
        finally:
            forked.set()
        other.join()
    """
    run_script(PARENT, script, arguments=["after"])


@pytest.mark.heavy
def test_data_loader_workers():
    script = """
        from torch.utils.data import DataLoader

        options = dict(num_workers=2, multiprocessing_context="fork", timeout=60)
        assert list(DataLoader(range(2), collate_fn=check, **options)) == [True, True]
        check()
    """
    pytest.importorskip("torch")
    run_script(PARENT, script, arguments=["after"])
