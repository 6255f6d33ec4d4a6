"""PyTorch and JAX arrays on the host, and PyTorch, CuPy and JAX arrays on a GPU."""

import os

import cumetrics as cm
import numpy as np
import pytest

from .samples import AUC, LABELS, SCORES, classified, exactly, many_classes, refused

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


@pytest.fixture(scope="module")
def jax():
    # JAX would otherwise reserve most of the GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return pytest.importorskip("jax")


@pytest.fixture(params=["torch", "cupy", "jax"])
def upload(request, gpu):
    if request.param == "torch":
        torch = request.getfixturevalue("cuda_torch")
        return lambda values: torch.tensor(values, device="cuda")
    if request.param == "cupy":
        return pytest.importorskip("cupy").asarray
    jax = request.getfixturevalue("jax")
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
    assert on_device.curve("roc")["tpr"].tolist() == exactly(on_host.curve("roc")["tpr"].tolist())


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


def accumulated(*batches, task="binary", **options):
    acc = cm.Accumulator(task, **options)
    for batch in batches:
        acc.update(*batch)
    return acc


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_an_accumulator_copies_tensors_that_require_grad(torch, tensor, dtype):
    labels, scores = map(tensor, classified(900))
    leaf = scores.to(getattr(torch, dtype)).requires_grad_()
    acc = cm.Accumulator("binary")
    for rows in (slice(0, 0), slice(0, None, 2), slice(1, None, 2)):
        own = leaf * 1
        acc.update(labels[rows], own[rows])
        own.zero_()
    assert dict(acc.compute()) == exactly(dict(cm.binary(labels, leaf)))


def check_masks(convert):
    labels, scores = many_classes(2 * 4 * 5, 3)
    labels[::7], scores = 255, scores.astype("float32")
    masks = (
        labels.reshape(2, 4, 5),
        np.moveaxis(scores.reshape(2, 4, 5, 3), -1, 1),
        np.int32([1, 3]),
    )
    acc = accumulated(map(convert, masks), task="multiclass", ignore=255)
    expected = cm.multiclass(labels, scores, ignore=255, weights=np.repeat([1, 3], 20))
    assert dict(acc.compute()) == exactly(dict(expected))


def test_masks_as_tensors(tensor):
    check_masks(tensor)


def test_masks_on_the_device(upload):
    check_masks(upload)


def test_jax_on_the_host(jax):
    with jax.default_device(jax.devices("cpu")[0]):
        check_masks(jax.numpy.asarray)
        batch = jax.numpy.asarray(LABELS, bool), jax.numpy.asarray(SCORES, "bfloat16")
        report = accumulated(batch, batch, metrics=AUC, curves=["roc"]).compute()
        assert report["roc_auc"] == cm.binary(*batch)["roc_auc"] == 5 / 8
    assert isinstance(report.curve("roc")["tpr"], np.ndarray)


def test_batches_mix_the_host_and_the_device(upload):
    labels, scores = np.int32(LABELS), np.float32(SCORES)
    batches = [(y, s) for y in (labels, upload(labels)) for s in (scores, upload(scores))]
    report = accumulated(*batches, *batches, metrics=AUC).compute()
    assert (report["roc_auc"], report.rows, report.backend) == (5 / 8, 32, "cuda")


def test_curves_come_back_on_the_device(upload):
    batch = np.int32(LABELS), upload(np.float32(SCORES))
    options = {"metrics": AUC, "curves": ["roc"]}
    for report in (cm.binary(*batch, **options), accumulated(batch, **options).compute()):
        tpr = report.curve("roc")["tpr"]
        assert (type(tpr), tpr.device) == (type(batch[1]), batch[1].device)
        assert str(tpr.dtype).endswith("float64")
        assert tpr.tolist() == [0, 0.5, 1, 1]


def test_compute_reports_a_bad_batch_on_the_device(upload):
    good = upload(np.int32(LABELS)), upload(np.float32(SCORES))
    acc = accumulated(good, good, (good[0], upload(np.float32([0, 1, np.nan, 0]))), good)
    with refused("batch 2: y_score has 1 NaN"):
        acc.compute()
    acc.reset()
    acc.update(*good)
    assert acc.compute()["roc_auc"] == 5 / 8


def check_slow_producer(labels, final, scores, stream, stall, is_idle):
    """The scores are right only between the stall and their overwriting, both on `stream`."""
    acc = cm.Accumulator("binary", metrics=AUC)
    for is_warm in (False, True):
        acc.reset()
        with stream:
            stall()
            for _ in range(3):
                scores[:] = final
                acc.update(labels, scores)
                scores[:] = 0
            # The first use of a kernel loads it, which may wait for the GPU.
            assert not (is_warm and is_idle()), "update waited for the GPU"
        assert acc.compute()["roc_auc"] == 5 / 8


def test_update_is_queued_behind_a_slow_pytorch_producer(cuda_torch):
    cuda = cuda_torch.cuda
    arrays = [cuda_torch.tensor(own, device="cuda") for own in (LABELS, SCORES, [0.0] * 4)]
    cuda.synchronize()
    stream = cuda.Stream()
    check_slow_producer(*arrays, cuda.stream(stream), lambda: cuda._sleep(10**9), stream.query)


def test_update_is_queued_behind_a_slow_cupy_producer(gpu):
    cupy = pytest.importorskip("cupy")
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin() {'
        "  for (long long start = clock64(); clock64() - start < 1000000000;) {}"
        "}",
        "spin",
    )
    arrays = [cupy.asarray(own) for own in (LABELS, SCORES, [0.0] * 4)]
    cupy.cuda.Device().synchronize()
    stream = cupy.cuda.Stream(non_blocking=True)
    check_slow_producer(*arrays, stream, lambda: spin((1,), (1,), ()), lambda: stream.done)


def test_pinned_host_memory_may_be_overwritten_at_once(cuda_torch):
    labels = cuda_torch.tensor(LABELS).pin_memory()
    scores = cuda_torch.tensor(SCORES, device="cuda")
    acc = accumulated((labels, scores), metrics=AUC)
    cuda_torch.cuda._sleep(10**9)
    acc.update(labels, scores)
    labels.zero_()
    assert acc.compute()["roc_auc"] == 5 / 8
