"""Columns that the flags leave out."""

import json

import numpy as np
import pytest

from .running import refusal, run, table


def with_header(folder, header):
    rows = (",".join(digit * len(header.split(","))) for digit in "101")
    return table(folder, f"{header} {' '.join(rows)}")


@pytest.mark.parametrize(
    ("command", "header", "said"),
    [
        ("binary", "id,label,score", '--label "label" --score "score"'),
        ("binary", ",Y_True,yProba", '--label "Y_True" --score "yProba"'),
        ("binary", "target,prediction,age", '--label "target" --score "prediction"'),
        ("binary", "true_label,pred_label", '--label "true_label" --prediction "pred_label"'),
        ("binary --label sick", "sick,probability", '--score "probability"'),
        ("binary --score old,new", "y,old,new", '--label "y"'),
        ("binary --score target", "label,target", '--label "label"'),
        ("regression", "actual,predicted", '--label "actual" --score "predicted"'),
        ("multiclass", "y_true,y_pred,confidence", '--label "y_true" --prediction "y_pred"'),
    ],
)
def test_names_that_leave_no_doubt_are_used_and_told(tmp_path, command, header, said):
    path = with_header(tmp_path, header)
    assert run(command, path).out.startswith(f"using {said}\n")
    outcome = run(command, path, "--json")
    assert json.loads(outcome.out)["results"][0]["rows"] == 3
    assert outcome.err == f"cumetrics: using {said}\n"


@pytest.mark.parametrize(
    ("command", "header"),
    [
        ("binary", "a,b"),
        ("binary", "diagnosis,score"),
        ("binary", "label,target,score"),
        ("binary", "label,label2,score"),
        ("binary", "label,class,score"),
        ("binary", "label,score,score_b"),
        ("binary", "label,score,oldScore"),
        ("binary", "label,score,Score"),
        ("binary", "y_true,y_pred,y_score"),
        ("binary", "label,score,confidence"),
        ("binary --label y", "y,other"),
        ("regression", "y,true_score,pred"),
        ("multiclass", "label,prob_a,prob_b"),
        ("multilabel", "label,score"),
    ],
)
def test_otherwise_the_columns_are_listed(tmp_path, command, header):
    listed = ", ".join(f'"{name}"' for name in header.split(","))
    assert f"the columns are {listed}" in refusal(command, with_header(tmp_path, header))


def test_a_title_does_not_hide_the_names(tmp_path):
    assert run("binary", table(tmp_path, "Run,2024 label,score 1,.9 0,.2")).status == 0


def test_arrays_are_named_as_columns_are(tmp_path):
    np.savez(tmp_path / "f.npz", labels=[0, 1, 2], probs=np.eye(3))
    assert 'using --label "labels" --score "probs"' in run("multiclass", tmp_path / "f.npz").out
    assert '"probs[0]"' in refusal("binary", tmp_path / "f.npz")
