from ..python.conftest import backend, gpu, unexpected_warnings_fail

__all__ = ["backend", "gpu", "unexpected_warnings_fail"]
