"""Parquet, and several files end to end."""

import mmap
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cumetrics.cli.messages import UsageError
from cumetrics.cli.reader import Column, Dataset, TextOptions
from cumetrics.cli.reader.content import load

Y = Column("--label", "y", numeric=False)
S = Column("--score", "s", numeric=True)


def parquet(path: Path, **columns: object) -> Path:
    pq.write_table(pa.table(columns), path, row_group_size=2)
    return path


def text(path: Path, content: str) -> Path:
    path.write_text(content)
    return path


def dataset(*paths: Path) -> Dataset:
    return Dataset([str(path) for path in paths], [Y, S], TextOptions())


def labels(data: Dataset) -> list[str | None]:
    found = data.categories(Y)
    return [found.names[code] if code >= 0 else None for code in found.codes]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "u2", "i8", "u8", "?"])
def test_parquet_numbers_keep_their_type(tmp_path: Path, dtype: str) -> None:
    values = np.array([1, 0, 1, 1, 0], dtype)
    data = dataset(parquet(tmp_path / "f", Y=values, s=values))
    assert data.holds_numbers(Y)
    for column in (Y, S):
        np.testing.assert_array_equal(data.numbers(column), values, strict=True)


def test_parquet_numbers_are_not_copied(tmp_path: Path) -> None:
    data = dataset(parquet(tmp_path / "f", y=[1, 0, 1], s=[0.5, 0.25, 1.0]))
    assert np.shares_memory(data.numbers(S), data.numbers(S))


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())], ids=str
)
def test_parquet_text_labels(tmp_path: Path, kind: pa.DataType) -> None:
    y = ["b", "a", None, "c", "a"]
    assert labels(dataset(parquet(tmp_path / "f", y=pa.array(y, kind), s=range(5)))) == y


def test_unused_categories_are_not_labels(tmp_path: Path) -> None:
    y = pa.DictionaryArray.from_arrays([2, 1, 2], ["unused", "a", "b"])
    data = dataset(parquet(tmp_path / "f", y=y, s=range(3)))
    assert labels(data) == ["b", "a", "b"]
    assert sorted(data.categories(Y).names) == ["a", "b"]


@pytest.mark.parametrize(
    "values", [[1, None, 3], [1.0, None, 3.0], ["1", None, "3"], [Decimal(1), None, Decimal(3)]]
)
def test_parquet_nulls_are_missing(tmp_path: Path, values: list[object]) -> None:
    data = dataset(parquet(tmp_path / "f", y=[True, False, None], s=values))
    np.testing.assert_array_equal(data.numbers(S), [1, np.nan, 3])
    assert labels(data) == ["True", "False", None]
    assert data.describe(1, S).endswith('f, row 2, column "s", value null')


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([[1.0], [2.0]], "holds list"),
        ([date(2020, 1, 1)] * 2, "holds date32"),
        (["1", "x"], 'row 2, column "s", value "x": this is not a number'),
        ([2**60 + 1, None], "row 2, .*beyond 2\\^53"),
    ],
)
def test_unusable_parquet_columns(tmp_path: Path, values: list[object], message: str) -> None:
    with pytest.raises(UsageError, match=message):
        dataset(parquet(tmp_path / "f", y=[0, 1], s=values))


def test_a_truncated_parquet_file(tmp_path: Path) -> None:
    path = parquet(tmp_path / "f", y=[0, 1], s=[0, 1])
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UsageError, match="cannot read it as Parquet"):
        dataset(path)


def test_files_of_any_form_are_joined_by_column_name(tmp_path: Path) -> None:
    data = dataset(
        text(tmp_path / "a", "y,s\nyes,0.5\nno,1\n"),
        text(tmp_path / "b", "S;Y\n\n0,25;no\n"),
        parquet(tmp_path / "c", s=[7], y=["yes"]),
    )
    assert labels(data) == ["yes", "no", "no", "yes"]
    assert data.numbers(S).tolist() == [0.5, 1, 0.25, 7]
    assert data.describe(2, S).endswith('b, line 3, column "S", value "0,25"')


def test_joining_files_does_not_round_wide_integers(tmp_path: Path) -> None:
    wide = text(tmp_path / "a", f"y,s\n1,{2**60 + 1}\n")
    assert dataset(wide, text(tmp_path / "b", "y,s\n0,3\n")).numbers(S).tolist() == [2**60 + 1, 3]
    with pytest.raises(UsageError, match=r"c, line 2, .*beyond 2\^53"):
        dataset(wide, text(tmp_path / "c", "y,s\n0,0.5\n")).numbers(S)


def test_files_that_cannot_be_opened(tmp_path: Path) -> None:
    with pytest.raises(UsageError, match="absent: No such file"):
        dataset(tmp_path / "absent")
    with pytest.raises(UsageError, match="Is a directory"):
        dataset(tmp_path)


def test_arrow_holds_no_memory_of_the_interpreter(tmp_path: Path) -> None:
    """If it did, one run in a hundred would abort on the way out."""
    content = load(str(text(tmp_path / "f", "y,s\n")))
    assert isinstance(content.data, mmap.mmap)
    content.data.close()
    assert content.buffer.to_pybytes() == b"y,s\n"
