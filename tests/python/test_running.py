"""Progress, interruption, threads and processes."""

import io
import itertools
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cumetrics as cm
import pytest

from .samples import AUC, LABELS, SCORES, classified

PRELUDE = """
import multiprocessing, signal, sys
import numpy as np
import cumetrics as cm

rng = np.random.default_rng(0)
labels, scores = rng.random(500_000) < 0.5, rng.random(500_000)
"""


def test_progress_rises_to_one(compare):
    labels, scores = classified(500)
    seen = []
    models = {"a": scores, "b": scores.round(1)}
    compare("binary", labels, models, metrics=AUC, ci=cm.Bootstrap(10_000), progress=seen.append)
    assert len(seen) > 2 and seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)


def test_an_exception_from_the_callback_stops_the_run(binary):
    with pytest.raises(ZeroDivisionError):
        binary(*classified(500), ci=cm.Bootstrap(10**6), progress=lambda fraction: fraction / 0)
    assert binary(LABELS, SCORES)["roc_auc"] == 5 / 8


def test_the_callback_may_evaluate(binary):
    def run(progress):
        return binary(*classified(500), metrics=AUC, ci=cm.Bootstrap(5000), progress=progress)

    nested = run(lambda _: binary(*classified(900), metrics=AUC, ci=cm.Bootstrap(64)))
    assert nested.to_dict() == run(False).to_dict()


@pytest.mark.parametrize(
    ("terminal", "progress", "seconds_a_step", "drawn"),
    [
        (True, None, 1, True),
        (True, None, 0, False),
        (True, False, 1, False),
        (False, None, 1, False),
        (False, True, 1, True),
    ],
)
def test_the_bar(monkeypatch, terminal, progress, seconds_a_step, drawn):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    clock = SimpleNamespace(monotonic=itertools.count(0, seconds_a_step).__next__)
    monkeypatch.setattr("cumetrics._progress.time", clock)
    cm.binary(*classified(100), metrics=AUC, ci=cm.Bootstrap(100), progress=progress)
    if drawn:
        *_, full, cleared, end = stream.getvalue().split("\r")
        assert "100%" in full
        assert (cleared, end) == (" " * len(full.rstrip()), "")
    else:
        assert stream.getvalue() == ""


@pytest.mark.parametrize("resampling", ["poisson", "multinomial"])
def test_ctrl_c_stops_a_bootstrap_within_a_second(backend, resampling):
    script = f"""{PRELUDE}
signal.signal(signal.SIGINT, signal.default_int_handler)
options = dict(metrics=["roc_auc"], backend="{backend}")
before = cm.binary(labels, scores, **options)
try:
    print("started", flush=True)
    cm.binary(labels, scores, ci=cm.Bootstrap(10**7, resampling="{resampling}"), **options)
except KeyboardInterrupt:
    print("stopped", flush=True)
assert cm.binary(labels, scores, **options) == before
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        watchdog = threading.Timer(60, child.kill)
        watchdog.start()
        try:
            assert child.stdout.readline() == b"started\n"
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            sent = time.monotonic()
            assert child.stdout.readline() == b"stopped\n"
            assert time.monotonic() - sent < 1
            assert child.wait() == 0
        finally:
            watchdog.cancel()
            child.kill()


def test_other_threads_run_during_a_call(binary):
    labels, scores = classified(1_000_000)
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    other.start()
    interval = sys.getswitchinterval()
    # Now the other thread gets the GIL only if this one gives it up.
    sys.setswitchinterval(100)
    try:
        go.set()
        ran_meanwhile = any(binary(labels, scores) and ran.is_set() for _ in range(20))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert ran_meanwhile


def test_calls_from_several_threads(binary):
    def evaluate(seed):
        ci = cm.Bootstrap(64, seed=seed)
        return binary(*classified(20_000 + seed, seed), ci=ci).to_dict()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(evaluate, range(12))) == list(map(evaluate, range(12)))


def test_a_forked_child_can_evaluate():
    script = f"""{PRELUDE}
def evaluate():
    return cm.binary(labels, scores, ci=cm.Bootstrap(64), metrics="eer", backend="cpu").to_dict()

before = evaluate()
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = [pool.apply_async(evaluate) for _ in range(2)]
    assert [result.get(30) for result in results] == [before] * 2
assert evaluate() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=90)


def test_importing_loads_no_optional_package():
    script = f"""{PRELUDE}
cm.binary(labels, scores)
assert not sys.modules.keys() & {{"pandas", "pyarrow", "scipy", "sklearn", "torch"}}
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
