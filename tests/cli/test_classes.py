"""`cumetrics multiclass` and `cumetrics multilabel`."""

from pathlib import Path

import cumetrics as cm
import pyarrow.csv
import pyarrow.parquet
import pytest

from .running import document, refusal, run, table, values

# The first and second classes are found, and the third is taken for the second once.
ROWS = "{0},.7,.2,.1 {1},.1,.6,.3 {2},.2,.5,.3 {2},.1,.1,.8"
SCORES = [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.5, 0.3], [0.1, 0.1, 0.8]]
TAGS = "y_news,y_sport,p_sport,p_news 1,0,.2,.9 0,1,.7,.1 TRUE,1,.4,.6 0,false,.1,.3"


@pytest.mark.parametrize(
    ("header", "labels", "flags", "classes"),
    [
        ("cat,dog,owl", "cat dog owl", "cat,dog,owl", "cat dog owl"),
        ("cat,dog,owl", "Cat DOG owl", "2,3,4", "cat dog owl"),
        ("p_cat,p_cow,p_cod", "cat cow cod", "p_cat,p_cow,p_cod", "cat cow cod"),
        ("P(a),P(A),P(b)", "a A b", "P(a),P(A),P(b)", "a A b"),
        ("None,mild,true", "None mild True", "None,mild,true", "None mild true"),
        ("a,b,c", "0 1.0 2", "a,b,c", [0, 1, 2]),
        ("2,0,1", "2 0 1", "2,0,1", [2, 0, 1]),
        ("p1,p2,p3", "0 1 2", "p1,p2,p3", [0, 1, 2]),
        ("p10,p200,p3", "10 200 3", "p10,p200,p3", [10, 200, 3]),
        ("a,b,c", "z NA x", "a,b,c --classes z,NA,x", "z NA x"),
    ],
)
def test_score_columns_find_their_labels(
    tmp_path: Path, header: str, labels: str, flags: str, classes: str | list[int]
) -> None:
    path = table(tmp_path, f"y,{header} {ROWS.format(*labels.split())}")
    (result,) = document("multiclass", path, "--label y --score", flags)["results"]
    assert result["classes"] == (classes.split() if isinstance(classes, str) else classes)
    assert result["confusion_matrix"] == [[1, 0, 0], [0, 1, 0], [0, 1, 1]]


def test_stratified_resamples_keep_a_class_of_one_row(tmp_path: Path) -> None:
    path = table(tmp_path, "y,a,b,c " + ROWS.format(*"abc"))
    flags = "--label y --score a,b,c --metrics recall --bootstrap 200"

    def undefined(*extra: str) -> int:
        (result,) = document("multiclass", path, flags, *extra)["results"]
        return int(result["metrics"]["recall[a]"]["undefined_replicates"])

    assert undefined() > 0
    assert undefined("--stratified") == 0


def test_values_are_the_librarys_in_any_order_and_format(tmp_path: Path) -> None:
    path = table(tmp_path, "y,a,b,c " + ROWS.format(*"abc"))
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(path), tmp_path / "f.parquet")
    bare = table(tmp_path, ROWS.format(0, 1, 2), "bare.csv")
    right = pytest.approx(dict(cm.multiclass([0, 1, 2, 2], SCORES)), rel=1e-12)
    assert values("multiclass", path, "--label y --score c,a,b") == right
    assert values("multiclass", tmp_path / "f.parquet", "--label y --score c,a,b") == right
    assert values("multiclass", bare, "--label 1 --score 2,3,4") == right


def test_an_ignored_class_is_not_averaged_in(tmp_path: Path) -> None:
    path = table(tmp_path, "y,p 0,0 1,1 1,0 2,2 2,2")
    flags = "--label y --prediction p --ignore 0 --metrics recall_macro,f1_macro"
    right = {"recall_macro": 3 / 4, "f1_macro": 5 / 6}
    assert values("multiclass", path, flags) == pytest.approx(right)


def test_columns_of_predicted_labels_are_models(tmp_path: Path) -> None:
    path = table(tmp_path, "y,old,new" + " a,a,a b,a,b c,c,c c,d,c" * 10)
    found = document("multiclass", path, "--label y --prediction old,new --bootstrap 200")
    accuracy = next(each for each in found["differences"] if each["metric"] == "accuracy")
    assert accuracy["low"] < accuracy["value"] == -0.5 < accuracy["high"]


def test_letter_case_in_predicted_labels_is_pointed_out(tmp_path: Path) -> None:
    command = ["multiclass", table(tmp_path, "y,p cat,Cat dog,dog"), "--label y --prediction p"]
    outcome = run(*command)
    assert "3 classes" in outcome.out and "--classes" in outcome.err
    assert values(*command, "--classes cat,dog")["accuracy"] == 1


def test_an_accent_is_one_label_and_slice_however_it_is_encoded(tmp_path: Path) -> None:
    path = table(tmp_path, "y,p \xe9,e\u0301 e\u0301,\xe9 b,b")
    whole, *parts = document("multiclass", path, "--label y --prediction p --by y")["results"]
    assert (whole["metrics"]["accuracy"]["value"], len(parts)) == (1, 2)


@pytest.mark.parametrize("scores", ["p_news,p_sport", "p_sport,p_news", "4,3"])
def test_multilabel_columns_pair_by_name(tmp_path: Path, scores: str) -> None:
    flags = f"--label y_news,y_sport --score {scores} --metrics recall,hamming_loss"
    right = {"recall[y_news]": 1, "recall[y_sport]": 0.5, "hamming_loss": 1 / 8}
    assert values("multilabel", table(tmp_path, TAGS), flags) == right
    assert values("multilabel", table(tmp_path, TAGS), flags, "--threshold .4")["hamming_loss"] == 0


def test_multilabel_predictions_give_counts_only(tmp_path: Path) -> None:
    path = table(tmp_path, "a,b,x,z 1,-1,true,0 0,1,false,0 1,1,true,1")
    found = values("multilabel", path, "--label a,b --prediction x,z")
    assert found["hamming_loss"] == pytest.approx(1 / 6) and "roc_auc_macro" not in found


@pytest.mark.parametrize("command", ["binary", "multilabel"])
def test_predicted_labels_have_no_threshold(tmp_path: Path, command: str) -> None:
    path = table(tmp_path, "y,p,k 1,1,a 0,0,a 0,1,a")
    for form in ("", "--json"):
        outcome = run(command, path, "--label y --prediction p --by k", form)
        assert outcome.status == 0 and "threshold" not in outcome.out


@pytest.mark.parametrize(
    ("flags", "rows", "message"),
    [
        ("multiclass --label y --score a,b", "a,1,0,1 z,0,1,1", 'line 3, column "y", value "z"'),
        ("multiclass --label y --score a,b", "0,1,0,1 2,0,1,1", "labels are 0 to 1"),
        ("multiclass --label y --score a,b", "a,1,0,1 NA,0,1,1", 'line 3, column "y"'),
        ("multiclass --label y --score a,b,c", "a,1,0,0 b,0,,1", 'line 3, column "b"'),
        ("multiclass --label y --score a,b --metrics brier", "a,3,0,1 b,0,1,1", "--logits"),
        ("multiclass --label y --score a,b --classes u,v", "u,1,0,1 w,0,1,1", "line 3"),
        ("multiclass --label y --score a,b --classes u", "u,1,0,1", "in pairs"),
        ("multiclass --label y --score a", "0,1,0,1", "--prediction"),
        ("multiclass --label y", "0,1,0,1", "--score or --prediction"),
        ("multiclass --label y --prediction a", "0,1,0,1 1,.3,1,1", 'line 3, column "a"'),
        ("multiclass --label y --prediction a --metrics brier", "0,1,0,1 1,0,1,1", "use --score"),
        ("multiclass --label y --prediction a", "u,1,0,1 v,0,1,1", 'labels are "u", "v"'),
        ("multilabel --label y,a --score b", "0,1,0,1", "in pairs"),
        ("multilabel --label y,a --score b,c", "0,1,0,1 1,2,0,1", 'line 3, column "a"'),
        ("multilabel --label y,a --score b,c", "0,1,0,1 NA,0,0,1", 'line 3, column "y"'),
        ("multilabel --label y,a --prediction b,c", "0,1,0,.4", "use --score"),
        ("multilabel --label y --prediction b --metrics eer_macro", "0,1,0,1", "needs scores"),
    ],
)
def test_mistakes_are_told_in_columns_lines_and_flags(
    tmp_path: Path, flags: str, rows: str, message: str
) -> None:
    error = refusal(flags, table(tmp_path, f"y,a,b,c {rows}"))
    assert message in error
    assert not any(name in error for name in ("y_true", "y_pred", "y_score", "="))
