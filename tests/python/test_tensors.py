"""PyTorch tensors on the host, and PyTorch, CuPy and JAX arrays on a GPU."""

import os

import cumetrics as cm
import numpy as np
import pytest

from .samples import AUC, LABELS, SCORES, classified, exactly, refused

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def cuda_torch(gpu, torch):
    if not torch.cuda.is_available():
        pytest.skip("this build of PyTorch cannot use the GPU")
    return torch


@pytest.fixture(params=["cpu", "cuda"])
def tensor(request):
    torch = request.getfixturevalue("torch" if request.param == "cpu" else "cuda_torch")
    return lambda values: torch.tensor(values, device=request.param)


@pytest.fixture(params=["torch", "cupy", "jax"])
def upload(request, gpu):
    if request.param == "torch":
        torch = request.getfixturevalue("cuda_torch")
        return lambda values: torch.tensor(values, device="cuda")
    if request.param == "cupy":
        return pytest.importorskip("cupy").asarray
    # JAX would otherwise reserve most of the GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    if jax.default_backend() != "gpu":
        pytest.skip("this build of JAX cannot use the GPU")
    return jax.numpy.asarray


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32", "float64"])
def test_dtypes(torch, tensor, dtype):
    labels, scores = classified(1000)
    rounded = tensor(scores).to(getattr(torch, dtype))
    same = rounded.double().cpu().numpy()
    assert dict(cm.binary(tensor(labels).bool(), rounded)) == exactly(dict(cm.binary(labels, same)))
    assert dict(cm.regression(tensor(labels), rounded)) == exactly(
        dict(cm.regression(labels, same))
    )


def test_a_tensor_that_requires_grad_keeps_its_graph(tensor):
    leaf = tensor(SCORES).requires_grad_()
    scores = leaf / 2
    assert cm.binary(tensor(LABELS), scores, metrics=AUC)["roc_auc"] == 5 / 8
    scores.sum().backward()
    assert leaf.grad.tolist() == [0.5] * 4


def test_views(tensor, rng):
    matrix = rng.random((60, 4))
    held = tensor(matrix)
    for view in (lambda x: x[3::2, 1], lambda x: x.T, lambda x: x[5:, 2:3]):
        expected = cm.regression(view(matrix), view(matrix**2))
        assert dict(cm.regression(view(held), view(held**2))) == exactly(dict(expected))
    assert (
        cm.binary(tensor(LABELS), tensor(SCORES), weights=tensor(2).expand(4))["roc_auc"] == 5 / 8
    )


def test_a_lazily_negated_view_keeps_its_sign(tensor):
    negated = tensor([1j * score for score in SCORES]).conj().imag
    assert cm.binary(tensor(LABELS), negated)["roc_auc"] == 3 / 8


def test_a_host_tensor_is_not_copied(torch):
    labels, scores = map(torch.tensor, classified(200_000))
    with torch.profiler.profile(profile_memory=True) as profile:
        cm.binary(labels[::2], scores.requires_grad_()[::2], metrics=AUC)
    assert sum(max(0, event.cpu_memory_usage) for event in profile.events()) == 0


@pytest.mark.parametrize("dtype", ["complex64", "float8_e4m3fn"])
def test_other_dtypes_are_refused(torch, dtype):
    with refused("y_score must hold"):
        cm.binary(LABELS, torch.tensor(SCORES).to(getattr(torch, dtype)))


def test_device_arrays_are_computed_where_they_are(upload):
    labels, scores = classified(50_000)
    arrays = [
        labels.astype("int32"),
        scores.astype("float32"),
        np.arange(50_000, dtype="int32") // 7,
    ]

    def evaluate(labels, scores, cluster):
        ci = cm.Bootstrap(64, cluster=cluster)
        return cm.binary(labels, scores, weights=scores, curves=["roc"], ci=ci)

    on_device, on_host = evaluate(*map(upload, arrays)), evaluate(*arrays)
    assert on_device.backend == "cuda"
    assert dict(on_device) == exactly(dict(on_host))
    assert on_device.interval("roc_auc") == exactly(on_host.interval("roc_auc"))
    np.testing.assert_allclose(on_device.curve("roc")["tpr"], on_host.curve("roc")["tpr"], 1e-12)


def test_host_labels_go_with_device_scores(upload):
    report = cm.binary(["a", "b"] * 2, upload(np.float32(SCORES)), positive="a")
    assert (report["roc_auc"], report.backend) == (5 / 8, "cuda")


def test_a_nan_on_the_device_is_found(upload):
    with refused("y_score has 1 NaN value, the first at row 2"):
        cm.binary(upload(np.int32(LABELS)), upload(np.float32([0.1, 0.2, np.nan, 0.4])))


def test_work_queued_on_a_side_stream_is_awaited(cuda_torch):
    labels = cuda_torch.tensor(LABELS, device="cuda")
    final = cuda_torch.tensor(SCORES, device="cuda")
    scores = cuda_torch.zeros_like(final)
    cm.binary(labels, final)
    cuda_torch.cuda.synchronize()
    with cuda_torch.cuda.stream(cuda_torch.cuda.Stream()):
        cuda_torch.cuda._sleep(200_000_000)
        scores.copy_(final)
        assert cm.binary(labels, scores, metrics=AUC)["roc_auc"] == 5 / 8
