"""Whether a call has scikit-learn's outcome: its result or exception, and its warnings."""

import itertools
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import cumetrics.metrics
import numpy as np
import sklearn.metrics


def grid(**choices: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*choices.values()):
        yield dict(zip(choices, values, strict=True))


def outcome(function: Any, *arguments: Any, **options: Any) -> tuple[Any, set[type[Warning]]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **options)
        except Exception as error:
            result = error
    return result, {warning.category for warning in caught}


def assert_same(ours: Any, theirs: Any, tolerance: float = 1e-10) -> None:
    if isinstance(theirs, Exception):
        # Input that scikit-learn does not check fails inside NumPy, with whatever error.
        unchecked = isinstance(theirs, IndexError) or "Axis must be specified" in str(theirs)
        expected = ValueError if unchecked else type(theirs)
        assert isinstance(ours, expected), f"{ours!r} in place of {theirs!r}"
    elif isinstance(ours, Exception):
        raise ours
    elif isinstance(theirs, dict):
        assert list(ours) == list(theirs)
        assert_same(tuple(ours.values()), tuple(theirs.values()), tolerance)
    elif isinstance(theirs, tuple):
        assert isinstance(ours, tuple)
        for own, other in zip(ours, theirs, strict=True):
            assert_same(own, other, tolerance)
    elif theirs is None or isinstance(theirs, str):
        assert ours == theirs
    else:
        if isinstance(theirs, np.ndarray):
            assert (type(ours), ours.shape, ours.dtype) == (np.ndarray, theirs.shape, theirs.dtype)
            assert ours.flags.writeable
        else:
            assert isinstance(ours, float | type(theirs))
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def agree(name: str, *arguments: Any, tolerance: float = 1e-10, **options: Any) -> Any:
    """Returns our result or exception."""
    theirs, their_warnings = outcome(getattr(sklearn.metrics, name), *arguments, **options)
    ours, our_warnings = outcome(getattr(cumetrics.metrics, name), *arguments, **options)
    try:
        assert_same(ours, theirs, tolerance)
        assert isinstance(theirs, Exception) or our_warnings == their_warnings
    except Exception as error:
        raise AssertionError(
            f"{name} of {arguments} with {options}:\n{ours!r} and {our_warnings} in place of\n"
            f"{theirs!r} and {their_warnings}"
        ) from error
    return ours
