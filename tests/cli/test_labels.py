"""True and predicted labels, however they are spelled."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from .running import document, refusal, table, values

SCORES = [0.8, 0.8, 0.4, 0.2]
COLUMNS = "--label y --score s"


def scored(folder: Path, labels: str) -> Path:
    rows = (f"{y},{s}" for y, s in zip(labels.split(), [*SCORES, 0.5], strict=False))
    return table(folder, f"y,s {' '.join(rows)}")


@pytest.mark.parametrize(
    ("labels", "flags"),
    [
        ("1 0 1 0", ""),
        ("1 -1 +1 -1", ""),
        ("1.0 0.0 1 0e0", ""),
        ("True False TRUE false", ""),
        ("TRUE 0 1.0 FALSE", ""),
        ("True False True False", "--positive True"),
        ("0 1 0 1", "--positive 0"),
        ("2.0 1.0 2.0 1.0", "--positive 2"),
        ("-1 1 -1 1", "--positive -1"),
        (f"{2**60 + 1} {2**60} {2**60 + 1} {2**60}", f"--positive {2**60 + 1}"),
        ("case control Case CONTROL", "--positive CASE"),
        ("A a A a", "--positive A"),
        ("caf\u00e9 tea cafe\u0301 tea", "--positive caf\u00e9"),
        ("NA EU NA EU", "--positive NA"),
        ("1 0 1 0 -100", "--ignore -100"),
        ("1 0 1 0 unknown", "--ignore unknown"),
        ("1 0 1 0 NA", "--ignore NA"),
        ("1 0 1 0", "--ignore absent"),
        ("a b a b c", "--positive a --ignore c"),
        ("1 0 1 0 NA", "--missing drop"),
        ("a b a b NA", "--positive a --missing drop"),
    ],
)
def test_spellings(tmp_path: Path, labels: str, flags: str) -> None:
    assert values("binary", scored(tmp_path, labels), COLUMNS, flags)["roc_auc"] == 5 / 8


@pytest.mark.parametrize(
    ("labels", "flags"),
    [
        ([True, False, True, False], ""),
        ([True, False, True, False], "--positive true"),
        ([1.0, 0.0, 1.0, 0.0], ""),
        ([2, 1, 2, 1, 9], "--positive 2 --ignore 9"),
        ([1, 0, 1, 0, None], "--missing drop"),
        (["a", "b", "a", "b"], "--positive a"),
    ],
)
def test_parquet_labels(tmp_path: Path, labels: list[object], flags: str) -> None:
    pq.write_table(pa.table({"y": labels, "s": [*SCORES, 0.5][: len(labels)]}), tmp_path / "f")
    assert values("binary", tmp_path / "f", COLUMNS, flags)["roc_auc"] == 5 / 8


@pytest.mark.parametrize(
    ("labels", "flags", "words"),
    [
        ("case control case", "", ['"case", "control"', "--positive"]),
        ("1 2 1", "", ['"1", "2"', "--positive"]),
        ("a b a", "--positive c", ['--positive is "c"', '"a", "b"']),
        ("a b", "--positive a --ignore a", ['--positive and --ignore are both "a"']),
        ("a a", "--positive c", ['--positive is "c"', '"a"']),
        ("2 1 0 1 0", "", ['line 2, column "y", value "2"', '"1", "0", "2"', "--ignore"]),
        ("1 0 NA 1", "", ['line 4, column "y", value "NA"', "--missing drop"]),
        ("a b NA a", "--positive a", ['line 4, column "y", value "NA"', "--missing drop"]),
        ("NA NA", "", ['line 2, column "y", value "NA"']),
    ],
)
def test_labels_in_doubt(tmp_path: Path, labels: str, flags: str, words: list[str]) -> None:
    message = refusal("binary", scored(tmp_path, labels), COLUMNS, flags)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("yes", "no", "predicted", "flags"),
    [
        ("1", "0", "True", ""),
        ("1", "-1", "1.0", ""),
        ("ill", "well", "Ill", "--positive ill"),
        ("0", "1", "0", "--positive 0"),
    ],
)
def test_predicted_labels(tmp_path: Path, yes: str, no: str, predicted: str, flags: str) -> None:
    rows = f"{yes},{predicted} " * 3 + f"{yes},{no} " * 2 + f"{no},{predicted}" + f" {no},{no}" * 4
    found = values("binary", table(tmp_path, f"y,p {rows}"), "--label y --prediction p", flags)
    assert [found[name] for name in ("precision", "recall", "f1", "accuracy")] == pytest.approx(
        [3 / 4, 3 / 5, 2 / 3, 7 / 10]
    )
    assert "roc_auc" not in found and "log_loss" not in found


def test_predicted_labels_of_two_models_with_gaps(tmp_path: Path) -> None:
    path = table(tmp_path, "y,a,b 1,1,1 0,0,1 1,,0 9,9,9")
    flags = "--label y --prediction a,b --ignore 9 --metrics accuracy"
    assert 'line 4, column "a", value ""' in refusal("binary", path, flags)
    assert document("binary", path, flags, "--missing drop")["differences"][0]["value"] == 0.5


def test_predicted_labels_when_every_row_is_positive(tmp_path: Path) -> None:
    path = table(tmp_path, "y,p a,a a,b")
    assert values("binary", path, "--label y --prediction p --positive a")["recall"] == 0.5


def test_scores_are_not_taken_for_predicted_labels(tmp_path: Path) -> None:
    path = scored(tmp_path, "1 0")
    assert 'line 2, column "s", value "0.8"' in refusal("binary", path, "--label y --prediction s")
    assert "needs scores" in refusal("binary", path, "--label y --prediction y --metrics roc_auc")
