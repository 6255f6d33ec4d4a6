import os
import warnings
from functools import partial

import cumetrics as cm
import numpy as np
import pytest


@pytest.fixture(scope="session")
def gpu():
    """Skips where there is no GPU, unless CUMETRICS_REQUIRE_GPU=1 says that there must be one."""
    if problem := cm.info()["gpu_problem"]:
        if os.environ.get("CUMETRICS_REQUIRE_GPU") == "1":
            pytest.fail(f"CUMETRICS_REQUIRE_GPU=1, but {problem}", pytrace=False)
        pytest.skip(problem)


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture(scope="session")
def binary(backend):
    return partial(cm.binary, backend=backend)


@pytest.fixture(scope="session")
def multiclass(backend):
    return partial(cm.multiclass, backend=backend)


@pytest.fixture(scope="session")
def multilabel(backend):
    return partial(cm.multilabel, backend=backend)


@pytest.fixture(scope="session")
def regression(backend):
    return partial(cm.regression, backend=backend)


@pytest.fixture(scope="session")
def compare(backend):
    return partial(cm.compare, backend=backend)


@pytest.fixture(autouse=True)
def unexpected_warnings_fail():
    with warnings.catch_warnings():
        warnings.simplefilter("error", cm.UndefinedMetricWarning)
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)
