"""What PyTorch, CuPy and JAX each need for their GPU arrays. None of them is imported here."""

import contextlib
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

_DLPACK_CUDA = (2, 13)
_PLAIN_DTYPES = frozenset(map(np.dtype, "?bBhHiIlLefd"))

Exporter = Callable[[NDArray[np.float64]], Any]


class Stream(NamedTuple):
    # A `cudaStream_t`; 0 is the legacy default stream.
    handle: int = 0
    # Keeps it alive.
    owner: object = None


def is_torch(values: object) -> bool:
    return hasattr(values, "resolve_neg")


def _is_cupy(values: Any) -> bool:
    cupy = sys.modules.get("cupy")
    return cupy is not None and isinstance(values, cupy.ndarray)


def on_gpu(values: Any) -> bool:
    if values is None or type(values) is np.ndarray:
        return False
    if is_torch(values):
        return bool(values.is_cuda)
    if hasattr(values, "null_count") or not hasattr(values, "__dlpack_device__"):
        return False
    return values.__dlpack_device__()[0] in _DLPACK_CUDA


def _torch_stream(tensor: Any) -> int:
    """The handle alone, without making a `Stream` object. PyTorch never destroys its streams."""
    return int(sys.modules["torch"]._C._cuda_getCurrentRawStream(tensor.get_device()))


def stream_of(values: Any) -> Stream | None:
    """The stream that a GPU array's library is working on, if it tells."""
    if is_torch(values):
        return Stream(_torch_stream(values))
    if _is_cupy(values):
        with values.device:
            stream = sys.modules["cupy"].cuda.get_current_stream()
        return Stream(stream.ptr, stream)
    return None


def _detached(tensor: Any) -> Any:
    """DLPack carries neither gradients nor a lazy negation."""
    return tensor.detach().resolve_neg() if tensor.requires_grad or tensor.is_neg() else tensor


def _torch_capsule(tensor: Any) -> object:
    """Orders no streams, and is much faster than `__dlpack__`."""
    return sys.modules["torch"].to_dlpack(_detached(tensor))


def capsule(values: Any, stream: int = 0, is_current: bool = False) -> object:
    """A DLPack capsule that `stream` may read at once. `is_current`: it is the library's own."""
    place: Any = contextlib.nullcontext()
    if is_torch(values):
        if is_current or not values.is_cuda:
            return _torch_capsule(values)
        values, place = _detached(values), sys.modules["torch"].cuda.device(values.device)
    elif not on_gpu(values):
        return values.__dlpack__()
    elif _is_cupy(values):
        place = values.device
    # Both libraries export only from their current GPU. DLPack calls the legacy stream 1.
    with place:
        return values.__dlpack__(stream=stream or 1)


def plain_view(values: Any, may_be_matrix: bool, stream: int | None) -> object | None:
    """What the core reads at once, if this is a NumPy or PyTorch array of numbers by row.

    A GPU tensor qualifies while `stream` is the current one.
    """
    is_numpy = type(values) is np.ndarray
    if not (values.dtype in _PLAIN_DTYPES if is_numpy else is_torch(values)):
        return None
    # A matrix of one row may be a vector on its side.
    if values.ndim != 1 and not (may_be_matrix and values.ndim == 2 and values.shape[0] > 1):
        return None
    if is_numpy:
        return cast(object, values)
    is_ready = values.is_cpu or (values.is_cuda and _torch_stream(values) == stream)
    return _torch_capsule(values) if is_ready else None


def on_one_stream(arrays: list[Any], last: Stream) -> tuple[list[object], Stream, bool]:
    """The arrays for the core, the stream to read them on, and whether to hold them till then.

    On the arrays' own stream, whatever later overwrites or frees them waits for the reading.
    """
    streams = {i: stream_of(own) for i, own in enumerate(arrays) if on_gpu(own)}
    stream = next(filter(None, streams.values()), last)
    current = {i for i, own in streams.items() if own and own.handle == stream.handle}
    views = [
        own if own is None or type(own) is np.ndarray else capsule(own, stream.handle, i in current)
        for i, own in enumerate(arrays)
    ]
    return views, stream, len(current) < len(streams)


def exporter(inputs: Iterable[Any]) -> Exporter | None:
    """Copies results to the first GPU array's library and device, without keeping that array."""
    values = next(filter(on_gpu, inputs), None)
    if values is None:
        return None
    if is_torch(values):
        device = values.device
        return lambda array: sys.modules["torch"].tensor(array, device=device)
    if _is_cupy(values):
        device = values.device

        def to_cupy(array: NDArray[np.float64]) -> Any:
            with device:
                return sys.modules["cupy"].asarray(array)

        return to_cupy
    jax = sys.modules.get("jax")
    if jax is None or not isinstance(values, jax.Array):
        return None
    device = next(iter(values.devices()))

    def to_jax(array: NDArray[np.float64]) -> Any:
        # By default JAX would narrow them to float32.
        with (getattr(jax, "enable_x64", None) or jax.experimental.enable_x64)(True):
            return jax.device_put(array, device)

    return to_jax
