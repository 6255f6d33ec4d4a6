"""What importing the package does to a process."""

import pytest

from .processes import run_script


@pytest.mark.parametrize("module", ["cumetrics", "cumetrics.metrics"])
def test_importing_needs_only_numpy_and_starts_nothing(module):
    script = f"""
        import os, sys
        import numpy

        modules, threads = set(sys.modules), os.listdir("/proc/self/task")
        import {module}

        loaded = {{name.partition(".")[0] for name in sys.modules.keys() - modules}}
        assert loaded - sys.stdlib_module_names <= {{"cumetrics", "numpy"}}, loaded
        assert os.listdir("/proc/self/task") == threads
        with open("/proc/self/maps") as maps:
            assert "/libcuda.so" not in maps.read()
    """
    run_script(script)


@pytest.mark.heavy
@pytest.mark.parametrize("order", ["cumetrics, torch", "torch, cumetrics"])
def test_beside_pytorch(backend, order):
    script = f"""
        import {order}

        scores = torch.rand(300_000, device="{backend}")
        labels = scores > 0.5
        assert cumetrics.binary(labels, scores, metrics=["roc_auc"])["roc_auc"] == 1
        assert torch.equal(scores.sort().values > 0.5, labels.sort().values)
    """
    pytest.importorskip("torch")
    run_script(script)
