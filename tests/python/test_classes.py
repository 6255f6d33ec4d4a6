"""Many classes or labels, and confusion matrices that are already counted."""

import json
import pickle

import cumetrics as cm
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from .samples import exactly, many_classes, many_labels, refused

Y, P = many_classes(300, 3)
NAMES = np.array(["owl", "cat", "dog"])
FRAME = pd.DataFrame(P, columns=NAMES)
SPARSE = np.array([2**60 + 1, -5, 2**60])


@pytest.mark.parametrize("weighted", [False, True])
def test_multiclass_agrees_with_scikit_learn(multiclass, rng, weighted):
    y, scores = many_classes(400, 5)
    top, w = scores.argmax(axis=1), {"sample_weight": rng.random(400) if weighted else None}
    expected = {
        "accuracy": sk.accuracy_score(y, top, **w),
        "balanced_accuracy": sk.balanced_accuracy_score(y, top, **w),
        "mcc": sk.matthews_corrcoef(y, top, **w),
        "cohen_kappa": sk.cohen_kappa_score(y, top, **w),
        "top_k_accuracy@2": sk.top_k_accuracy_score(y, scores, k=2, **w),
        "log_loss": sk.log_loss(y, scores, **w),
        "brier": sk.brier_score_loss(y, scores, **w),
    }
    for how in ("macro", "micro", "weighted"):
        options = {"average": how, **w}
        expected |= {
            f"precision_{how}": sk.precision_score(y, top, **options),
            f"fbeta_{how}@2": sk.fbeta_score(y, top, beta=2, **options),
            f"jaccard_{how}": sk.jaccard_score(y, top, **options),
            f"roc_auc_ovr_{how}": sk.roc_auc_score(y, scores, multi_class="ovr", **options),
            f"average_precision_{how}": sk.average_precision_score(y, scores, **options),
        }
    if not weighted:
        expected["roc_auc_ovo_macro"] = sk.roc_auc_score(y, scores, multi_class="ovo")
    for layout in (scores, np.asfortranarray(scores)):
        report = multiclass(y, layout, metrics=expected, weights=w["sample_weight"])
        assert dict(report) == exactly(expected)
    for over in ("true", "pred", "all"):
        shares = sk.confusion_matrix(y, top, normalize=over, **w)
        assert report.normalized_confusion_matrix(over) == exactly(shares)


@pytest.mark.parametrize("weighted", [False, True])
def test_multilabel_agrees_with_scikit_learn(multilabel, rng, weighted):
    y, scores = many_labels(300, 4)
    scores = scores.round(1)
    said, w = scores >= 0.5, {"sample_weight": rng.random(300) if weighted else None}
    expected = {
        "hamming_loss": sk.hamming_loss(y, said, **w),
        "subset_accuracy": sk.accuracy_score(y, said, **w),
        "label_ranking_loss": sk.label_ranking_loss(y, scores, **w),
        "coverage_error": sk.coverage_error(y, scores, **w),
    }
    for how in ("macro", "micro", "weighted", "samples"):
        expected |= {
            f"f1_{how}": sk.f1_score(y, said, average=how, **w),
            f"roc_auc_{how}": sk.roc_auc_score(y, scores, average=how, **w),
            f"average_precision_{how}": sk.average_precision_score(y, scores, average=how, **w),
        }
    report = multilabel(y, scores, metrics=expected, weights=w["sample_weight"])
    assert dict(report) == exactly(expected)


@pytest.mark.parametrize(
    ("labels", "scores", "classes"),
    [
        (NAMES[Y], P, NAMES),
        (NAMES[Y].tolist(), FRAME, None),
        (pd.Series(NAMES[Y], dtype="category"), FRAME[["dog", "owl", "cat"]], None),
        (NAMES[Y], FRAME[["dog", "owl", "cat"]], NAMES),
        (pa.array(NAMES[Y]), pa.Table.from_pandas(FRAME), None),
        (cm.Coded(Y, NAMES), P, NAMES),
        (SPARSE[Y], P, SPARSE),
        (Y, pd.DataFrame(P[:, ::-1], columns=["2", "1", "0"]), None),
        (Y, pd.DataFrame(P, columns=["p", "q", "r"]), None),
        (Y, pd.DataFrame(P[:, ::-1]), [2, 1, 0]),
    ],
)
def test_scores_find_their_classes(multiclass, labels, scores, classes):
    report = multiclass(labels, scores, classes=classes)
    assert dict(report) == exactly(dict(multiclass(Y, P)))
    assert json.loads(json.dumps(report.to_dict())) == report.to_dict()


@pytest.mark.parametrize("names", [NAMES, SPARSE])
def test_predicted_labels_come_in_ascending_order(multiclass, names):
    truth, said = names[Y], names[P.argmax(axis=1)]
    report = multiclass(truth, said)
    assert report.classes == sorted(names.tolist())
    assert report.confusion_matrix.tolist() == sk.confusion_matrix(truth, said).tolist()
    assert "log_loss" not in report


def test_per_class_values(multiclass):
    recall = dict(zip(NAMES, sk.recall_score(Y, P.argmax(axis=1), average=None), strict=True))
    for request in ("recall", "recall_macro", "tpr_weighted"):
        report = multiclass(NAMES[Y], FRAME, metrics=[request])
        assert report.per_class("sensitivity") == exactly(recall)
    assert report.metric("recall_weighted").members.tolist() == exactly(list(recall.values()))
    assert report.class_counts[:, 0].tolist() == report.confusion_matrix.diagonal().tolist()
    with pytest.raises(KeyError, match="metrics="):
        report.per_class("f1")


def test_a_report_prints_and_pickles(multiclass):
    report = multiclass(NAMES[Y], FRAME, metrics=["f1"], curves=["roc"], ci=cm.Bootstrap(50))
    twin = pickle.loads(pickle.dumps(report))
    assert twin.to_dict() == report.to_dict()
    np.testing.assert_equal(twin.curve("roc[cat]"), report.curve("roc[cat]"))
    assert list(report.to_pandas().index) == ["f1[owl]", "f1[cat]", "f1[dog]"]
    assert "true \\ predicted  owl  cat  dog" in str(report)


def test_multilabel_frames_pair_by_name(multilabel, compare):
    y, scores = (pd.DataFrame(array, columns=NAMES) for array in many_labels(100, 3))
    turned, report = scores[NAMES[::-1]], multilabel(y, scores)
    assert report.classes == NAMES.tolist()
    assert multilabel(y, turned).to_dict() == report.to_dict()
    both = compare("multilabel", y.to_numpy(), {"a": scores, "b": turned})
    assert dict(both["a"]) == dict(both["b"]) == dict(report)


def test_one_matrix_gives_what_its_rows_give():
    report = cm.multiclass(Y, P.argmax(axis=1))
    for matrix in (report.confusion_matrix, pd.crosstab(Y, P.argmax(axis=1))):
        counted = cm.from_confusion(matrix, metrics=list(report))
        assert dict(counted) == exactly(dict(report))
        assert counted.per_class("f1") == exactly(report.per_class("f1"))


@pytest.mark.parametrize("container", [list, iter, np.array])
def test_several_matrices_are_members_but_not_classes(container):
    report = cm.from_confusion(container([[[5, 2], [0, 8]], [[5, 0], [3, 1]]]))
    assert report.metric("recall_macro").members.tolist() == [1, 0.25]
    with pytest.raises(KeyError):
        report.per_class("recall")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cm.multiclass(NAMES[Y], P), "classes="),
        (lambda: cm.multiclass(NAMES[Y], pd.DataFrame(P)), "classes="),
        (lambda: cm.multiclass(Y, NAMES[Y]), "y_pred is text"),
        (lambda: cm.multiclass(Y, P, classes=NAMES), "cm.Coded"),
        (lambda: cm.multiclass(Y, P, classes=[0, 1]), "2 labels but y_pred has 3"),
        (lambda: cm.multiclass(Y + 1, P), "outside 0 to 2"),
        (lambda: cm.multiclass(Y.astype(str), Y.astype(str), ignore=0), "ignore has 0.*text"),
        (lambda: cm.multiclass(Y.astype(str), P, classes=range(3)), "classes has 0.*text"),
        (lambda: cm.multiclass(["a", None], ["a", "a"]), "y_true.*row 1.*missing="),
        (lambda: cm.multiclass(Y, Y, metrics=["roc_auc_macro"]), "needs scores"),
        (lambda: cm.multiclass(Y, 2 * P, metrics=["log_loss"]), "logits=True"),
        (lambda: cm.multilabel([[0, 2]], [[0, 1]]), "0/1"),
        (lambda: cm.multilabel([[0, 1]], [[0, 1]], classes=[]), "classes is empty"),
        (lambda: cm.from_confusion(3), "matrices must be an array"),
        (lambda: cm.from_confusion([[1, -1], [0, 1]]), "row 0, column 1"),
    ],
)
def test_a_mistake_is_named(call, message):
    with refused(message):
        call()
