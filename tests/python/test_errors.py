"""A mistake gets a message that names it; an undefined value gets one warning."""

import math
import pickle

import cumetrics as cm
import numpy as np
import pytest

from .samples import AUC, LABELS, SCORES, refused, warned

MISTAKES = [
    ({"y_score": SCORES[:3]}, "y_score has 3 rows but y_true has 4"),
    ({"y_score": np.ones((4, 2))}, "y_score has 2 columns"),
    ({"y_score": np.ones((4, 1, 1))}, "y_score has 3 dimensions"),
    ({"y_score": [[1], [1, 2], [3], [4]]}, "y_score is not an array"),
    ({"y_score": ["0.8"] * 4}, "y_score must hold real numbers, but has '0.8' at row 0"),
    ({"y_score": np.ones(4, complex)}, "y_score must hold real numbers"),
    ({"y_true": None}, "y_true"),
    ({"y_true": {0, 1}}, "y_true"),
    ({"y_true": [1, 2, 2, 1]}, "labels 1 and 2.*positive="),
    ({"y_true": [0, 1, 2, 1]}, "labels 0, 1 and 2.*row 2.*ignore="),
    ({"y_true": cm.Coded([0, 1, 2, 0], ["a", "b"])}, "y_true has codes"),
    ({"y_true": ["1", "0"] * 2, "positive": 1}, "positive has 1, but y_true has it as text"),
    ({"positive": "1"}, "positive is '1'"),
    ({"weights": [1, 1, math.inf, 1]}, "weights has 1 infinite value, the first at row 2"),
    ({"metrics": ["auc"]}, '"auc".*nearest.*roc_auc'),
    ({"metrics": ["rmse"]}, "regression metric"),
    ({"metrics": [1]}, "metrics is"),
    ({"curves": ["rocc"]}, 'curves has "rocc"'),
    ({"curves": [1]}, "curves"),
    ({"y_score": [1, 2, 3, 4], "metrics": ["f1"]}, "threshold=.*logits=True"),
    ({"threshold": math.nan}, "threshold is NaN"),
    ({"threshold": "0.5"}, "threshold is '0.5'"),
    ({"missing": "skip"}, '"error" or "drop"'),
    ({"backend": "gpu"}, '"auto", "cpu" or "cuda"'),
    ({"threads": -1}, "threads is -1"),
    ({"ci": 1000}, "ci is 1000"),
    ({"ci": cm.Bootstrap(0)}, "replicates is 0"),
    ({"ci": cm.Bootstrap(level=95)}, "level is 95"),
    ({"ci": cm.Bootstrap(method="normal")}, "method is 'normal'"),
    ({"ci": cm.Bootstrap(seed=-1)}, "seed is -1"),
    ({"ci": cm.Bootstrap(cluster=[1, 2])}, "cluster has 2 rows"),
    ({"ci": cm.Bootstrap(cluster=["a", None, "b", "b"])}, "cluster has 1 NaN value.*row 1"),
    ({"ci": cm.Bootstrap(cluster=[1, 1, 2, 2], stratified=True)}, "different classes"),
    ({"ci": cm.Bootstrap(resampling="poisson", stratified=True)}, "use multinomial"),
    ({"ci": cm.DeLong(), "metrics": ["f1"]}, "not for f1; use a bootstrap"),
    ({"ci": cm.DeLong(), "weights": [1, 2, 3, 4]}, "equal weights"),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES, ids=[text for _, text in MISTAKES])
def test_a_mistake_is_named_and_the_next_call_works(binary, mistake, message):
    with refused(message):
        binary(**{"y_true": LABELS, "y_score": SCORES} | mistake)
    assert binary(LABELS, SCORES)["roc_auc"] == 5 / 8


@pytest.mark.parametrize(
    ("task", "models", "options", "message"),
    [
        ("ranking", {"a": SCORES}, {}, "task is 'ranking'"),
        ("binary", {}, {}, "models is empty"),
        ("binary", [SCORES], {}, "models must map"),
        ("binary", {"a": SCORES, "b": SCORES[:3]}, {}, r'y_score\["b"\] has 3 rows'),
        ("binary", {"a": SCORES, "b": list("wxyz")}, {}, r'y_score\["b"\] must hold real'),
        ("regression", {"a": SCORES}, {"threshold": 0.5}, "not for a regression"),
        ("regression", {"a": SCORES}, {"ci": cm.DeLong()}, "use a bootstrap"),
    ],
)
def test_comparison_mistakes(task, models, options, message):
    with refused(message):
        cm.compare(task, LABELS, models, **options)


@pytest.mark.parametrize(
    ("kind", "base"), [(cm.InputError, ValueError), (cm.BackendError, RuntimeError)]
)
def test_errors_have_standard_bases_and_cross_processes(kind, base):
    error = pickle.loads(pickle.dumps(kind("why")))
    assert (type(error), str(error)) == (kind, "why")
    assert isinstance(error, base)


def test_cuda_runs_on_a_gpu_or_says_why_not():
    if problem := cm.info()["gpu_problem"]:
        with pytest.raises(cm.BackendError) as raised:
            cm.binary(LABELS, SCORES, backend="cuda")
        assert problem in str(raised.value)
    else:
        assert cm.binary(LABELS, SCORES, backend="cuda").backend == "cuda"


def test_a_warning_points_at_the_caller_and_repeats_the_reason():
    with warned("precision is nan") as caught:
        report = cm.binary(LABELS, [0.1] * 4, metrics=["precision", "recall"])
    (warning,) = caught
    assert warning.filename == __file__
    assert report.metric("precision").reason in str(warning.message)


def test_a_warning_names_the_model(compare):
    with warned("^timid: precision is nan"):
        compare("binary", LABELS, {"bold": SCORES, "timid": [0.1] * 4}, metrics=["precision"])


def test_a_certain_miss_names_the_bound(binary):
    with warned("log_loss is inf.*log_loss@1e-15"):
        assert binary([1, 0], [0.0, 0.0], metrics=["log_loss"])["log_loss"] == math.inf


def test_an_undefined_curve_warns(binary):
    with warned("the roc curve is undefined"):
        binary([1, 1], [0.2, 0.4], metrics=[], curves=["roc"])


def test_no_rows(binary):
    with warned("no rows"):
        assert math.isnan(binary([], [], metrics=AUC)["roc_auc"])
