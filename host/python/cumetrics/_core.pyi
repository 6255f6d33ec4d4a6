from collections.abc import Sequence
from typing import Any

_Fields = dict[str, Any]
_Results = tuple[list[_Fields], list[_Fields], list[_Fields]]

class InputError(ValueError): ...
class BackendError(RuntimeError): ...

class Context:
    def __init__(self, backend: str, threads: int) -> None: ...
    def release_memory(self) -> None: ...
    def binary(
        self,
        y_true: object,
        models: dict[str, object],
        shared: tuple[object, ...],
        curves: Sequence[str],
        positive: object,
        ignore: object,
        threshold: object,
        logits: bool,
        label_names: Sequence[str],
    ) -> _Results: ...
    def regression(
        self, y_true: object, models: dict[str, object], shared: tuple[object, ...], /
    ) -> _Results: ...

def info() -> dict[str, Any]: ...
def catalog() -> list[tuple[str, str, str, tuple[str, ...], str, str, str, bool, str]]: ...
def same_metric(a: str, b: str, /) -> bool: ...
