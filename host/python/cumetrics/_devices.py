"""What PyTorch, CuPy and JAX each need for their GPU arrays. None of them is imported here."""

import contextlib
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_DLPACK_CUDA = (2, 13)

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
    if type(values) is np.ndarray:
        return False
    if is_torch(values):
        return bool(values.is_cuda)
    if hasattr(values, "null_count") or not hasattr(values, "__dlpack_device__"):
        return False
    return values.__dlpack_device__()[0] in _DLPACK_CUDA


def stream_of(values: Any) -> Stream | None:
    """The stream that a GPU array's library is working on, if it tells."""
    if is_torch(values):
        stream = sys.modules["torch"].cuda.current_stream(values.device)
        return Stream(stream.cuda_stream, stream)
    if _is_cupy(values):
        with values.device:
            stream = sys.modules["cupy"].cuda.get_current_stream()
        return Stream(stream.ptr, stream)
    return None


def capsule(values: Any, stream: int = 0, is_current: bool = False) -> object:
    """A DLPack capsule that `stream` may read at once. `is_current`: it is the library's own."""
    place: Any = contextlib.nullcontext()
    if is_torch(values):
        torch = sys.modules["torch"]
        if values.requires_grad or values.is_neg():
            values = values.detach().resolve_neg()
        if is_current or not values.is_cuda:
            # This takes a tenth of the time of the method.
            return torch.to_dlpack(values)
        place = torch.cuda.device(values.device)
    elif not on_gpu(values):
        return values.__dlpack__()
    elif _is_cupy(values):
        place = values.device
    # Both libraries export only from their current GPU. DLPack calls the legacy stream 1.
    with place:
        return values.__dlpack__(stream=stream or 1)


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
        with jax.enable_x64(True):
            return jax.device_put(array, device)

    return to_jax
