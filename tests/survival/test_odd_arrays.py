"""Odd arrays give the right value or a clear error, through every way into the library."""

import contextlib
import math
import warnings
from fractions import Fraction

import cumetrics as cm
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from cumetrics import metrics

from ..python.test_inputs import CONTAINERS, WITH_MISSING, each

LABELS, SCORES, WEIGHTS = [1, 0, 1, 0], [0.75, 0.75, 0.5, 0.25], [1, 2, 3, 4]
CLASSES, PREDICTED = [0, 1, 2, 2], [0, 2, 2, 1]
TINY, HUGE = 5e-324, np.finfo(np.float64).max
STAND_INS = {
    "roc_auc": metrics.roc_auc_score,
    "accuracy": metrics.accuracy_score,
    "f1_micro": lambda *arrays, **options: metrics.f1_score(*arrays, average="micro", **options),
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
    "explained_variance": metrics.explained_variance_score,
    "median_ae": metrics.median_absolute_error,
}


def unaligned(values):
    """Contiguous, and one byte past an aligned address."""
    values = np.asarray(values)
    return np.frombuffer(b"\0" + values.tobytes(), values.dtype, offset=1).reshape(values.shape)


COLUMNS = CONTAINERS | {
    "unaligned": unaligned,
    "big-endian, reversed": lambda x: np.array(x[::-1], ">f4")[::-1],
    "big-endian Series": lambda x: pd.Series(np.array(x, ">f8")),
    "masked n x 1": lambda x: np.ma.array(x, mask=False)[:, None],
    "n x 1 objects": lambda x: np.array(x, object)[:, None],
    "Categorical": pd.Categorical,
    "nullable array": pd.array,
    "Arrow-backed Series": lambda x: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(x))),
    "Arrow slice past a null": lambda x: pa.array([None, *x])[1:],
    "Arrow dictionary": lambda x: pa.array(x).dictionary_encode(),
    "Arrow table": lambda x: pa.table({"x": x}),
}
MATRICES = {
    "both strides negative": lambda x: np.array(x[::-1, ::-1])[::-1, ::-1],
    "unaligned": unaligned,
    "big-endian": lambda x: x.astype(x.dtype.newbyteorder(">")),
    "objects": lambda x: x.astype(object),
    "masked, with none hidden": lambda x: np.ma.array(x, mask=False),
    "nullable DataFrame": lambda x: pd.DataFrame(x).convert_dtypes(),
    "categorical DataFrame": lambda x: pd.DataFrame(x).astype("category"),
}


@pytest.fixture(params=["function", "accumulator", "stand-in"])
def value_of(request, backend):
    def function(task, metric, y_true, y_pred, weights=None):
        evaluate = getattr(cm, task)
        return evaluate(y_true, y_pred, metrics=[metric], weights=weights, backend=backend)[metric]

    def accumulator(task, metric, y_true, y_pred, weights=None):
        held = cm.Accumulator(task, metrics=[metric], backend=backend)
        for _ in range(2):
            held.update(y_true, y_pred, weights)
        return held.compute()[metric]

    def stand_in(task, metric, y_true, y_pred, weights=None):
        return STAND_INS[metric](y_true, y_pred, sample_weight=weights)

    return {"function": function, "accumulator": accumulator, "stand-in": stand_in}[request.param]


def reading(value_of, labels):
    """Like scikit-learn, the stand-in refuses labels that are numbers held as objects."""
    if (
        value_of.__name__ == "stand_in"
        and isinstance(labels, np.ndarray)
        and labels.dtype == object
    ):
        return pytest.raises(ValueError, match="numbers as objects")
    return contextlib.nullcontext()


@each(COLUMNS)
def test_columns(value_of, hold):
    labels, scores, weights = hold(LABELS), hold(SCORES), hold(WEIGHTS)
    assert value_of("regression", "mae", labels, scores, weights) == pytest.approx(4.25 / 10)
    with reading(value_of, labels):
        assert value_of("binary", "roc_auc", labels, scores, weights) == pytest.approx(17 / 24)
        accuracy = value_of("multiclass", "accuracy", hold(CLASSES), hold(PREDICTED), weights)
        assert accuracy == pytest.approx(4 / 10)


@each(MATRICES)
def test_matrices(value_of, hold):
    truth = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 1]])
    predicted = np.array([[1, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1]])
    assert value_of("regression", "mse", hold(truth), hold(predicted / 2)) == pytest.approx(13 / 48)
    with reading(value_of, hold(truth)):
        f1 = value_of("multilabel", "f1_micro", hold(truth), hold(predicted))
        assert f1 == pytest.approx(8 / 11)


def test_zero_strides(value_of):
    rows = 5000
    labels, half = np.arange(rows) % 2, np.broadcast_to(0.5, rows)
    assert value_of("binary", "roc_auc", labels, half, half) == 0.5
    assert value_of("multiclass", "accuracy", labels, np.broadcast_to(1, rows)) == 0.5
    same_rows = np.broadcast_to([1.0, 2.0, 3.0], (rows, 3))
    same_columns = np.broadcast_to(labels[:, None], (rows, 3))
    assert value_of("regression", "mae", same_rows, same_columns, half) == 1.5


@each(
    WITH_MISSING
    | {
        "Arrow dictionary": lambda x: pa.array(x).dictionary_encode(),
        "nullable DataFrame": lambda x: pd.DataFrame({"x": pd.array(x)}),
        "list with pandas' NA": lambda x: [pd.NA if v is None else v for v in x],
        "list of a masked array": lambda x: list(WITH_MISSING["masked"](x)),
    }
)
@pytest.mark.parametrize(
    ("task", "metric"), [("binary", "roc_auc"), ("multiclass", "accuracy"), ("regression", "mae")]
)
@pytest.mark.filterwarnings("ignore:.*converting a masked element")
def test_a_missing_value_is_never_read_as_a_number(value_of, hold, task, metric):
    for at_fault in range(3):
        arrays = [[1, 0, 1, 0], [1, 0, 0, 1], [1, 1, 1, 1]]
        arrays[at_fault] = hold([*arrays[at_fault][:3], None])
        with pytest.raises(ValueError, match=r"NaN|missing"):
            value_of(task, metric, *arrays)


@pytest.mark.parametrize(
    "scores",
    [
        np.array([3, 3, 2, 1]) * TINY,
        np.array([3, 3, 2, 1], np.uint32).view(np.float32),
        np.array([3, 3, 2, 1], np.uint16).view(np.float16),
        np.array([TINY, TINY, 0, -TINY]),
        np.array([HUGE, HUGE, np.nextafter(HUGE, 0), -HUGE]),
    ],
    ids=["float64", "float32", "float16", "about zero", "largest"],
)
def test_extreme_scores_keep_their_order(value_of, scores):
    assert value_of("binary", "roc_auc", LABELS, scores) == 5 / 8


@pytest.mark.parametrize(
    "scale",
    [
        TINY,
        1e-310,
        1e-200,
        1e200,
        1e303,
        HUGE / 4,
    ],
)
def test_extreme_weights_are_right_or_refused(value_of, scale):
    weights = np.array(WEIGHTS) * scale
    for task, metric, arrays, expected in [
        ("binary", "roc_auc", (LABELS, SCORES), 17 / 24),
        ("multiclass", "accuracy", (CLASSES, PREDICTED), 4 / 10),
        ("regression", "mae", (LABELS, SCORES), 4.25 / 10),
    ]:
        try:
            assert value_of(task, metric, *arrays, weights) == pytest.approx(expected, rel=1e-12)
        except ValueError as error:
            assert "weights" in str(error) and not 1e-300 < scale < 1e305


@pytest.mark.parametrize("scale", [2.0**-1070, 2.0**-600, 2.0**-530, 2.0**520, 2.0**1021])
@pytest.mark.parametrize(
    ("metric", "unscaled", "power"),
    [
        ("mae", 1, 1),
        ("median_ae", 1, 1),
        ("rmse", math.sqrt(1.5), 1),
        ("r2", 1 - 6 / 21, 0),
        ("explained_variance", 1 - 6 / 21, 0),
    ],
)
def test_extreme_values_are_right_or_not_finite(value_of, scale, metric, unscaled, power):
    y_true, y_pred = np.array([[1, 2, 4, 7], [2, 3, 4, 5]]) * scale
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        value = value_of("regression", metric, y_true, y_pred)
    if math.isfinite(value):
        assert value == pytest.approx(unscaled * scale**power, rel=1e-12, abs=TINY)


@pytest.mark.parametrize(
    "values",
    [
        [1, 0, 1, "x"],
        [1, 0, 1, 1j],
        [1, 0, 1, {}],
        [1, 0, 1, [0]],
        [1, 0, 1, 10**400],
        [1, 0, 1, Fraction(10**400)],
        np.array([1, 0, 1, np.zeros(2)], object),
        np.array(LABELS, "m8[s]"),
        np.zeros(4, [("a", "f8"), ("b", "f8")]),
        np.ma.array(np.array(LABELS, complex), mask=[0, 0, 0, 1]),
    ],
    ids=[
        *("text", "complex", "dict", "ragged", "wide integer", "wide fraction", "nested"),
        *("durations", "records", "masked complex"),
    ],
)
def test_what_is_no_number_is_refused_by_name(value_of, values):
    with pytest.raises((ValueError, TypeError), match=r"y_pred"):
        value_of("regression", "mae", LABELS, values)


@pytest.mark.parametrize("label", [{}, [0], np.zeros(2)], ids=["dict", "list", "array"])
def test_what_is_no_label_is_refused_by_name(value_of, label):
    labels = np.array(["a", "b", label], object)
    for held in (labels, pd.Series(labels)):
        with pytest.raises(ValueError, match="y_true"):
            value_of("multiclass", "accuracy", held, ["a", "b", "a"])


def test_extended_precision_is_never_narrowed(value_of):
    scores = 1 + np.finfo(np.longdouble).eps * np.array([3, 3, 2, 1], np.longdouble)
    for held in (scores, list(scores), scores.astype(object)):
        with pytest.raises(ValueError, match=r"y_\w+ is float128"):
            value_of("binary", "roc_auc", LABELS, held)
