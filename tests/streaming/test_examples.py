import re
from pathlib import Path

import pytest

from .checks import run_python, torchrun

pytestmark = pytest.mark.heavy
EXAMPLES = Path(__file__).resolve().parents[2] / "host" / "examples"


def test_the_pytorch_loop():
    pytest.importorskip("torch")
    aucs = re.findall(r"epoch \d: roc_auc ([\d.]+)", run_python(EXAMPLES / "torch_loop.py"))
    assert len(aucs) == 3
    assert float(aucs[-1]) > 0.85


def test_three_processes_of_torchrun():
    pytest.importorskip("torch")
    output = torchrun(3, EXAMPLES / "torch_ranks.py")
    assert "60,000 rows" in output
    assert re.search(r"roc_auc +0\.7[56]\d+ +\[", output)


def test_the_dask_cluster():
    pytest.importorskip("distributed")
    output = run_python(EXAMPLES / "dask_cluster.py")
    assert "120,000 rows" in output
    assert re.search(r"new - old +roc_auc +0\.0[12]", output)
