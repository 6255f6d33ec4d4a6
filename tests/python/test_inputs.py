"""The containers, dtypes and layouts that users pass."""

import array
import tracemalloc
from decimal import Decimal

import cumetrics as cm
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from .samples import AUC, LABELS, SCORES, classified, exactly, refused

TEXT = ["case", "control", "case", "control"]


def read_only(values):
    held = np.array(values)
    held.flags.writeable = False
    return held


def packed_field(values):
    """Unaligned, with a stride that is not a whole number of elements."""
    records = np.zeros(len(values), [("pad", "u1"), ("value", np.asarray(values).dtype)])
    records["value"] = values
    return records["value"]


CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "array.array": lambda x: array.array("d", x),
    "objects": lambda x: np.array(x, object),
    "decimals": lambda x: [Decimal(value) for value in x],
    "read-only": read_only,
    "big-endian": lambda x: np.array(x, ">f8"),
    "strided": lambda x: np.repeat(x, 3)[::3],
    "reversed": lambda x: np.array(x[::-1])[::-1],
    "packed field": packed_field,
    "n x 1": lambda x: np.array(x)[:, None],
    "masked, with none hidden": np.ma.array,
    "Series": lambda x: pd.Series(x, index=[9, 3, 7, 1]),
    "nullable Series": lambda x: pd.Series(x).convert_dtypes(),
    "categorical Series": lambda x: pd.Series(x, dtype="category"),
    "DataFrame": lambda x: pd.DataFrame({"x": x}),
    "Arrow": pa.array,
    "chunked Arrow": lambda x: pa.chunked_array([x[:1], x[1:]]),
}
TEXT_CONTAINERS = {
    "list": list,
    "str_": np.array,
    "objects": lambda x: np.array(x, object),
    "Series": pd.Series,
    "string Series": lambda x: pd.Series(x, dtype="string"),
    "unused category": lambda x: pd.Series(pd.Categorical(x, ["other", *sorted(set(x))])),
    "DataFrame": lambda x: pd.DataFrame({"x": x}),
    "Arrow": pa.array,
    "Coded": lambda x: cm.Coded(np.unique(x, return_inverse=True)[1], sorted(set(x))),
}
# Each takes a list in which None is missing.
WITH_MISSING = {
    "list": list,
    "NaN": lambda x: [np.nan if value is None else value for value in x],
    "masked": lambda x: np.ma.array(
        [x[0] if v is None else v for v in x], mask=[v is None for v in x]
    ),
    "nullable Series": lambda x: pd.Series(pd.array(x)),
    "categorical Series": lambda x: pd.Series(x, dtype="category"),
    "Arrow": pa.array,
}


def each(containers):
    return pytest.mark.parametrize("hold", containers.values(), ids=containers)


@each(CONTAINERS)
def test_containers(binary, regression, hold):
    weights = [1, 2, 3, 4]
    for task in (binary, regression):
        expected = task(np.array(LABELS), np.array(SCORES), weights=np.array(weights))
        assert dict(task(hold(LABELS), hold(SCORES), weights=hold(weights))) == exactly(
            dict(expected)
        )


@pytest.mark.parametrize("code", "bBhHiIlLqQefd")
@pytest.mark.parametrize("order", "<>")
def test_dtypes(binary, order, code):
    labels, scores = np.array(LABELS, order + code), np.array([8, 8, 4, 2], order + code)
    assert binary(labels, scores)["roc_auc"] == 5 / 8


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ([True, False, True, False], {}),
        ([1, -1, 1, -1], {}),
        ([0, 1, 0, 1], {"positive": 0}),
        ([False, True, False, True], {"positive": np.False_}),
        ([2**60 + 1, 2**60] * 2, {"positive": 2**60 + 1}),
        ([b"yes", b"no"] * 2, {"positive": b"yes"}),
        (["NA", "nan"] * 2, {"positive": "NA"}),
    ],
)
def test_label_values(binary, labels, options):
    assert binary(labels, SCORES, **options)["roc_auc"] == 5 / 8


@each(TEXT_CONTAINERS)
def test_text_labels(binary, hold):
    assert binary(hold(TEXT), SCORES, positive="case")["roc_auc"] == 5 / 8
    assert binary(hold(TEXT), SCORES, positive="control")["roc_auc"] == 3 / 8
    with refused('positive="Case" is neither'):
        binary(hold(TEXT), SCORES, positive="Case")

    three = hold([*TEXT, "unsure"])
    with refused('"unsure".*row 4.*ignore='):
        binary(three, [*SCORES, 0.5], positive="case")
    report = binary(three, [*SCORES, 0.5], positive="case", ignore="unsure")
    assert (report["roc_auc"], report.rows, report.ignored) == (5 / 8, 4, 1)


@each(TEXT_CONTAINERS)
@pytest.mark.parametrize("resampling", ["multinomial", "poisson"])
def test_text_clusters_do_not_depend_on_container_or_row_order(binary, rng, hold, resampling):
    labels, scores = classified(200)
    ids = np.array([f"patient {row % 25}" for row in range(200)])

    def replicates(order, hold):
        ci = cm.Bootstrap(64, resampling=resampling, cluster=hold(ids[order].tolist()))
        report = binary(labels[order], scores[order], metrics=AUC, ci=ci)
        assert report.settings["ci"]["clusters"] == 25
        return report.metric("roc_auc").replicates

    expected = replicates(np.arange(200), list)
    np.testing.assert_allclose(replicates(rng.permutation(200), hold), expected, rtol=1e-12)


@each(WITH_MISSING)
@pytest.mark.parametrize(
    ("argument", "values", "positive"),
    [
        ("y_true", LABELS, None),
        ("y_true", [True, False] * 2, None),
        ("y_true", TEXT, "case"),
        ("y_score", SCORES, None),
        ("weights", [2] * 4, None),
    ],
)
def test_missing_values(binary, hold, argument, values, positive):
    inputs = {"y_true": [*LABELS, 1], "y_score": [*SCORES, 0.1], argument: hold([*values, None])}
    with refused(f"{argument} has 1 NaN value, the first at row 4"):
        binary(**inputs, positive=positive)
    report = binary(**inputs, positive=positive, missing="drop")
    assert (report["roc_auc"], report.rows, report.dropped) == (5 / 8, 4, 1)


@each(WITH_MISSING)
@pytest.mark.parametrize("argument", ["y_score", "cluster"])
def test_a_missing_value_never_rounds_wide_integers(hold, argument):
    wide = hold([2**60 + x for x in (8, 1, 4, 2)] + [None])
    try:
        if argument == "y_score":
            assert cm.binary([*LABELS, 1], wide, missing="drop")["roc_auc"] == 1
        else:
            ci = cm.Bootstrap(200, cluster=wide)
            report = cm.regression([1, 2, 3, 4, 5], [0] * 5, metrics=[], missing="drop", ci=ci)
            assert report.settings["ci"]["clusters"] == 4
    except cm.InputError as error:
        assert "float64 cannot hold" in str(error)


def test_a_float_in_a_list_never_rounds_wide_integers():
    with refused("float64 cannot hold"):
        cm.binary(LABELS, [2**60 + 1, 2**60, 0.5, 0])


def test_matrix_layouts(regression, rng):
    target, prediction = rng.random((2, 50, 3))
    expected = exactly(dict(regression(target, prediction)))
    assert dict(regression(np.asfortranarray(target), prediction.tolist())) == expected
    assert dict(regression(pd.DataFrame(target), prediction.repeat(2, 1)[:, ::2])) == expected


@each({"contiguous": lambda x: x, "strided": lambda x: x[::-2], "Series": pd.Series})
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_inputs_are_neither_copied_nor_changed(binary, regression, hold, dtype):
    labels, scores = classified(200_000)
    inputs = [hold(labels), hold(scores.astype(dtype)), hold(scores.astype(dtype))]
    before = [np.array(values) for values in inputs]
    # NumPy reports its allocations to tracemalloc; a copy of any input would take 200 kB or more.
    tracemalloc.start()
    try:
        binary(*inputs[:2], weights=inputs[2], metrics=AUC)
        regression(*inputs[:2], weights=inputs[2])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50_000
    np.testing.assert_array_equal(inputs, before)


def test_no_input_is_kept(binary):
    labels, scores = bytearray(LABELS), array.array("d", SCORES)
    report = binary(labels, scores, curves=["roc"])
    with refused("weights has 1 row"):
        binary(labels, scores, weights=[1])
    # These raise BufferError while anything still holds the memory.
    labels.append(0)
    scores.append(0)
    assert report["roc_auc"] == 5 / 8
