"""Every format, compressed or not, from files, patterns and standard input."""

import gzip
import io
import json
import sys
from datetime import date
from decimal import Decimal

import cumetrics as cm
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from cumetrics.cli.messages import UsageError

from .running import S, Y, batches, document, labels, numbers, refusal, table, values

RANDOM = np.random.default_rng(0)
ROWS = pa.table({"y": RANDOM.choice(["yes", "no"], 300), "s": RANDOM.random(300)})
FLAGS = "--label y --positive yes --score s"
PROBABILITIES = RANDOM.dirichlet([1, 1, 1], 50)
CLASSES = RANDOM.integers(3, size=50)


def ipc(new):
    def write(rows, file):
        with new(file, rows.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(rows, 7)

    return write


def arrays(rows):
    return {name: np.array(cells) for name, cells in rows.to_pydict().items()}


WRITERS = {
    "csv": pyarrow.csv.write_csv,
    "parquet": lambda rows, file: pq.write_table(rows, file, row_group_size=70),
    "feather": ipc(pa.ipc.new_file),
    "stream": ipc(pa.ipc.new_stream),
    "jsonl": lambda rows, file: file.writelines(
        f"{json.dumps(row)}\n".encode() for row in rows.to_pylist()
    ),
    "npz": lambda rows, file: np.savez_compressed(file, **arrays(rows)),
    "npy": lambda rows, file: np.save(
        file, np.rec.fromarrays(list(arrays(rows).values()), names=rows.column_names)
    ),
}
CODECS = {
    "plain": bytes,
    "gzip": lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def content(form, rows=ROWS):
    WRITERS[form](rows, file := io.BytesIO())
    return file.getvalue()


def saved(folder, data, name="f"):
    (folder / name).write_bytes(data)
    return folder / name


def parquet(folder, name="f", **columns):
    return saved(folder, content("parquet", pa.table(columns)), name)


@pytest.mark.parametrize("piped", [False, True], ids=["file", "pipe"])
@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("form", WRITERS)
def test_every_format_reads_alike(tmp_path, monkeypatch, small_batches, form, codec, piped):
    data = CODECS[codec](content(form))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    read = batches("-" if piped else saved(tmp_path, data))
    assert len(read) > 5
    assert {"y": labels(read), "s": numbers(read)} == ROWS.to_pydict()


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("form", WRITERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, form, codec):
    if (form, codec) != ("csv", "plain"):
        path = saved(tmp_path, CODECS[codec](content(form))[:-20])
        assert str(path) in refusal("binary", path, FLAGS)


@pytest.mark.parametrize("form", WRITERS)
def test_a_file_without_rows_is_refused(tmp_path, form):
    message = refusal("binary", saved(tmp_path, content(form, ROWS[:0])), FLAGS)
    assert "no rows" in message or "empty" in message


@pytest.mark.parametrize("form", sorted(set(WRITERS) - {"csv"}))
def test_a_column_of_lists_is_one_column_a_class(tmp_path, small_batches, form):
    rows = pa.table({"y": CLASSES, "p": PROBABILITIES.tolist()})
    if form == "npy":
        array = np.zeros(50, [("y", "i4"), ("p", ">f8", 3)])
        array["y"], array["p"] = CLASSES, PROBABILITIES
        np.save(path := tmp_path / "f.npy", array)
    else:
        path = saved(tmp_path, content(form, rows))
    right = pytest.approx(dict(cm.multiclass(CLASSES, PROBABILITIES)), rel=1e-12)
    assert values("multiclass", path, "--label y --score p") == right
    auc = values("binary", path, "--label y --ignore 2 --score p[1]")["roc_auc"]
    assert auc == cm.binary(CLASSES, PROBABILITIES[:, 1], ignore=2)["roc_auc"]


@pytest.mark.parametrize(("form", "place"), [("parquet", "row 3"), ("jsonl", "line 3")])
def test_lists_of_unequal_length_are_refused(tmp_path, form, place):
    rows = pa.table({"y": [0, 1, 1], "p": [[0.5, 0.5], None, [0.2, 0.3, 0.5]]})
    message = refusal("multiclass", saved(tmp_path, content(form, rows)), "--label y --score p")
    assert f'{place}, column "p"' in message and "2 values" in message


@pytest.mark.parametrize("order", "CF")
def test_plain_arrays_need_no_flags(tmp_path, small_batches, order):
    scores, truth = tmp_path / "p.npy", tmp_path / "y.npy"
    np.save(scores, np.asarray(PROBABILITIES, order=order))
    np.save(truth, CLASSES.reshape(-1, 1))
    right = pytest.approx(dict(cm.multiclass(CLASSES, PROBABILITIES)), rel=1e-12)
    assert values("multiclass", scores, "--labels", truth) == right
    assert "position from 1 to 3" in refusal("binary", scores, "--labels", truth)
    np.save(truth, hot := np.eye(3, dtype=bool)[CLASSES])
    right = pytest.approx(dict(cm.multilabel(hot, PROBABILITIES)), rel=1e-12)
    assert values("multilabel", scores, "--labels", truth) == right


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (np.array([0.5, None]), "pickled"),
        (np.zeros((2, 2, 2)), "shape (2, 2, 2)"),
        (np.zeros(3), "has 3 rows"),
        (np.zeros(2, complex), "complex128"),
        (np.array([0.5, np.nan]), 'row 2, column "s", value "nan"'),
    ],
)
def test_unusable_arrays(tmp_path, scores, message):
    np.savez(tmp_path / "f.npz", y=[0, 1], s=scores, unused=np.array({}))
    assert message in refusal("binary", tmp_path / "f.npz", "--label y --score s")


def test_json_lines_as_people_write_them(tmp_path):
    text = (
        '\ufeff{"y": true, "s": 1, "note": {"a": [1]}}\r\n\r\n'
        ' {"s": "0.25", "y": 0}\n{"y": "2020-01-01", "s": 0.30000000000000004}\n{"s": -Infinity}'
    )
    read = batches(saved(tmp_path, text.encode()))
    assert labels(read) == ["True", "0", "2020-01-01", None]
    assert numbers(read) == [1, 0.25, 0.30000000000000004, -np.inf]
    wide = saved(tmp_path, f'{{"y": 1, "s": {2**60 + 1}}}\n'.encode())
    assert numbers(batches(wide)) == [2**60 + 1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"y": 0, "s": "high"}', 'line 302, column "s", value "high"'),
        ('{"y": 0}', 'line 302, column "s", value null'),
        ('{"y": 0, "s": [1]}', 'line 302, column "s"'),
        ('{"y": 0, "s": 1', "line 302"),
        ('{"y": 0, "s": 1} {"y": 0, "s": 1}', "line 302"),
        ("null", "line 302"),
    ],
)
def test_broken_json_lines(tmp_path, line, message):
    good = '{"y": 1, "s": 0.5}\n'
    path = saved(tmp_path, f"{good * 301}{line}\n{good}".encode())
    assert message in refusal("binary", path, "--label y --score s")


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "u2", "i8", "u8", "?"])
def test_typed_numbers_keep_their_type(tmp_path, dtype):
    array = np.array([1, 0, 1, 1, 0], dtype)
    (batch,) = batches(parquet(tmp_path, Y=array, s=array))
    assert batch.holds_numbers(Y) and np.shares_memory(batch.numbers(S), batch.numbers(S)) == (
        dtype != "?"
    )
    for column in (Y, S):
        np.testing.assert_array_equal(batch.numbers(column), array, strict=True)


@pytest.mark.parametrize("form", ["parquet", "stream"])
@pytest.mark.parametrize(
    "kind",
    [pa.string(), pa.large_string(), pa.binary(), pa.dictionary(pa.int8(), pa.string())],
    ids=str,
)
def test_typed_text_labels(tmp_path, form, kind):
    y = ["b", "a", None, "c", "a"]
    rows = pa.table({"y": pa.array(y, kind), "s": range(5)})
    assert labels(batches(saved(tmp_path, content(form, rows)))) == y


@pytest.mark.parametrize("method", ["write_ipc", "write_ipc_stream", "write_parquet"])
def test_text_as_polars_writes_it(tmp_path, method):
    pl = pytest.importorskip("polars")
    y = ["b", "a", None, "a long label of many letters", "a"]
    for kind in (pl.String, pl.Categorical):
        frame = pl.DataFrame({"y": pl.Series(y, dtype=kind), "s": ["1", "2", "3", "4", "5"]})
        getattr(frame, method)(tmp_path / "f")
        read = batches(tmp_path / "f")
        assert (labels(read), numbers(read)) == (y, [1, 2, 3, 4, 5])


def test_unused_categories_are_not_labels(tmp_path):
    y = pa.DictionaryArray.from_arrays([2, 1, 2], ["unused", "a", "b"])
    (batch,) = batches(parquet(tmp_path, y=y, s=range(3)))
    assert labels([batch]) == ["b", "a", "b"]
    assert sorted(batch.categories(Y).names) == ["a", "b"]


@pytest.mark.parametrize(
    "cells", [[1, None, 3], [1.0, None, 3.0], ["1", None, "3"], [Decimal(1), None, Decimal(3)]]
)
def test_nulls_are_missing(tmp_path, cells):
    read = batches(parquet(tmp_path, y=[True, False, None], s=cells))
    np.testing.assert_array_equal(numbers(read), [1, np.nan, 3])
    assert labels(read) == ["True", "False", None]
    assert read[0].describe(1, S).endswith('f, row 2, column "s", value null')


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([{"a": 1.0}] * 2, "holds struct"),
        ([date(2020, 1, 1)] * 2, "holds date32"),
        (["1", "x"], 'row 2, column "s", value "x": this is not a number'),
        ([2**60 + 1, None], "row 2, .*beyond 2\\^53"),
    ],
)
def test_unusable_typed_columns(tmp_path, cells, message):
    with pytest.raises(UsageError, match=message):
        batches(parquet(tmp_path, y=[0, 1], s=cells))


def test_files_of_any_form_are_joined_by_column_name(tmp_path):
    read = batches(
        saved(tmp_path, b"y,s\nyes,0.5\nno,1\n", "a"),
        saved(tmp_path, b"S;Y\n\n0,25;no\n", "b"),
        parquet(tmp_path, "c", s=[7], y=["yes"]),
    )
    assert (labels(read), numbers(read)) == (["yes", "no", "no", "yes"], [0.5, 1, 0.25, 7])
    assert read[1].describe(0, S).endswith('b, line 3, column "S", value "0,25"')


def test_joining_files_does_not_round_wide_integers(tmp_path):
    wide = table(tmp_path, f"y,s 1,{2**60 + 1} 0,{2**60}", "a")
    command = ("binary", wide, "--label y --score s")
    assert values(*command, table(tmp_path, "y,s 0,3", "b"))["roc_auc"] == 1
    assert "c, line 2" in refusal(*command, table(tmp_path, "y,s 0,0.5", "c"))


def test_a_pattern_names_files_in_natural_order(tmp_path):
    for name, rows in {"p9": "1,.9 0,", "p10": "0,", "p[9]": "1,.5"}.items():
        table(tmp_path, f"y,s {rows}", name)
    flags = "--label y --score s"
    assert "p9, line 3" in refusal("binary", tmp_path / "p[0-9]*", flags)
    assert document("binary", tmp_path / "p*", flags, "--missing drop")["results"][0]["rows"] == 2
    assert document("binary", tmp_path / "p[9]", flags)["results"][0]["rows"] == 1


def test_files_that_cannot_be_opened(tmp_path):
    assert "absent: No such file" in refusal("binary", tmp_path / "absent")
    assert "no file matches" in refusal("binary", tmp_path / "*.csv")
    assert "Is a directory" in refusal("binary", tmp_path)
    assert "save it as CSV" in refusal("binary", saved(tmp_path, b"PK\x05\x06" + bytes(18)))
    assert "on each line" in refusal("binary", saved(tmp_path, b'[{"y": 1, "s": 2}]'))
