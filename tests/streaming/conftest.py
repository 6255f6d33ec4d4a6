from ..python.conftest import gpu, rng, unexpected_warnings_fail

__all__ = ["gpu", "rng", "unexpected_warnings_fail"]
