import copy
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import cumetrics as cm
import numpy as np
import pandas as pd
import pytest

from ..python.samples import AUC, LABELS, SCORES, classified, many_classes, refused, warned
from .checks import assert_same, filled, together


def test_importing_the_package_imports_no_framework():
    code = "import sys, cumetrics; assert not {'torch', 'dask', 'jax'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


def test_scores_are_judged_on_all_rows_not_by_batch():
    acc = filled("binary", ([0, 0], [0.8, 0.9]), ([1, 1], [1.1, 1.2]))
    assert acc.compute()["roc_auc"] == 1
    assert "f1" not in acc.compute()


def test_it_copies_what_it_keeps():
    acc, labels, scores = cm.Accumulator("binary", metrics=AUC), np.array([1, 0]), np.empty(2)
    for scores[:] in ([0.9, 0.1], [0.2, 0.8]):
        acc.update(labels, scores)
    scores[:] = np.nan
    assert acc.compute()["roc_auc"] == 3 / 4


@pytest.mark.parametrize("shape", [(24,), (24, 1), (2, 3, 4), (2, 1, 3, 4)])
def test_binary_masks(shape):
    labels, scores = classified(24)
    labels[::5] = 255
    acc = filled("binary", (labels.reshape(shape), scores.reshape(shape)), ignore=255)
    assert_same(acc.compute(), cm.binary(labels, scores, ignore=255))


@pytest.mark.parametrize("axis", [1, -1])
def test_multiclass_masks_with_a_weight_for_each_image(axis):
    labels, scores = many_classes(2 * 5 * 6, 3)
    labels[::7] = 255
    acc = cm.Accumulator("multiclass", ignore=255)
    acc.update(labels.reshape(2, 5, 6), np.moveaxis(scores.reshape(2, 5, 6, 3), -1, axis), [1, 3])
    expected = cm.multiclass(labels, scores, ignore=255, weights=np.repeat([1, 3], 30))
    assert_same(acc.compute(), expected)


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel", "regression"])
@pytest.mark.parametrize("true_shape", [(4,), (4, 1), (1, 4), (4, 2), (2, 2)])
def test_later_batches_are_read_as_the_first_was(task, true_shape):
    warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
    for shape in [(4,), (4, 1), (1, 4), (4, 2), (2, 2), (2, 4)]:
        batch = np.resize([1, 0, 0], true_shape), np.resize([1.0, 0.0], shape)
        try:
            once = filled(task, batch)
        except cm.InputError:
            continue
        assert_same(filled(task, batch, batch).compute(), once.merge(once).compute())


def test_an_ambiguous_class_axis_must_be_given():
    labels, scores = many_classes(18, 3)
    batch = labels.reshape(2, 3, 3), scores.reshape(2, 3, 3, 3)
    with refused("batch 0: .*class_axis"):
        filled("multiclass", batch)
    assert_same(filled("multiclass", batch, class_axis=-1).compute(), cm.multiclass(labels, scores))


@pytest.mark.parametrize("empty", [[], np.empty((0, 4, 4)), np.empty(0, "U3"), np.empty(0, bool)])
def test_empty_batches_change_nothing(empty):
    labels, nothing = ["b", "a"] * 2, (empty, np.empty(np.shape(empty)))
    acc = filled("binary", nothing, (labels, SCORES), nothing, positive="b")
    assert (acc.rows, acc.batches) == (4, 3)
    assert_same(acc.compute(), cm.binary(labels, SCORES, positive="b"))


def test_without_rows_a_value_is_undefined():
    with warned("roc_auc is nan") as record:
        assert np.isnan(cm.Accumulator("binary", metrics=AUC).compute()["roc_auc"])
    assert record[0].filename == __file__


def test_dtypes_may_change_between_batches():
    labels, scores = classified(4000)
    batches = [
        (y.astype(label_type), s.astype(score_type))
        for y, s, label_type, score_type in zip(
            np.split(labels, 4), np.split(scores, 4), "?qfB", ["f2", "f4", ">f8", "f2"], strict=True
        )
    ]
    expected = cm.binary(labels, np.concatenate([s for _, s in batches]))
    assert_same(filled("binary", *batches).compute(), expected)


@pytest.mark.parametrize("task", ["multiclass", "multilabel"])
def test_frames_name_the_classes_in_any_order(task):
    labels, scores = many_classes(60, 3)
    names = ["x", "y", "z"]
    frame, truth = pd.DataFrame(scores, columns=names), pd.Series(np.array(names)[labels])
    truth = truth if task == "multiclass" else pd.get_dummies(truth)
    acc = filled(task, (truth[:30], frame[:30]), (truth[30:], frame[30:][names[::-1]]))
    expected = getattr(cm, task)(truth, frame)
    assert_same(cm.Accumulator(task).merge(acc).compute(), expected)
    assert_same(together([cm.Accumulator(task), acc])[0], expected)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ((np.array([1, 0]), np.array([0.5, np.nan])), "y_score has 1 NaN"),
        ((np.array([1, 2]), np.array([0.5, 0.5])), "label"),
        ((np.array([1, 0]), np.array([0.5])), "y_score"),
        ((["a", "b"], [0.5, 0.5]), "y_true is text, but for earlier rows it was numbers"),
        (([1, 0], [0.5, 0.5], [1, 1]), "weights is given, but for earlier rows it was not"),
        (([1, 0], {"a": [0.5, 0.5]}), "models"),
    ],
)
def test_a_refused_batch_leaves_the_state_as_it_was(tmp_path, batch, message):
    acc = filled("binary", (LABELS, SCORES))
    acc.save(tmp_path / "before")
    with refused(f"^batch 1: .*{message}"):
        acc.update(*batch)
    acc.save(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()


def test_a_refused_frame_names_no_classes():
    acc = cm.Accumulator("multiclass", metrics=["accuracy"])
    with refused('"c"'):
        acc.update(["c"], pd.DataFrame({"a": [0.5], "b": [0.5]}))
    acc.update(["c", "d"], pd.DataFrame({"c": [0.9, 0.2], "d": [0.1, 0.8]}))
    assert (acc.compute().classes, acc.compute()["accuracy"]) == (["c", "d"], 1)


def test_the_keys_of_one_epoch_are_forgotten():
    acc = cm.Accumulator("regression", metrics=["mae"])
    acc.update([1, 2], [1, 3], by=[False, True])
    acc.reset()
    acc.update([1, 2], [1, 3], by=[0, 1])
    assert list(map(repr, acc.compute().slices)) == ["0", "1"]


def test_arrays_are_not_options():
    with refused("weights has a value a row; give it to update"):
        cm.Accumulator("binary", weights=[1])
    with refused("cluster has a value a row"):
        cm.Accumulator("binary", ci=cm.Bootstrap(cluster=[1]))


def test_float32_ranking_takes_five_bytes_a_row():
    labels, scores = classified(100_000)
    acc = filled("binary", *[(labels, scores.astype("f4"))] * 3)
    assert acc.nbytes == pytest.approx(5 * acc.rows, rel=0.01)


@pytest.mark.parametrize(
    ("task", "metrics", "dtype"),
    [("binary", ["f1", "log_loss"], "f4"), ("binary", AUC, "f2"), ("regression", ["r2"], "f8")],
)
def test_sums_do_not_grow_with_the_rows(task, metrics, dtype):
    labels, scores = classified(1_000_000)
    acc, sizes = cm.Accumulator(task, metrics=metrics), []
    for _ in range(8):
        acc.update(labels, scores.astype(dtype))
        acc.compute()
        sizes.append(acc.nbytes)
    assert sizes[-1] <= 1.1 * sizes[0] < 2e6
    with refused("give ci= when you make it"):
        acc.compute(ci=cm.Bootstrap(10))


def test_a_copy_is_independent():
    acc = filled("binary", (LABELS, SCORES))
    for clone in (copy.copy(acc), copy.deepcopy(acc)):
        clone.update(LABELS, SCORES)
        assert (acc.rows, clone.rows) == (4, 8)


def test_merging_needs_the_same_options():
    with refused("differ in metrics"):
        cm.Accumulator("binary", metrics=AUC).merge(cm.Accumulator("binary"))


def test_threads_share_one_accumulator(rng):
    truth, predicted = rng.integers(150, size=(2, 6000)).astype(str)
    acc = cm.Accumulator("multiclass", metrics=["accuracy", "f1_macro"])

    def add(start):
        batch = truth[start : start + 20], predicted[start : start + 20]
        if start % 60:
            acc.update(*batch)
        else:
            acc.merge(filled("multiclass", batch, metrics=["accuracy", "f1_macro"]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(0, 6000, 20)))
    assert_same(acc.compute(), cm.multiclass(truth, predicted, metrics=["accuracy", "f1_macro"]))


@pytest.mark.parametrize(
    ("odd", "ci", "message"),
    [
        (lambda: filled("binary", (LABELS, SCORES), logits=True), None, "differ in logits"),
        (lambda: filled("binary", ([1, -1], [0.5, 0.5])), None, "negative one"),
        (lambda: filled("binary", (LABELS, SCORES, [1] * 4)), None, "weights is given"),
        (lambda: filled("binary", (["a"], [0.5]), positive="a"), None, "y_true is text"),
        (lambda: filled("binary"), cm.DeLong(), "ci is DeLong"),
    ],
)
def test_what_is_wrong_on_one_rank_is_raised_on_all(odd, ci, message):
    ranks = [filled("binary", (LABELS, SCORES)), odd(), filled("binary")]
    for error in together(ranks, None, ci, None):
        with refused(f"^rank 1: .*{message}"):
            raise error


def test_wide_integer_scores_after_folded_narrow_ones_are_never_rounded():
    acc = cm.Accumulator("binary", metrics=["roc_auc"])
    acc.update([0, 1], np.array([1, 2], np.int16))
    assert acc.compute()["roc_auc"] == 1
    with pytest.raises(cm.InputError, match="no dtype holds both"):
        acc.update([0, 1], np.array([2**60, 2**60 + 1]))
    acc.update([0, 1], np.array([70_000, 70_001]))
    assert acc.compute()["roc_auc"] == 0.75


def test_settings_come_in_the_order_of_one_call():
    acc = cm.Accumulator("binary")
    acc.update(LABELS, SCORES)
    assert list(acc.compute().settings) == list(cm.binary(LABELS, SCORES).settings)
