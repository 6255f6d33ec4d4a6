"""Which stream GPU arrays are read on, with stand-ins for their libraries."""

import contextlib
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from cumetrics._devices import Stream, on_one_stream, plain_view


class Foreign:
    """Like a JAX array, it has DLPack but does not tell its stream."""

    device = contextlib.nullcontext()

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        return f"ready on {stream}"


class CuPy(Foreign):
    pass


class Torch(Foreign):
    is_cuda, is_cpu, ndim, requires_grad, resolve_neg = True, False, 1, False, None

    def get_device(self):
        return 0

    def is_neg(self):
        return False


@pytest.fixture(autouse=True)
def libraries(monkeypatch):
    """PyTorch works on stream 70, and CuPy on 80."""
    cuda = SimpleNamespace(
        device=contextlib.nullcontext,
        get_current_stream=lambda: SimpleNamespace(ptr=80),
    )
    library = SimpleNamespace(cuda=cuda, ndarray=CuPy, to_dlpack=lambda tensor: "as it is")
    library._C = SimpleNamespace(_cuda_getCurrentRawStream=lambda device: 70)
    for name in ("torch", "cupy"):
        monkeypatch.setitem(sys.modules, name, library)


@pytest.mark.parametrize(
    ("kinds", "last", "views", "stream", "must_hold"),
    [
        ((Torch, Torch), 5, ["as it is", "as it is"], 70, False),
        ((CuPy, CuPy), 5, ["ready on 80", "ready on 80"], 80, False),
        ((CuPy, Torch), 5, ["ready on 80", "ready on 80"], 80, True),
        ((Foreign, Torch), 5, ["ready on 70", "as it is"], 70, True),
        ((Foreign,), 5, ["ready on 5"], 5, True),
        ((Foreign,), 0, ["ready on 1"], 0, True),
    ],
)
def test_arrays_meet_on_one_stream(kinds, last, views, stream, must_hold):
    host = np.zeros(1)
    given, chosen, holds = on_one_stream([host, None, *(kind() for kind in kinds)], Stream(last))
    assert (given[0] is host, given[1:]) == (True, [None, *views])
    assert (chosen.handle, holds) == (stream, must_hold)


def test_a_change_of_stream_leaves_the_short_way():
    assert [plain_view(Torch(), False, last) for last in (70, 0, None)] == ["as it is", None, None]
