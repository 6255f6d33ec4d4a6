"""Each thread's contexts, kept so that later calls reuse their scratch memory."""

import threading

from . import _core


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.by_options: dict[tuple[str, int | None], _core.Context] = {}


_contexts = _Contexts()


def context_for(backend: str, threads: int | None) -> _core.Context:
    context = _contexts.by_options.get((backend, threads))
    if context is None:
        context = _core.Context(backend, threads)
        _contexts.by_options[backend, threads] = context
    return context


def release_memory() -> None:
    """Free the host and GPU scratch memory that this thread's calls have kept for reuse."""
    for context in _contexts.by_options.values():
        context.release_memory()
