"""Slices and groups."""

import datetime
import json
import pickle

import cumetrics as cm
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from .samples import AUC, classified, exactly, many_classes, many_labels, refused, warned

Y, S = classified(300)
HALF = np.arange(300) % 2
TEXT = np.array(["US", "NA"])[HALF]
DAYS = [datetime.datetime(2020, 1, 1), datetime.datetime(2020, 1, 2)]
SAMPLES = {
    "binary": (Y, S),
    "multiclass": many_classes(300, 3),
    "multilabel": many_labels(300, 3),
    "regression": (Y + 0.5, S),
}


@pytest.mark.parametrize("task", SAMPLES)
def test_a_slice_is_its_rows_alone(backend, rng, task):
    (truth, scores), weights = SAMPLES[task], rng.random(300)
    evaluate = getattr(cm, task)
    report = evaluate(truth, scores, weights=weights, by=TEXT, backend=backend)
    assert dict(report) == exactly(dict(evaluate(truth, scores, weights=weights)))
    assert list(report.slices) == ["NA", "US"]
    for key, part in report.slices.items():
        rows = key == TEXT
        assert dict(part) == exactly(
            dict(evaluate(truth[rows], scores[rows], weights=weights[rows]))
        )


@pytest.mark.parametrize(
    ("by", "keys"),
    [
        (HALF * 2**60, [0, 2**60]),
        (HALF == 1, [False, True]),
        (cm.Coded(HALF, np.array([3, 4])), [3, 4]),
        (np.array(DAYS, "datetime64[ns]")[HALF], DAYS),
        (pd.cut(pd.Series(HALF), [-1, 0, 1]), [pd.Interval(-1, 0), pd.Interval(0, 1)]),
        ((HALF, TEXT), [(0, "US"), (1, "NA")]),
        ((cm.Coded(HALF.astype(np.uint64), "ab"), pd.Series(TEXT)), [("a", "US"), ("b", "NA")]),
        (pd.DataFrame({"half": HALF, "text": TEXT}), [(0, "US"), (1, "NA")]),
        (pd.DataFrame({"half": HALF}), [0, 1]),
    ],
)
def test_keys_come_back_as_they_were_given(compare, by, keys):
    both = compare("binary", Y, {"a": S, "b": -S}, by=by, metrics=AUC)
    assert repr(list(both["a"].slices)) == repr(keys)
    auc = roc_auc_score(Y[1::2], S[1::2])
    assert both["a"].slices[keys[1]]["roc_auc"] == exactly(auc)
    assert both.difference("b", "a", "roc_auc", slice=keys[1]).value == exactly(1 - 2 * auc)
    assert both.to_pandas()["slice"].tolist() == [None, *keys]
    assert both["a"].to_pandas()["value"].iloc[2] == exactly(auc)
    assert len(json.loads(json.dumps(both.to_dict()))["results"][0]["slices"]) == 2
    assert str(pickle.loads(pickle.dumps(both))) == str(both)


def test_differences_have_intervals_in_each_slice(compare):
    truth, scores = SAMPLES["multiclass"]
    models = {"a": scores, "b": scores[::-1]}
    both = compare("multiclass", truth, models, by=TEXT, metrics=["f1_macro"], ci=cm.Bootstrap(200))
    difference = both.difference("a", "b", "f1_macro", slice="NA")
    a, b = (both[model].slices["NA"].metric("f1_macro") for model in "ab")
    assert difference.replicates == exactly(a.replicates - b.replicates)
    assert 0 < difference.low < difference.value < difference.high
    with pytest.raises(KeyError, match="slice 'DE'"):
        both.difference("a", "b", "f1_macro", slice="DE")


@pytest.mark.parametrize("wrap", [lambda keys: keys, lambda keys: (HALF, keys)])
def test_a_missing_key_is_an_error_or_drops_its_row(binary, wrap):
    by = wrap([*TEXT[:5], None, *TEXT[6:]])
    with refused("by has 1 NaN value, the first at row 5"):
        binary(Y, S, by=by)
    report = binary(Y, S, by=by, missing="drop")
    assert (report.dropped, sum(part.rows for part in report.slices.values())) == (1, 299)


def test_columns_of_keys_must_be_alike():
    with refused("columns of 300 and 299 rows"):
        cm.binary(Y, S, by=(HALF, TEXT[1:]))
    with refused("shape"):
        cm.binary(Y, S, by=(HALF, np.ones((300, 2))))


def test_a_warning_names_the_slice(binary):
    with warned("in the slice 'rare', roc_auc is nan"):
        binary(Y, S, by=["rare", *TEXT[1:]], metrics=AUC)


@pytest.mark.parametrize("spell", [int, str])
def test_group_auc_agrees_with_a_loop(binary, rng, spell):
    groups = rng.integers(8, size=300)
    members = [groups == group for group in range(8)]
    aucs = [roc_auc_score(Y[rows], S[rows]) for rows in members]
    expected = {
        "group_auc": np.average(aucs, weights=[rows.sum() for rows in members]),
        "group_auc_by_positives": np.average(aucs, weights=[Y[rows].sum() for rows in members]),
        "group_auc_equal": np.mean(aucs),
    }
    ids = [spell(group) for group in groups]
    report = binary(Y, S, group=ids, metrics=expected, ci=cm.Bootstrap(50))
    assert dict(report) == exactly(expected)
    assert report.settings["ci"]["clusters"] == 8
