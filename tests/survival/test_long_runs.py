"""A process that goes on: after Ctrl-C, and for many epochs."""

from .processes import run_script

PRELUDE = """
    import os, signal, sys, threading, warnings
    import cumetrics as cm
    import numpy as np

    backend = sys.argv[1]
    rng = np.random.default_rng(0)
    labels, scores = rng.random(20_000) < 0.5, rng.random(20_000)
"""


def test_ctrl_c_leaves_an_accumulator_usable(backend):
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        options = dict(metrics=["roc_auc"], ci=cm.Bootstrap(64), backend=backend)
        held = cm.Accumulator("binary", **options)
        held.update(labels[:-100], scores[:-100])
        try:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            held.compute(ci=cm.Bootstrap(10**7))
            sys.exit("the bootstrap was not interrupted")
        except KeyboardInterrupt:
            pass

        # From another thread, to which a lock that was left held would matter.
        other = threading.Thread(target=held.update, args=(labels[-100:], scores[-100:]))
        other.start()
        other.join()
        found, expected = held.compute(), cm.binary(labels, scores, **options)
        assert found.rows == len(labels)
        np.testing.assert_allclose(found.interval("roc_auc"), expected.interval("roc_auc"), 1e-12)
    """
    run_script(PRELUDE, script, arguments=[backend])


def test_memory_is_flat_over_ten_thousand_epochs(backend):
    script = """
        from contextlib import suppress
        from cumetrics import metrics

        def resident_bytes():
            with open("/proc/self/statm") as sizes:
                return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

        options = dict(metrics=["roc_auc", "f1"], backend=backend)
        kept = cm.Accumulator("binary", **options)

        def epoch(number):
            y_true, y_score = labels[: 50 + number % 97], scores[: 50 + number % 97]
            fresh = cm.Accumulator("binary", **options)
            for held in (kept, fresh):
                held.update(y_true, y_score)
            with suppress(cm.InputError):
                kept.update(y_true, y_score, -y_score)
            kept.merge(fresh)
            kept.compute().to_dict()
            kept.reset()
            cm.regression(y_true, y_score, metrics=["median_ae"], backend=backend)
            metrics.roc_curve(y_true, y_score)

        for number in range(10_000):
            epoch(number)
            if number == 1000:
                settled = resident_bytes(), sys.getallocatedblocks()
        print(resident_bytes() - settled[0], sys.getallocatedblocks() - settled[1])
    """
    grown_bytes, grown_objects = map(int, run_script(PRELUDE, script, arguments=[backend]).split())
    # One object, or 120 bytes, lost in each epoch would exceed these.
    assert grown_objects < 4000
    assert grown_bytes < 2**20
