"""Signatures, kinds of input, bad input, and use from scikit-learn."""

import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn.metrics
from cumetrics import metrics
from sklearn.datasets import make_classification
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from .agreement import agree, assert_same
from .calls import NAMES, valid_call

each_function = pytest.mark.parametrize("name", NAMES)


def parameters(module, name):
    return inspect.signature(getattr(module, name)).parameters


def test_every_function_is_there():
    modules = ("_classification", "_ranking", "_regression")
    theirs = [
        name
        for name in sklearn.metrics.__all__
        if getattr(getattr(sklearn.metrics, name), "__module__", "").endswith(modules)
    ]
    assert sorted(NAMES) == sorted(theirs)


@each_function
def test_signature(name):
    ours, theirs = (
        [(p.name, p.kind, repr(p.default)) for p in parameters(module, name).values()]
        for module in (metrics, sklearn.metrics)
    )
    assert ours == theirs


def assert_reads(name, convert):
    first, second, options = valid_call(name)
    weighted = "sample_weight" in parameters(metrics, name)
    weights = np.arange(len(first)) % 4 + 0.5

    def call(form):
        extra = {"sample_weight": form(weights)} if weighted else {}
        return getattr(metrics, name)(form(first), form(second), **options, **extra)

    assert_same(call(convert), call(np.asarray))


def as_pandas(array):
    return (
        pd.Series(array, index=np.arange(len(array))[::-1])
        if array.ndim == 1
        else pd.DataFrame(array)
    )


@each_function
def test_containers(name):
    assert_reads(name, np.ndarray.tolist)
    assert_reads(name, as_pandas)
    assert_reads(name, lambda array: as_pandas(array).convert_dtypes())
    assert_reads(name, lambda array: array.astype(array.dtype.newbyteorder()))
    assert_reads(name, lambda array: np.repeat(array[::-1], 2, axis=0)[::-2])


@each_function
def test_polars(name):
    polars = pytest.importorskip("polars")
    assert_reads(name, lambda a: polars.Series(a) if a.ndim == 1 else polars.DataFrame(a))


@pytest.mark.heavy
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorch(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    for name in NAMES:
        assert_reads(name, lambda a: torch.tensor(a, device=device, requires_grad=a.dtype == float))
    scores = torch.tensor([0.25, 0.5], dtype=torch.bfloat16, device=device)
    assert metrics.roc_auc_score(torch.tensor([0, 1]), scores) == 1


@pytest.mark.heavy
def test_cupy():
    cupy = pytest.importorskip("cupy")
    for name in NAMES:
        assert_reads(name, cupy.asarray)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_in_pandas(dtype):
    truth, prediction = pd.Series(list("cabbc"), dtype=dtype), pd.Series(list("cbbdc"), dtype=dtype)
    agree("classification_report", truth, prediction)
    agree("confusion_matrix", truth, list(prediction))
    agree("roc_auc_score", truth[2:], [0.1, 0.7, 0.4])


def spoiled(array, value):
    result = array.astype(float)
    result.flat[1] = value
    return result


@each_function
def test_bad_arrays(name):
    first, second, options = valid_call(name)
    for rows in [
        (first[1:], second),
        (first[:0], second[:0]),
        (None, second),
        (first, 0.5),
        (first, scipy.sparse.csr_array(second.reshape(len(second), -1))),
        (first[..., None, None], second[..., None, None]),
        (np.c_[first, first, first], second),
        (first, second + 1j),
        (first + 0.5, second),
        *[(spoiled(first, value), second) for value in (np.nan, np.inf)],
        *[(first, spoiled(second, value)) for value in (np.nan, -np.inf)],
    ]:
        if name != "auc" or np.isfinite(np.asarray(rows[0], float)).all():
            agree(name, *rows, **options)
    if "sample_weight" in parameters(metrics, name):
        ones = np.ones(len(first))
        for weights in (ones[1:], 0 * ones, 2.0):
            agree(name, first, second, **options, sample_weight=weights)


@each_function
def test_bad_options(name):
    first, second, options = valid_call(name)
    for option in list(parameters(metrics, name))[2:]:
        if option != "y_pred":
            agree(name, first, second, **{**options, option: object()})
    for option in {
        "alpha",
        "beta",
        "digits",
        "k",
        "log_base",
        "max_fpr",
        "zero_division",
    }.intersection(parameters(metrics, name)):
        agree(name, first, second, **{**options, option: -1})


@pytest.mark.parametrize(
    "rows",
    [
        (["a", "b"], [0, 1]),
        ([b"a", b"b"], [b"a", b"b"]),
        (np.array([0, 1], object), [0, 1]),
        ([[0, 1], [1]], [[0, 1], [1]]),
        ([[0, 1], [1, 0]], [[0.2, 0.9], [0.8, 0.1]]),
        ([[0, 1], [2, 0]], [[0, 1], [2, 0]]),
        ([[0, 1], [1, 0]], [[0, 1, 0], [1, 0, 0]]),
        ([["a", "b"], ["b", "a"]], [["a", "b"], ["b", "a"]]),
    ],
)
def test_bad_labels(rows):
    assert isinstance(agree("accuracy_score", *rows), Exception)


@pytest.mark.parametrize(
    ("name", "response", "options"),
    [
        ("f1_score", "predict", {"pos_label": "odd"}),
        ("roc_auc_score", ("decision_function", "predict_proba"), {}),
        ("average_precision_score", "predict_proba", {"pos_label": "even"}),
        ("log_loss", "predict_proba", {}),
    ],
)
def test_make_scorer(name, response, options):
    features, classes = make_classification(60, random_state=0)
    labels = np.array(["even", "odd"])[classes]
    ours, theirs = (
        cross_val_score(
            LogisticRegression(),
            features,
            labels,
            cv=2,
            error_score="raise",
            scoring=sklearn.metrics.make_scorer(
                getattr(module, name), response_method=response, **options
            ),
        )
        for module in (metrics, sklearn.metrics)
    )
    assert_same(ours, theirs)


def test_warnings_point_at_the_caller():
    with pytest.warns(UndefinedMetricWarning) as caught:
        metrics.precision_score([0, 1], [0, 0])
    assert caught[0].filename == __file__


def test_scikit_learn_is_not_needed():
    program = """
import sys, warnings
import cumetrics
from cumetrics.metrics import precision_score
assert precision_score([0, 1], [1, 1]) == 0.5 and "sklearn" not in sys.modules
sys.modules["sklearn"] = None
with warnings.catch_warnings(record=True) as caught:
    precision_score([0, 1], [0, 0])
assert caught[0].category is cumetrics.UndefinedMetricWarning
"""
    subprocess.run([sys.executable, "-c", program], check=True)
